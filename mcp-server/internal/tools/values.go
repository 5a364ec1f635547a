package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
)

func (t *toolbox) addValueTools() {
	add(t, tool{
		name:        "get_variables_values",
		description: "Show a frame's variables with their types, spelled out further than in a stop report.",
		readOnly:    true,
	}, t.variables)
	add(t, tool{
		name: "evaluate_expression",
		description: "Evaluate one or more expressions in a frame. x = 1 assigns, and a call runs in the program. " +
			"Also: v[0..n].name, walk(head, next).key, layout(T), and $old = x to keep a value.",
	}, t.evaluate)
}

const (
	// widthPerLevel is roughly how many bytes of one value each level of depth allows.
	widthPerLevel = 200
	// globalWidth is narrow, as a real program has hundreds.
	globalWidth  = 60
	defaultDepth = 2
	maxDepth     = 10
	// resultBytes is shared among the expressions of one call.
	resultBytes = 1200
)

type variablesValuesArgs struct {
	Scope string `json:"scope,omitempty" jsonschema:"local (default), global or all"`
	Depth *int   `json:"depth,omitempty" jsonschema:"levels of nesting; default 2"`
	frameArgs
}

var scopesByName = map[string][]inspect.Scope{
	"": {inspect.Locals}, "local": {inspect.Locals}, "global": {inspect.Globals}, "all": {inspect.Locals, inspect.Globals},
}

func (t *toolbox) variables(ctx context.Context, args variablesValuesArgs) (string, error) {
	scopes := scopesByName[args.Scope]
	if scopes == nil {
		return "", fmt.Errorf("scope is %.40q; use local, global or all", args.Scope)
	}
	stop, frame, err := t.currentFrame(ctx, args.frameArgs)
	if err != nil {
		return "", err
	}
	depth := defaultDepth
	if args.Depth != nil {
		depth = min(max(*args.Depth, 1), maxDepth)
	}
	var sections []report.Section
	for _, scope := range scopes {
		shape := inspect.Shape{Depth: depth, Width: depth * widthPerLevel}
		if scope == inspect.Globals && args.Depth == nil {
			shape.Width = globalWidth
		}
		variables, err := stop.Variables(ctx, frame, scope, shape)
		if err != nil {
			return "", err
		}
		title := map[inspect.Scope]string{inspect.Locals: "Locals", inspect.Globals: "Globals"}[scope]
		sections = append(sections, report.Section{Title: title, Variables: variables, Rest: stop.Rest(frame, scope)})
	}
	return t.writer.Variables(frame, sections), nil
}

type evaluateArgs struct {
	Expression  string   `json:"expression,omitempty"`
	Expressions []string `json:"expressions,omitempty"`
	Format      string   `json:"format,omitempty" jsonschema:"hex, binary or decimal, for integers"`
	frameArgs
	timeoutArg
}

func (t *toolbox) evaluate(ctx context.Context, args evaluateArgs) (string, error) {
	expressions := args.Expressions
	if args.Expression != "" {
		expressions = append([]string{args.Expression}, expressions...)
	}
	if len(expressions) == 0 {
		return "", errors.New("there is nothing to evaluate; give expression, or expressions")
	}
	if err := inspect.CheckFormat(args.Format); err != nil {
		return "", err
	}
	ctx, cancel := args.limit(ctx, "evaluation")
	defer cancel()
	stop, frame, err := t.currentFrame(ctx, args.frameArgs)
	if err != nil {
		return "", err
	}
	shape := inspect.Shape{Depth: defaultDepth + 1, Width: max(resultBytes/len(expressions), widthPerLevel), Format: args.Format}
	values, err := stop.Evaluate(ctx, frame, expressions, shape, args.workTime())
	if err != nil {
		return "", err
	}
	if !slices.ContainsFunc(values, func(value inspect.Value) bool { return !value.Failed }) {
		return "", errors.New(report.Failures(frame, values))
	}
	return report.Results(values), nil
}
