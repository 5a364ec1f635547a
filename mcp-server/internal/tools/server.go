// Package tools is the MCP surface: it takes a tool's arguments, calls the
// engine, and answers with one block of text.
package tools

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/activity"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions"
)

// callLimit keeps every answer under the 50 s that all clients allow.
const callLimit = 48 * time.Second

const instructions = `A debugger for C, C++, Rust and Zig programs built with -g: in the person's VS Code session, or headless.
start_debugging with breakpoints reaches a line and shows its locals in one call. Every move answers with a stop report (place, source, locals, callers, new output), so do not ask again after it. If the person is debugging already, start with debugger_getState.
For the whole run: trace_calls, compare_runs (with a good build or input) and go_back (to a value's origin).
A location is file:line or a function name, then optionally " if CONDITION". Expressions use C syntax in every language: p->x, *p, v[1], t.0, s == "a".
[ref N] is for debugger_listVariables, and lasts until the program moves.
Shared optional arguments: session (an id; default: the last started or named, else the editor's active one); threadId and frame (the stack's #N; default: the person's choice, else the reported one); timeoutSeconds (default 10, or 45 for a start; at most 45; the program runs on after it); start (from 0) and count, to page.`

var errNoAnswer = errors.New("the debugger did not answer in time and may be busy or frozen; " +
	"call debugger_getState to see whether it has recovered")

// toolbox is what the handlers share.
type toolbox struct {
	// life ends when the sidecar is to exit.
	life     context.Context
	server   *mcp.Server
	sessions *sessions.Manager
	writer   report.Writer
	journal  *activity.Journal
	schemas  map[string]*jsonschema.Schema
}

// NewServer returns an MCP server with every tool registered. Its background work ends with life.
func NewServer(life context.Context, manager *sessions.Manager, version string) *mcp.Server {
	return newToolbox(life, manager, version).server
}

func newToolbox(life context.Context, manager *sessions.Manager, version string) *toolbox {
	t := &toolbox{
		life:     life,
		sessions: manager,
		writer:   report.Writer{Workspace: manager.Workspace, ShowSecrets: manager.ShowSecrets},
		schemas:  map[string]*jsonschema.Schema{},
	}
	if t.journal = activity.NewJournal(manager, t.writer); manager.ShowsWork {
		manager.Background(t.journal.Show)
	}
	watcher := &stateWatcher{toolbox: t}
	t.server = mcp.NewServer(&mcp.Implementation{Name: "debugger-mcp", Version: version}, &mcp.ServerOptions{
		Instructions: instructions, SubscribeHandler: watcher.subscribe, UnsubscribeHandler: watcher.unsubscribe,
		// The lists never change.
		Capabilities: &mcp.ServerCapabilities{
			Tools: &mcp.ToolCapabilities{}, Prompts: &mcp.PromptCapabilities{}, Resources: &mcp.ResourceCapabilities{Subscribe: true},
		},
	})
	t.server.AddReceivingMiddleware(survivePanics, t.introduce, t.registerAfterInitialize, t.normalizeArguments)
	return t
}

// registerAfterInitialize keeps the schemas, which are half of the start-up, from delaying the first answer.
func (t *toolbox) registerAfterInitialize(next mcp.MethodHandler) mcp.MethodHandler {
	register := sync.OnceFunc(t.register)
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method != "initialize" && method != "server/discover" {
			register()
		}
		return next(ctx, method, request)
	}
}

func (t *toolbox) register() {
	t.addInspectionTools()
	t.addSessionTools()
	t.addMoveTools()
	t.addBreakpointTools()
	t.addValueTools()
	t.addStreamTools()
	t.addHistoryTools()
	t.addWholeRunTools()
	t.addThreadTools()
	t.addDisassembleTool()
	t.addStateResource()
	t.addSkillPrompt()
}

// A tool is what the agent is told about one handler.
type tool struct {
	name        string
	description string
	// readOnly is never set on a tool that takes an expression or a command.
	readOnly bool
	// quotesNotices is set on a tool that answers in JSON, and so puts them inside.
	quotesNotices bool
}

func add[Args any](t *toolbox, spec tool, handle func(context.Context, Args) (string, error)) {
	t.schemas[spec.name] = flatSchema[Args]()
	declared := &mcp.Tool{Name: spec.name, Description: spec.description, InputSchema: t.schemas[spec.name]}
	if spec.readOnly {
		declared.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
	}
	mcp.AddTool(t.server, declared, func(ctx context.Context, request *mcp.CallToolRequest, args Args) (*mcp.CallToolResult, any, error) {
		started := time.Now()
		limited, cancel := context.WithTimeoutCause(ctx, callLimit, errNoAnswer)
		defer cancel()
		defer context.AfterFunc(t.life, cancel)() // the SDK waits for every call before it closes
		defer reportProgress(limited, request)()
		limited, interrupt := context.WithCancelCause(limited)
		defer interrupt(nil)
		limited, narration := narrate(limited, spec.name, args)
		entry := t.journal.Begin(narration.inProgress(), interrupt)

		var notices []string
		if !spec.quotesNotices {
			notices = t.takeNotices(limited, true)
		}
		text, err := guarded(limited, func() (string, error) { return handle(limited, args) })
		if cause := context.Cause(limited); err != nil && errors.Is(cause, activity.ErrCancelled) {
			err = cause
		}
		slog.Debug("tool call", "tool", spec.name, "took", time.Since(started), "error", err)
		if ctx.Err() != nil {
			t.sessions.Renotify(notices) // nobody reads the reply to a cancelled call
		} else if !spec.quotesNotices {
			notices = append(notices, t.takeNotices(limited, false)...)
		}
		reply := t.reply(notices, text, err)
		entry.End(narration.ending(text, err), reply, err != nil)
		return textResult(reply, err != nil), nil, nil
	})
}

// takeNotices gathers what others have done since the last reply. Before a
// call's own work, it also says where that left the program.
func (t *toolbox) takeNotices(ctx context.Context, locate bool) (notices []string) {
	for _, session := range t.sessions.Shared() {
		activity := session.TakeActivity()
		if len(activity.Moves) == 0 && activity.Focus == nil {
			continue
		}
		var now *inspect.Frame
		if locate {
			ctx, cancel := context.WithTimeout(ctx, locationWait)
			if stop, err := session.CurrentStop(ctx); err == nil {
				if frame, err := stop.Frame(ctx, inspect.Selector{}); err == nil {
					now = &frame
				}
			}
			cancel()
		}
		notices = append(notices, t.writer.Activity(session, activity, now))
	}
	return append(notices, t.sessions.TakeNotices()...)
}

func (t *toolbox) reply(notices []string, text string, err error) string {
	if err != nil {
		text = "Error: " + t.sessions.Explain(err).Error()
	}
	text = t.writer.Masked(strings.Join(append(notices, text), "\n"))
	return report.Fit(text, t.sessions.Engine.Record)
}

func textResult(text string, isError bool) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: isError, Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}
