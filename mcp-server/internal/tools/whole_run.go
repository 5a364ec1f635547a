package tools

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions"
)

func (t *toolbox) addWholeRunTools() {
	add(t, tool{
		name:        "trace_calls",
		description: "Resume, and record every call with its arguments and result: a tree, then a stop report. Pauses when the wait runs out.",
	}, t.traceCalls)
	add(t, tool{
		name: "compare_runs",
		description: "Where does this run part from a good one? Give what differs in the good run. For another build: the first call that differs. " +
			"For another input: the lines that only one reached. It runs both again, so side effects happen again.",
	}, t.compareRuns)
	add(t, tool{
		name: "go_back",
		description: "Stop at the last time before now that the program was at a location, or wrote some memory. That becomes the default session. " +
			"It runs the program again, so its side effects happen again.",
	}, t.goBack)
}

// locateOne returns nil for no location.
func (t *toolbox) locateOne(session *debugger.Session, location string) (*breakpoints.Spec, error) {
	if location == "" {
		return nil, nil
	}
	specs, err := t.sessions.Locate(session, location)
	if err != nil {
		return nil, err
	}
	return &specs[0], nil
}

type callsArgs struct {
	Functions []string `json:"functions,omitempty" jsonschema:"names, globs or files; default: all of the user's code"`
	Depth     int      `json:"depth,omitempty" jsonschema:"levels to show"`
	Until     string   `json:"until,omitempty" jsonschema:"a location to stop at"`
	waitArgs
}

func (t *toolbox) traceCalls(ctx context.Context, args callsArgs) (string, error) {
	session, err := t.sessions.Resolve(ctx, args.Session)
	if err != nil {
		return "", err
	}
	until, err := t.locateOne(session, args.Until)
	if err != nil {
		return "", err
	}
	trace, err := investigate.TraceCalls(ctx, session, args.Functions, until, args.wait(defaultWait))
	if err != nil {
		return "", err
	}
	t.sessions.Engine.DropBranches()
	investigate.Explain(ctx, trace.After.Scene)
	sumUp(ctx, report.CallsGist(trace))
	return t.writer.Calls(trace, args.Depth, t.sessions.Engine.NewBranch), nil
}

type compareArgs struct {
	FileFullPath string   `json:"fileFullPath,omitempty" jsonschema:"the good build"`
	Args         []string `json:"args,omitempty"`
	Env          []string `json:"env,omitempty" jsonschema:"added to the session's; [] drops those"`
	Stdin        *string  `json:"stdin,omitempty"`
	StdinFile    string   `json:"stdinFile,omitempty"`
	Functions    []string `json:"functions,omitempty" jsonschema:"as in trace_calls"`
	waitArgs
}

func (args compareArgs) subject() string {
	switch {
	case args.FileFullPath != "":
		return filepath.Base(args.FileFullPath)
	case len(args.Args) > 0:
		return "a run with " + strings.Join(args.Args, " ")
	}
	return "another run"
}

func (t *toolbox) compareRuns(ctx context.Context, args compareArgs) (string, error) {
	deadline := time.Now().Add(args.wait(maxWait))
	session, err := t.sessions.Resolve(ctx, args.Session)
	if err != nil {
		return "", err
	}
	good := sessions.Request{File: args.FileFullPath, Args: args.Args, Env: args.Env, Stdin: args.Stdin, StdinFile: args.StdinFile}
	pair, err := t.sessions.PairOf(ctx, session, good, investigate.DescribeLaunch)
	if err != nil {
		return "", err
	}
	defer pair.Close()
	comparison, err := investigate.CompareRuns(ctx, session, investigate.CompareRequest{
		Bad: pair.Same, Good: pair.Other, BadAgain: pair.Last, IsSameBuild: pair.IsSameBuild, IsSameInput: pair.IsSameInput, Patterns: args.Functions, Mask: t.writer.Mask(),
	}, time.Until(deadline))
	if err != nil {
		return "", err
	}
	reply := t.writer.Comparison(comparison, t.sessions.Engine.Record)
	sumUp(ctx, report.ComparisonGist(comparison, firstLine(reply)))
	return reply, nil
}

type backArgs struct {
	To    string `json:"to,omitempty" jsonschema:"a location"`
	Write string `json:"write,omitempty" jsonschema:"or an expression"`
	frameArgs
	timeoutArg
}

func (t *toolbox) goBack(ctx context.Context, args backArgs) (string, error) {
	if (args.To == "") == (args.Write == "") {
		return "", errors.New(`give one of to, a location such as "parse.c:40", and write, an expression such as "node->next"`)
	}
	stop, frame, err := t.currentFrame(ctx, args.frameArgs)
	if err != nil {
		return "", err
	}
	kept, adopt := t.sessions.PastLauncher(stop.Session)
	request := investigate.BackRequest{Write: args.Write, Frame: frame, Seeking: t.sessions.Relauncher(stop.Session), Kept: kept}
	if request.To, err = t.locateOne(stop.Session, args.To); err != nil {
		return "", err
	}
	past, err := investigate.GoBack(ctx, stop, request, args.wait(maxWait))
	if err == nil && past.Session != nil {
		adopt(ctx, past.Session)
		err = past.Report(ctx)
	}
	if err != nil {
		return "", err
	}
	reply := t.writer.Past(past, t.sessions.LiveOrigin(past.Session))
	sumUp(ctx, report.PastGist(past, firstLine(reply)))
	return reply, nil
}
