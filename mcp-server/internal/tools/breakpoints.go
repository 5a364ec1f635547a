package tools

import (
	"context"
	"errors"
	"strconv"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions"
)

func (t *toolbox) addBreakpointTools() {
	add(t, tool{
		name: "add_breakpoint",
		description: "Stop at a line or function in every session, now and later, and say where it bound. " +
			`In VS Code this undoes the person's "deactivate all".`,
	}, t.addBreakpoint)
	add(t, tool{name: "add_logpoint", description: "Print a message at a line without stopping or rebuilding. It appears in the program's output."}, t.addLogpoint)
	add(t, tool{name: "remove_breakpoint", description: "Remove one of your breakpoints of any kind, by its id or its line."}, t.removeBreakpoint)
	add(t, tool{name: "list_breakpoints", description: "List all breakpoints, with owner, state and hits.", readOnly: true}, t.listBreakpoints)
	add(t, tool{name: "clear_all_breakpoints", description: "Remove all of your breakpoints. The person's stay."}, t.clearBreakpoints)
}

type lineArgs struct {
	FileFullPath string `json:"fileFullPath,omitempty"`
	Line         int    `json:"line,omitempty"`
}

type breakpointArgs struct {
	lineArgs
	Function     string `json:"function,omitempty" jsonschema:"in place of file and line"`
	Condition    string `json:"condition,omitempty"`
	HitCondition string `json:"hitCondition,omitempty" jsonschema:"N (that hit only), >=N or %N"`
	sessionArg
}

func (t *toolbox) addBreakpoint(ctx context.Context, args breakpointArgs) (string, error) {
	return t.set(ctx, args.Session, sessions.Location{
		File: args.FileFullPath, Line: args.Line, Function: args.Function, Condition: args.Condition, HitCondition: args.HitCondition,
	})
}

type logpointArgs struct {
	FileFullPath string `json:"fileFullPath"`
	Line         int    `json:"line"`
	LogMessage   string `json:"logMessage" jsonschema:"each {expression} is filled in"`
	Condition    string `json:"condition,omitempty"`
	sessionArg
}

func (t *toolbox) addLogpoint(ctx context.Context, args logpointArgs) (string, error) {
	if args.LogMessage == "" {
		return "", errors.New(`logMessage is empty; give a text such as "i = {i}"`)
	}
	return t.set(ctx, args.Session, sessions.Location{File: args.FileFullPath, Line: args.Line, LogMessage: args.LogMessage, Condition: args.Condition})
}

func (t *toolbox) set(ctx context.Context, session string, location sessions.Location) (string, error) {
	added, err := t.sessions.AddBreakpoint(ctx, session, location)
	if err != nil {
		return "", err
	}
	text := t.writer.Breakpoint(added.Breakpoint)
	sumUp(ctx, report.BreakpointGist(added.Breakpoint))
	switch {
	case added.Owner == breakpoints.Person:
		sumUp(ctx, report.Gist{Text: "nothing, as you have a breakpoint there", Path: added.Path, Line: added.Line})
		text += "\nThe person has this one there already. It stays as it is, and yours was not added."
	case added.Enabled:
		text += "\nIt replaces your earlier one there, which the person had disabled. Tell them why you need it."
	case added.Replaced:
		text += "\nIt replaces your earlier one there."
	case added.Missing && !added.Bound:
		text += "\nThat file does not exist; check the path."
	}
	return text, nil
}

type removeArgs struct {
	ID int `json:"id,omitempty"`
	lineArgs
	sessionArg
}

func (t *toolbox) removeBreakpoint(ctx context.Context, args removeArgs) (string, error) {
	if args.ID == 0 && args.lineArgs == (lineArgs{}) {
		return "", errors.New("no breakpoint is named; give id, or fileFullPath and line")
	}
	removed, err := t.sessions.RemoveBreakpoint(ctx, args.Session, args.ID, sessions.Location{File: args.FileFullPath, Line: args.Line})
	sumUp(ctx, report.BreakpointGist(breakpoints.Breakpoint{Spec: removed.Spec}))
	return t.writer.Removed(removed), err
}

func (t *toolbox) listBreakpoints(ctx context.Context, args sessionArg) (string, error) {
	all, err := t.sessions.Breakpoints(ctx, args.Session)
	return t.writer.Breakpoints(all), err
}

func (t *toolbox) clearBreakpoints(ctx context.Context, args sessionArg) (string, error) {
	removed, persons, err := t.sessions.ClearBreakpoints(ctx, args.Session)
	sumUp(ctx, report.Gist{Text: strconv.Itoa(removed)})
	return report.Cleared(removed, persons), err
}
