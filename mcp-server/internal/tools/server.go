// Package tools is the MCP surface: it takes a tool's arguments, calls the
// engine, and answers with one block of text.
package tools

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions"
)

// callLimit keeps every answer under the 50 s that all clients allow.
const callLimit = 48 * time.Second

const instructions = `Reads the live debug session of a C, C++, Rust or Zig program in VS Code.
Start with debugger_getState, then debugger_listStackFrames. [ref N] after a frame or value is for debugger_listVariables, and lasts until the program moves.
Shared optional arguments: session (an id; default: the last one named, else the editor's active one), threadId and frame (the stack's #N; default: the person's choice, else the first frame of the user's code), start (from 0) and count to page.`

var errNoAnswer = errors.New("the debugger did not answer in time and may be busy or frozen; " +
	"call debugger_getState to see whether it has recovered")

// toolbox is what the handlers share.
type toolbox struct {
	server   *mcp.Server
	sessions *sessions.Manager
	writer   report.Writer
	schemas  map[string]*jsonschema.Schema
}

// NewServer returns an MCP server with every tool registered.
func NewServer(manager *sessions.Manager, version string) *mcp.Server {
	t := &toolbox{
		sessions: manager,
		writer:   report.Writer{Workspace: manager.Workspace},
		schemas:  map[string]*jsonschema.Schema{},
	}
	t.server = mcp.NewServer(&mcp.Implementation{Name: "debugger-mcp", Version: version}, &mcp.ServerOptions{Instructions: instructions})
	t.server.AddReceivingMiddleware(t.normalizeArguments)
	t.addInspectionTools()
	return t.server
}

// A tool is what the agent is told about one handler.
type tool struct {
	name        string
	description string
	// readOnly is never set on a tool that takes an expression or a command.
	readOnly bool
}

func add[Args any](t *toolbox, spec tool, handle func(context.Context, Args) (string, error)) {
	t.schemas[spec.name] = flatSchema[Args]()
	declared := &mcp.Tool{Name: spec.name, Description: spec.description, InputSchema: t.schemas[spec.name]}
	if spec.readOnly {
		declared.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
	}
	mcp.AddTool(t.server, declared, func(ctx context.Context, _ *mcp.CallToolRequest, args Args) (*mcp.CallToolResult, any, error) {
		started := time.Now()
		ctx, cancel := context.WithTimeoutCause(ctx, callLimit, errNoAnswer)
		defer cancel()
		text, err := recovering(func() (string, error) { return handle(ctx, args) })
		slog.Debug("tool call", "tool", spec.name, "took", time.Since(started), "error", err)
		return t.reply(text, err), nil, nil
	})
}

// recovering turns a panic into an error, which the SDK does not do.
func recovering(run func() (string, error)) (text string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("tool panicked", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error in debugger-mcp: %v; the session is unharmed, and the server's log has details to report", cause)
		}
	}()
	return run()
}

func (t *toolbox) reply(text string, err error) *mcp.CallToolResult {
	if err != nil {
		text = "Error: " + err.Error()
	}
	text = strings.Join(append(t.sessions.TakeNotices(), text), "\n")
	return &mcp.CallToolResult{
		IsError: err != nil,
		Content: []mcp.Content{&mcp.TextContent{Text: report.Fit(text, t.sessions.Engine.Record)}},
	}
}
