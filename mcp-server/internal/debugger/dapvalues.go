package debugger

import (
	"context"
	"fmt"
	"regexp"

	"github.com/google/go-dap"
)

// This file reads values by plain DAP: for adapters other than LLDB's, and when
// the editor only allows reads.

var scopeNames = map[Scope]*regexp.Regexp{
	Locals:  regexp.MustCompile(`^(Local|Argument|Block|Catch|Closure)`),
	Globals: regexp.MustCompile(`^(Global|Static|Module|Script)`),
}

func (s *Stop) scopes(ctx context.Context, frame Frame) ([]dap.Scope, error) {
	var body dap.ScopesResponseBody
	err := s.Request(ctx, "scopes", arguments{"frameId": frame.id}, &body)
	return body.Scopes, err
}

func (s *Stop) variables(ctx context.Context, reference int) ([]dap.Variable, error) {
	var body dap.VariablesResponseBody
	err := s.Request(ctx, "variables", arguments{"variablesReference": reference}, &body)
	return body.Variables, err
}

func (s *Stop) adapterVariables(ctx context.Context, frame Frame, wanted Scope) (Variables, error) {
	scopes, err := s.scopes(ctx, frame)
	if err != nil {
		return Variables{}, err
	}
	var result Variables
	if wanted == Locals && s.profile().Scripted {
		result.Note = "Declaration lines cannot be read" + s.whyNoScript() + ": a variable declared at or after this line holds garbage."
	}
	for _, scope := range scopes {
		if !scopeNames[wanted].MatchString(scope.Name) {
			continue
		}
		variables, err := s.variables(ctx, scope.VariablesReference)
		if err != nil {
			return Variables{}, err
		}
		values, cut := s.describe(variables)
		if result.Values = append(result.Values, values...); cut {
			result.Note = "The adapter gave up before the end of this list."
		}
	}
	return result, nil
}

func (s *Stop) whyNoScript() string {
	if s.Session.Status().InspectOnly {
		return " with inspect access"
	}
	return " without LLDB's Python"
}

// describe turns an adapter's variables into values, and reports whether the adapter cut the list.
func (s *Stop) describe(variables []dap.Variable) (values []Value, cut bool) {
	for _, variable := range variables {
		description := s.profile().Describe(variable)
		cut = cut || description.GaveUp
		if description.Hidden {
			continue
		}
		value := Value{Name: variable.Name, Type: variable.Type, Text: description.Text}
		if variable.VariablesReference > 0 && !description.Leaf {
			value.Children, value.Partial = s.childrenOf(variable.VariablesReference, description.Length), true
		}
		values = append(values, value)
	}
	return values, cut
}

func (s *Stop) childrenOf(reference, length int) *Handle {
	return &Handle{stop: s, list: func(ctx context.Context, stop *Stop, window Window) (Page, error) {
		variables, err := stop.variables(ctx, reference)
		if err != nil {
			return Page{}, err
		}
		values, cut := stop.describe(variables)
		page := Page{Values: Of(window, values), Start: window.Start, Total: len(values)}
		if cut {
			page.Total = max(length, len(values))
			page.Note = fmt.Sprintf("The adapter gave up after %d children, and later ones cannot be read%s.", len(values), stop.whyNoScript())
		}
		return page, nil
	}}
}
