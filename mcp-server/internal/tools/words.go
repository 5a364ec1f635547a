package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/activity"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
)

// words tell the person of a call: while it runs, and once it has. Each has %s where the call's subject goes.
type words struct {
	doing, did string
	// result sums up the reply, unless the handler has given a gist.
	result func(reply string) string
}

func firstLine(reply string) string {
	line, _, _ := strings.Cut(reply, "\n")
	return strings.TrimSuffix(line, ".")
}

func allLines(reply string) string { return strings.ReplaceAll(reply, "\n", ", ") }

func lineCount(reply string) string {
	if count := strings.Count(reply, "\n") + 1; count > 1 {
		return fmt.Sprint(count, " lines")
	}
	return firstLine(reply)
}

var wordsByTool = map[string]words{
	"start_debugging":             {"Starting%s", "Started%s: ", firstLine},
	"restart_debugging":           {"Restarting%s", "Restarted%s: ", firstLine},
	"stop_debugging":              {"Ending the session%s", "Stopped debugging%s: ", firstLine},
	"step_over":                   {"Stepping over%s", "Stepped over%s: ", firstLine},
	"step_into":                   {"Stepping into%s", "Stepped into%s: ", firstLine},
	"step_out":                    {"Stepping out%s", "Stepped out%s: ", firstLine},
	"continue_execution":          {"Continuing%s", "Continued%s: ", firstLine},
	"pause":                       {"Pausing%s", "Paused%s: ", firstLine},
	"wait_for_stop":               {"Waiting for a stop%s", "Waited%s: ", firstLine},
	"add_breakpoint":              {"Adding a breakpoint%s", "Added%s ", firstLine},
	"add_logpoint":                {"Adding a logpoint%s", "Added%s ", firstLine},
	"add_watchpoint":              {"Adding a watchpoint%s", "Added%s ", firstLine},
	"remove_breakpoint":           {"Removing a breakpoint%s", "Removed%s ", firstLine},
	"clear_all_breakpoints":       {"Removing its breakpoints%s", "Removed its breakpoints%s: ", firstLine},
	"list_breakpoints":            {"Listing the breakpoints%s", "Listed the breakpoints%s: ", lineCount},
	"trace_execution":             {"Tracing%s", "Traced%s: ", firstLine},
	"find_writes":                 {"Running the program again for the writes to%s", "Ran the program again for the writes to%s: ", firstLine},
	"trace_calls":                 {"Tracing the calls%s", "Traced the calls%s: ", firstLine},
	"compare_runs":                {"Running the program again, to compare it with%s", "Ran the program again, to compare it with%s: ", firstLine},
	"go_back":                     {"Running the program again, to go back to%s", "Ran the program again, to go back to%s: ", firstLine},
	"evaluate_expression":         {"Evaluating%s", "Evaluated%.0s ", allLines},
	"get_variables_values":        {"Reading the variables%s", "Read the variables%s: ", lineCount},
	"get_output":                  {"Reading the output%s", "Read the output%s: ", lineCount},
	"send_input":                  {"Typing into the program%s", "Typed into the program%s: ", firstLine},
	"list_threads":                {"Listing the threads%s", "Listed the threads%s: ", firstLine},
	"disassemble":                 {"Disassembling%s", "Disassembled%s: ", lineCount},
	"debugger_getState":           {"Checking the state%s", "Checked the state%s: ", firstLine},
	"debugger_listStackFrames":    {"Reading the stack%s", "Read the stack%s: ", lineCount},
	"debugger_listVariables":      {"Expanding a value%s", "Expanded a value%s: ", lineCount},
	"debugger_readRegisters":      {"Reading the registers%s", "Read the registers%s: ", lineCount},
	"debugger_readMemory":         {"Reading memory at%s", "Read memory at%s: ", lineCount},
	"debugger_executeLldbCommand": {"Running the command%s", "Ran the command%s: ", lineCount},
}

// subjectOf picks what the person would ask first of a call's arguments.
func subjectOf(args any) string {
	switch args := args.(type) {
	case startArgs:
		if args.PID != 0 {
			return fmt.Sprint("on process ", args.PID)
		}
		return strings.TrimSpace(cmp.Or(args.ConfigurationName, filepath.Base(args.FileFullPath)) + " " + args.TestName)
	case stepArgs:
		return times(args.Count)
	case stepIntoArgs:
		return strings.TrimSpace(args.Target + " " + times(args.Count))
	case continueArgs:
		if args.Until != "" {
			return "until " + args.Until
		}
	case traceArgs:
		return strings.Join(args.Locations, ", ")
	case writesArgs:
		return args.Expression
	case callsArgs:
		if len(args.Functions) > 0 {
			return "of " + strings.Join(args.Functions, ", ")
		}
	case compareArgs:
		return args.subject()
	case backArgs:
		return cmp.Or(args.To, "the last write to "+args.Write)
	case evaluateArgs:
		return strings.TrimPrefix(strings.Join(append([]string{args.Expression}, args.Expressions...), ", "), ", ")
	case memoryArgs:
		return args.Address
	case commandArgs:
		return args.Command
	}
	return ""
}

func times(count int) string {
	if count < 2 {
		return ""
	}
	return fmt.Sprint(count, " times")
}

// A narration puts one call into words.
type narration struct {
	words
	subject string
	// gist may be set by a handler that has outlived its call.
	gist atomic.Pointer[report.Gist]
}

type narrationKey struct{}

func narrate(ctx context.Context, tool string, args any) (context.Context, *narration) {
	n := &narration{words: wordsByTool[tool]}
	if subject := subjectOf(args); subject != "" {
		n.subject = " " + subject
	}
	return context.WithValue(ctx, narrationKey{}, n), n
}

// sumUp gives the person a better result than the reply's first line.
func sumUp(ctx context.Context, gist report.Gist) {
	if n, found := ctx.Value(narrationKey{}).(*narration); found {
		n.gist.Store(&gist)
	}
}

func (n *narration) inProgress() string { return fmt.Sprintf(n.doing, n.subject) }

func (n *narration) ending(reply string, err error) report.Gist {
	if errors.Is(err, activity.ErrCancelled) {
		return report.Gist{Text: n.inProgress() + ": you cancelled it"}
	}
	if err != nil {
		return report.Gist{Text: n.inProgress() + " failed: " + firstLine(err.Error())}
	}
	gist := *cmp.Or(n.gist.Load(), &report.Gist{Text: n.result(reply)})
	gist.Text = fmt.Sprintf(n.did, n.subject) + gist.Text
	return gist
}

// introduce takes the agent's name from each request, as several clients can share a sidecar over HTTP.
func (t *toolbox) introduce(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		var client *mcp.Implementation
		if params, isFirst := request.GetParams().(*mcp.InitializeParams); isFirst && params != nil {
			client = params.ClientInfo
		} else if known, tells := request.(interface{ ClientInfo() *mcp.Implementation }); tells {
			client = known.ClientInfo()
		}
		if client != nil {
			t.journal.Introduce(t.writer.Line(cmp.Or(client.Title, client.Name)))
		}
		return next(ctx, method, request)
	}
}
