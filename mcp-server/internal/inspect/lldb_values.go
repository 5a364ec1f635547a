package inspect

import (
	"context"
	"fmt"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

func (l lldb) variables(ctx context.Context, s *Stop, frame Frame, scope Scope, shape Shape) (Variables, error) {
	answer, err := indebugger.Variables.Run(ctx, l.Script(s.Number), indebugger.VariablesRequest{Frame: frame.InScript(), Shape: shape, Scope: scope})
	return s.variablesFrom(answer), err
}

// pdbLimits adds what else could mislead, by language.
var pdbLimits = map[string]string{
	"Rust": " Containers show their raw fields, a raw pointer shows what it points to, and some variables may be missing.",
	"Zig":  " An integer such as an i5 shows as whole bytes, without its sign.",
}

func (s *Stop) variablesFrom(answer indebugger.VariablesAnswer) Variables {
	variables := Variables{Values: s.fromScript(answer.Values...), Pending: answer.Pending, reordered: true}
	switch {
	case answer.Gap != nil:
		variables.Note = explainGap(*answer.Gap)
	case answer.PDB != "":
		variables.Note = "From a PDB file, a variable shows before it is set, and some cannot be read." + pdbLimits[answer.PDB]
	case answer.PDBGlobals:
		variables.Note = "From a PDB file, the list may lack some of the program's, and have the runtime's."
	case answer.Optimized:
		variables.Note = "This code is optimised, so a value may be out of date; -O0 gives exact ones."
	case answer.Unsearched:
		variables.Note = "The program has too many symbols to list every global; evaluate_expression reads any by its name."
	case answer.Omitted > 0:
		variables.Note = fmt.Sprintf("%d more are not listed; evaluate_expression reads any by its name.", answer.Omitted)
	}
	variables.IsAboutBuild = variables.Note != ""
	return variables
}

func (l lldb) evaluate(ctx context.Context, s *Stop, frame Frame, expressions []string, shape Shape, timeout time.Duration) ([]Value, error) {
	request := indebugger.EvaluateRequest{Frame: frame.InScript(), Shape: shape, Expressions: expressions, Timeout: timeout.Seconds()}
	answer, err := indebugger.Evaluate.Run(ctx, l.Script(s.Number), request)
	for name, value := range answer.Kept {
		l.kept.Store(name, value)
	}
	if refresh := l.Profile.Refresh; err == nil && answer.Wrote && refresh != "" {
		err = s.request(ctx, refresh, arguments{}, nil)
	}
	return s.fromScript(answer.Values...), err
}

// fromScript turns the script's values into ones whose children can be listed.
func (s *Stop) fromScript(described ...indebugger.Value) []Value {
	values := make([]Value, len(described))
	for i, v := range described {
		values[i] = Value{Name: v.Name, Type: v.Type, Text: v.Text, Partial: v.Partial, Failed: v.Error, Kind: v.Kind, digest: v.Digest}
		if v.Handle == 0 {
			continue
		}
		values[i].Children = &Handle{stop: s, list: func(ctx context.Context, stop *Stop, window Window) (Page, error) {
			answer, err := indebugger.Children.Run(ctx, stop.Script(), indebugger.ChildrenRequest{Handle: v.Handle, Start: window.Start, Count: window.Count})
			return Page{Values: stop.fromScript(answer.Values...), Start: window.Start, Total: answer.Total}, err
		}}
	}
	return values
}
