package tools

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions"
)

func (t *toolbox) addSessionTools() {
	add(t, tool{
		name: "start_debugging",
		description: "Run a program to its first breakpoint, crash or exit, and report that stop with source, locals and callers. " +
			"With no breakpoints it stops at main; pass stopOnEntry=false to run to a crash.",
	}, t.start)
	add(t, tool{
		name:        "restart_debugging",
		description: "Run the session's program again, as it is now built, with the same arguments and breakpoints, and report the first stop.",
	}, t.restart)
	add(t, tool{name: "stop_debugging", description: "End the session: kill a launched program, or detach from an attached one."}, t.stop)
}

type startArgs struct {
	FileFullPath      string   `json:"fileFullPath,omitempty" jsonschema:"an executable, or a source file to build"`
	ConfigurationName string   `json:"configurationName,omitempty" jsonschema:"run this launch.json entry instead, with its own stopOnEntry"`
	TestName          string   `json:"testName,omitempty" jsonschema:"one test: GoogleTest, Catch2, doctest, or of a Rust or Zig file"`
	WorkingDirectory  string   `json:"workingDirectory,omitempty"`
	Args              []string `json:"args,omitempty"`
	Env               []string `json:"env,omitempty" jsonschema:"each KEY=value"`
	Via               []string `json:"via,omitempty" jsonschema:"words of a command that runs the executable: a script, ctest, cargo run"`
	Follow            string   `json:"follow,omitempty" jsonschema:"at a fork: parent or child"`
	Stdin             *string  `json:"stdin,omitempty" jsonschema:"all of the input, as text"`
	StdinFile         string   `json:"stdinFile,omitempty"`
	Breakpoints       []string `json:"breakpoints,omitempty" jsonschema:"locations, such as main.c:12, parse, or a.c:9 if i == 7"`
	Expressions       []string `json:"expressions,omitempty" jsonschema:"shown at every stop"`
	StopOnEntry       *bool    `json:"stopOnEntry,omitempty" jsonschema:"stop at main"`
	BreakOnThrow      bool     `json:"breakOnThrow,omitempty" jsonschema:"stop at every C++ throw"`
	SourceMap         []string `json:"sourceMap,omitempty" jsonschema:"folders, each built=local"`
	PID               int      `json:"pid,omitempty" jsonschema:"attach to this process instead"`
	CoreFile          string   `json:"coreFile,omitempty" jsonschema:"open this core dump of the executable"`
	Remote            string   `json:"remote,omitempty" jsonschema:"a gdb stub that runs it: host:port or a socket's path"`
	Where             string   `json:"where,omitempty" jsonschema:"auto, editor or headless"`
	Adapter           string   `json:"adapter,omitempty" jsonschema:"codelldb, lldb-dap, gdb, delve or debugpy"`
	timeoutArg
}

func (t *toolbox) start(ctx context.Context, args startArgs) (string, error) {
	deadline := time.Now().Add(args.wait(maxWait))
	session, err := t.sessions.Start(ctx, sessions.StartRequest{
		Request: sessions.Request{
			File: args.FileFullPath, WorkingDirectory: args.WorkingDirectory, Args: args.Args, Env: args.Env,
			Stdin: args.Stdin, StdinFile: args.StdinFile, SourceMap: args.SourceMap, BreakOnThrow: args.BreakOnThrow,
			Configuration: args.ConfigurationName, Test: args.TestName, PID: args.PID, CoreFile: args.CoreFile,
			Via: args.Via, Follow: args.Follow, Remote: args.Remote,
		},
		Breakpoints: args.Breakpoints, Expressions: args.Expressions, StopOnEntry: args.StopOnEntry, Where: args.Where, Adapter: args.Adapter,
	})
	if err != nil {
		return "", err
	}
	return t.reportStart(ctx, session, deadline)
}

func (t *toolbox) reportStart(ctx context.Context, session *debugger.Session, deadline time.Time) (string, error) {
	waiting, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	session = t.sessions.Built(waiting, session)
	observation, err := session.Follow(ctx, inspect.AnyStop, time.Until(deadline))
	if session.Status().State == debugger.Exited && observation.Scene == nil {
		if next := t.sessions.Successor(waiting, session); next != nil {
			return t.reportStart(ctx, next, deadline)
		}
	}
	if err != nil {
		return "", err
	}
	investigate.Explain(ctx, observation.Scene)
	all := session.Breakpoints()
	if observation.Scene != nil { // a running program is not to be held up
		session.Refine(ctx, all)
	}
	sumUp(ctx, report.ObservationGist(observation))
	return t.writer.Started(observation, all), nil
}

type restartArgs struct {
	FileFullPath     string `json:"fileFullPath,omitempty"`
	WorkingDirectory string `json:"workingDirectory,omitempty"`
	waitArgs
}

func (t *toolbox) restart(ctx context.Context, args restartArgs) (string, error) {
	deadline := time.Now().Add(args.wait(maxWait))
	session, err := t.sessions.Restart(ctx, args.Session, args.FileFullPath, args.WorkingDirectory)
	if err != nil {
		return "", err
	}
	return t.reportStart(ctx, session, deadline)
}

func (t *toolbox) stop(ctx context.Context, args sessionArg) (string, error) {
	session, wasLive, err := t.sessions.Stop(ctx, args.Session)
	if err != nil {
		return "", err
	}
	switch origin := t.sessions.LiveOrigin(session); {
	case origin != "":
		return fmt.Sprintf("Session %s ended. %s, whose run it repeated, has not; name it in session.", session.ID, origin), nil
	case wasLive && session.Origin == debugger.Attached:
		return fmt.Sprintf("Session %s ended. The process carries on, detached.", session.ID), nil
	case wasLive:
		return strings.Join(append([]string{fmt.Sprintf("Session %s ended.", session.ID)}, session.Outliving()...), "\n"), nil
	default:
		return fmt.Sprintf("Session %s had ended already: %s.", session.ID, session.Status().Ending()), nil
	}
}
