package debugger

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/google/go-dap"
)

// Value is one named value, as one line of text.
type Value struct {
	Name string
	Type string
	Text string
	// Children is nil for a value that has none.
	Children *Handle
}

// Page is part of a list of values.
type Page struct {
	Values []Value
	Start  int
	// Total is the length of the whole list.
	Total int
	// Note says what could not be read, and why.
	Note string
}

var localScope = regexp.MustCompile(`^(Local|Argument|Block|Catch|Closure)`)

func (s *Stop) scopes(ctx context.Context, frame Frame) ([]dap.Scope, error) {
	var body dap.ScopesResponseBody
	err := s.request(ctx, "scopes", arguments{"frameId": frame.id}, &body)
	return body.Scopes, err
}

func (s *Stop) variables(ctx context.Context, reference int) ([]dap.Variable, error) {
	var body dap.VariablesResponseBody
	err := s.request(ctx, "variables", arguments{"variablesReference": reference}, &body)
	return body.Variables, err
}

// listFrame lists a frame's locals, then its other scopes as one entry each.
func (s *Stop) listFrame(ctx context.Context, frame Frame, window Window) (Page, error) {
	scopes, err := s.scopes(ctx, frame)
	if err != nil {
		return Page{}, err
	}
	var locals, others []Value
	for _, scope := range scopes {
		switch {
		case localScope.MatchString(scope.Name):
			variables, err := s.variables(ctx, scope.VariablesReference)
			if err != nil {
				return Page{}, err
			}
			values, _ := s.describe(variables)
			locals = append(locals, values...)
		case scope.Name != registerScope:
			others = append(others, Value{Name: "(" + strings.ToLower(scope.Name) + " scope)", Children: s.childrenOf(scope.VariablesReference, 0)})
		}
	}
	all := append(locals, others...) //nolint:gocritic // locals is not used again
	return Page{Values: Of(window, all), Start: window.Start, Total: len(all)}, nil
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
			value.Children = s.childrenOf(variable.VariablesReference, description.Length)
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
			page.Note = fmt.Sprintf("The adapter gave up after %d children; later ones need an expression, which this session cannot evaluate.", len(values))
		}
		return page, nil
	}}
}
