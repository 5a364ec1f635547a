package inspect

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Value is one named value, as one line of text.
type Value struct {
	Name string
	Type string
	Text string
	// Children is nil for a value that has none.
	Children *Handle
	// Partial is set when Text leaves out something that Children has.
	Partial bool
	// Failed is set when Text says why there is no value.
	Failed bool
	// Kind is set for the locals that a stop report may leave out.
	Kind indebugger.LocalKind

	// digest changes with the part that Text leaves out.
	digest string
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

// Shape says how much of a value is spelled out. Zeros mean the script's defaults.
type Shape = indebugger.Shape

// Scope is a kind of variable.
type Scope = indebugger.Scope

// The scopes.
const (
	Locals  = indebugger.Locals
	Globals = indebugger.Globals
)

// Variables are those of one scope in one frame.
type Variables struct {
	Values []Value
	// Pending names the locals whose declaration has not run yet.
	Pending []string
	// Note says what could not be read, and why.
	Note string
	// IsAboutBuild is set when Note holds at every stop in this code.
	IsAboutBuild bool

	// reordered is set when the order is not the adapter's.
	reordered bool
	// results are the return values that an adapter lists among the locals.
	results []dap.Variable
}

// Variables reads one scope of a frame.
func (s *Stop) Variables(ctx context.Context, frame Frame, scope Scope, shape Shape) (Variables, error) {
	return s.inspector.variables(ctx, s, frame, scope, shape)
}

// listFrame lists a frame's locals, and then the globals as one entry.
func (s *Stop) listFrame(ctx context.Context, frame Frame, window Window) (Page, error) {
	locals, err := s.Variables(ctx, frame, Locals, Shape{})
	if err == nil && s.debuggee.Shared && locals.reordered {
		// In the order of the person's Variables view, so that the two can talk about it.
		var inView Variables
		inView, err = plainDAP{Debuggee: s.debuggee}.variables(ctx, s, frame, Locals, Shape{})
		sortAs(inView.Values, locals.Values)
	}
	all := locals.Values
	for _, name := range locals.Pending {
		all = append(all, Value{Name: name, Text: "<not declared yet>"})
	}
	all = append(all, Value{Name: "(globals)", Children: s.Rest(frame, Globals)})
	return Page{Values: Of(window, all), Start: window.Start, Total: len(all), Note: locals.Note}, err
}

// sortAs puts values in the order of another list. Those that it lacks come last.
func sortAs(listed, values []Value) {
	rank := map[string]int{}
	for i, value := range listed {
		rank[value.Name] = i - len(listed)
	}
	slices.SortStableFunc(values, func(a, b Value) int { return rank[a.Name] - rank[b.Name] })
}

// Rest returns a handle on a whole scope, for a reply that shows only its start.
func (s *Stop) Rest(frame Frame, scope Scope) *Handle {
	return &Handle{stop: s, list: func(ctx context.Context, stop *Stop, window Window) (Page, error) {
		variables, err := stop.Variables(ctx, frame, scope, Shape{})
		return Page{Values: Of(window, variables.Values), Start: window.Start, Total: len(variables.Values), Note: variables.Note}, err
	}}
}

// maxExpressions keeps one call's work within its time.
const maxExpressions = 100

// CheckExpressions refuses a list that is past the limits.
func CheckExpressions(expressions []string) error {
	if len(expressions) > maxExpressions {
		return fmt.Errorf("there are %d expressions and the limit is %d; give fewer", len(expressions), maxExpressions)
	}
	for _, expression := range expressions {
		if err := CheckText("expression", expression); err != nil {
			return err
		}
	}
	return nil
}

// Evaluate gives each expression's value, or why it has none. A call into the
// program is interrupted after timeout.
func (s *Stop) Evaluate(ctx context.Context, frame Frame, expressions []string, shape Shape, timeout time.Duration) ([]Value, error) {
	if err := CheckExpressions(expressions); err != nil {
		return nil, err
	}
	return s.inspector.evaluate(ctx, s, frame, expressions, shape, timeout)
}
