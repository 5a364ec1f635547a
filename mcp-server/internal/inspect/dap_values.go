package inspect

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

var scopeNames = map[Scope]*regexp.Regexp{
	Locals:  regexp.MustCompile(`^(Local|Argument|Block|Catch|Closure|Return)`),
	Globals: regexp.MustCompile(`^(Global|Static|Module|Script)`),
}

const (
	// spellDepth is how many levels of members are spelled out, unless more are asked for.
	spellDepth = 2
	// spellMembers and spellWidth bound the text of one value.
	spellMembers = 12
	spellWidth   = 200
	// spellRequests bounds the requests that spelling may add to one list.
	spellRequests = 150
)

// ask lets a profile's hook make requests at this stop.
func (s *Stop) ask(ctx context.Context) adapter.Ask {
	return func(command string, args arguments, body any) error { return s.request(ctx, command, args, body) }
}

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

// A dapReader turns an adapter's variables into values, for one list in one frame.
type dapReader struct {
	stop     *Stop
	frame    Frame
	shape    Shape
	requests int
}

func (s *Stop) reader(frame Frame, shape Shape) *dapReader {
	if shape.Depth == 0 {
		shape.Depth = spellDepth
	}
	shape.Width = max(shape.Width, spellWidth)
	return &dapReader{stop: s, frame: frame, shape: shape}
}

func (plainDAP) variables(ctx context.Context, s *Stop, frame Frame, wanted Scope, shape Shape) (Variables, error) {
	scopes, err := s.scopes(ctx, frame)
	if err != nil {
		return Variables{}, err
	}
	var result Variables
	profile, reader := s.profile(), s.reader(frame, shape)
	if wanted == Locals && profile.ListsUndeclared {
		result.Note = "Declaration lines cannot be read" + s.whyNoScript() + ": a variable declared at or after this line holds garbage. " +
			"Values are in the debugger's own words, and it misreads some enums and containers."
	}
	if wanted == Globals && !s.debuggee.Shared && !slices.ContainsFunc(scopes, func(scope dap.Scope) bool { return scopeNames[Globals].MatchString(scope.Name) }) {
		result.Note = "The adapter lists no globals here; evaluate_expression reads any by its name."
	}
	for _, scope := range scopes {
		if !scopeNames[wanted].MatchString(scope.Name) {
			continue
		}
		variables, err := s.variables(ctx, scope.VariablesReference)
		if message, refused := Refusal(err); refused {
			result.Note = fmt.Sprintf("The scope %s could not be read (%s); evaluate_expression reads a variable by its name.", scope.Name, adapter.TrimError(message))
			continue
		} else if err != nil {
			return Variables{}, err
		}
		if profile.ScopeNote != nil {
			result.Note += profile.ScopeNote(scope.Name)
		}
		result.results = append(result.results, slices.DeleteFunc(slices.Clone(variables), func(v dap.Variable) bool { return !profile.Describe(v).Returned })...)
		values, cut := reader.describe(ctx, variables)
		if result.Values = append(result.Values, values...); cut {
			result.Note = "The adapter gave up before the end of this list."
		}
	}
	if wanted == Locals && profile.Undeclared != nil {
		if frame.Path == "" && len(result.Values) == 0 && !s.hidesLines() {
			result.Note = explainNoSource(s.debuggee.Program)
		} else {
			result.Pending, _ = profile.Undeclared(s.ask(ctx), frame.id) // the values stand without these names
		}
	}
	return result, nil
}

func (s *Stop) whyNoScript() string {
	if s.debuggee.Session.InspectOnly() {
		return " with inspect access"
	}
	return " without LLDB's Python"
}

// describe turns an adapter's variables into values, and reports whether the adapter cut the list.
func (r *dapReader) describe(ctx context.Context, variables []dap.Variable) (values []Value, cut bool) {
	for _, variable := range variables {
		description := r.stop.profile().Describe(variable)
		cut = cut || description.GaveUp
		if !description.Hidden && !description.Returned {
			values = append(values, r.value(ctx, variable))
		}
	}
	return values, cut
}

func (r *dapReader) value(ctx context.Context, variable dap.Variable) Value {
	description := r.stop.profile().Describe(variable)
	text, whole := r.spell(ctx, variable, r.shape.Depth, true)
	value := Value{Name: variable.Name, Type: variable.Type, Text: text}
	if variable.VariablesReference > 0 && !description.Leaf {
		value.Children, value.Partial = r.childrenOf(variable, description.Length), !whole
	}
	return value
}

// spell writes out the children of a value whose own text says too little. It follows only an outermost pointer.
func (r *dapReader) spell(ctx context.Context, variable dap.Variable, depth int, outermost bool) (text string, whole bool) {
	description := r.stop.profile().Describe(variable)
	switch {
	case variable.VariablesReference == 0 || description.Leaf:
		return description.Text, true
	case description.Spell == adapter.AsItIs || (description.Spell == adapter.Target && !outermost):
		return description.Text, false
	}
	elided := strings.TrimSpace(description.Text + " {…}")
	if r.requests++; depth == 0 || r.requests > spellRequests {
		return elided, false
	}
	children, total, _, err := r.children(ctx, variable, Window{Count: spellMembers})
	if _, refused := Refusal(err); refused {
		return strings.TrimSpace(description.Text + " <unreadable>"), false
	} else if err != nil {
		return elided, false
	}
	if description.Spell == adapter.Target && total == 1 {
		if text, whole = r.spell(ctx, children[0], depth, false); !strings.HasPrefix(text, "{") {
			text = "{" + text + "}"
		}
		return description.Text + " " + text, whole
	}
	text, whole = r.spellMembers(ctx, children, total, description.Length > 0, depth)
	return strings.TrimSpace(description.Text + " " + text), whole
}

func (r *dapReader) spellMembers(ctx context.Context, children []dap.Variable, total int, indexed bool, depth int) (text string, whole bool) {
	var parts []string
	size, whole := 0, true
	for _, child := range children {
		if size > r.shape.Width {
			break
		}
		part, complete := r.spell(ctx, child, depth-1, false)
		if !indexed {
			part = child.Name + " = " + part
		}
		parts, size, whole = append(parts, part), size+len(part), whole && complete
	}
	if more := total - len(parts); more > 0 {
		parts, whole = append(parts, fmt.Sprintf("… %d more", more)), false
	}
	if indexed {
		return "[" + strings.Join(parts, ", ") + "]", whole
	}
	return "{" + strings.Join(parts, ", ") + "}", whole
}

// children reads a window of a value's, and only that where the adapter can. cut is set if the adapter gave up after total.
func (r *dapReader) children(ctx context.Context, variable dap.Variable, window Window) (children []dap.Variable, total int, cut bool, err error) {
	profile := r.stop.profile()
	if profile.Elements != nil {
		if children, total, err = profile.Elements(r.stop.ask(ctx), r.frame.id, variable, window.Start, window.Count); total > 0 || err != nil {
			return children, total, false, err
		}
	}
	children, err = r.stop.variables(ctx, variable.VariablesReference)
	cut = slices.ContainsFunc(children, func(v dap.Variable) bool { return profile.Describe(v).GaveUp })
	children = slices.DeleteFunc(children, func(v dap.Variable) bool { return profile.Describe(v).Hidden })
	return Of(window, children), len(children), cut, err
}

func (r *dapReader) childrenOf(variable dap.Variable, length int) *Handle {
	return &Handle{stop: r.stop, list: func(ctx context.Context, stop *Stop, window Window) (Page, error) {
		reader := stop.reader(r.frame, Shape{})
		children, total, cut, err := reader.children(ctx, variable, window)
		page := Page{Start: window.Start, Total: total}
		if page.Values, _ = reader.describe(ctx, children); cut {
			page.Total = max(length, total)
			page.Note = fmt.Sprintf("The adapter gave up after %d children, and later ones cannot be read%s.", total, stop.whyNoScript())
		}
		return page, err
	}}
}

func (s *Stop) evaluateInAdapter(ctx context.Context, frame Frame, text string) (body dap.EvaluateResponseBody, err error) {
	err = s.request(ctx, "evaluate", arguments{"expression": s.profile().Expression(text), "frameId": frame.id, "context": "watch"}, &body)
	return body, err
}

// assignedTo matches what an assignment writes to: a name, with its members and subscripts.
var assignedTo = regexp.MustCompile(`^\s*(\**[\pL_$](?:[\pL\d_.]|->|\[(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^\[\]()"'])*\])*)\s*[-+*/%|&^]?=[^=]`)

func (plainDAP) evaluate(ctx context.Context, s *Stop, frame Frame, expressions []string, shape Shape, _ time.Duration) ([]Value, error) {
	var values []Value
	reader := s.reader(frame, shape)
	for _, text := range expressions {
		variable, err := s.evaluateOrAssign(ctx, frame, text)
		if message, refused := Refusal(err); refused {
			values = append(values, Value{Name: text, Text: adapter.TrimError(message), Failed: true})
			continue
		} else if err != nil {
			return nil, err
		}
		value := reader.value(ctx, variable)
		value.Text = inFormat(value.Text, shape.Format)
		values = append(values, value)
	}
	return values, nil
}

func (s *Stop) evaluateOrAssign(ctx context.Context, frame Frame, text string) (dap.Variable, error) {
	name := text
	if match := assignedTo.FindStringSubmatch(text); match != nil && !s.debuggee.Shared {
		s.debuggee.Session.ForgetRefs() // adapters would answer them with the values from before
		if name = match[1]; s.profile().Assign != nil {
			if err := s.profile().Assign(s.ask(ctx), frame.id, text); err != nil {
				return dap.Variable{}, err
			}
			text = name
		}
	}
	body, err := s.evaluateInAdapter(ctx, frame, text)
	return dap.Variable{
		Name: name, EvaluateName: name, Value: body.Result, Type: body.Type, VariablesReference: body.VariablesReference,
		IndexedVariables: body.IndexedVariables, MemoryReference: body.MemoryReference,
	}, err
}
