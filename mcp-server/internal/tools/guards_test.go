package tools

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions"
)

// connect serves the real tools, and the faulty ones that more adds.
func connect(life context.Context, t *testing.T, more func(*toolbox)) *mcp.ClientSession {
	box := newToolbox(life, sessions.NewManager(sessions.Config{Workspace: t.TempDir()}), "test")
	more(box)
	ours, theirs := mcp.NewInMemoryTransports()
	_, serverErr := box.server.Connect(t.Context(), ours, nil)
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), theirs, nil)
	if err = errors.Join(serverErr, err); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func mustFail(t *testing.T, client *mcp.ClientSession, tool, want string) {
	t.Helper()
	result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: tool})
	if err != nil {
		t.Fatalf("%s: %v", tool, err)
	}
	if text := result.Content[0].(*mcp.TextContent).Text; !result.IsError || !strings.Contains(text, want) {
		t.Errorf("%s answers %q, want an error with %q", tool, text, want)
	}
}

// unwritable panics as a reply is put together, after its handler has returned.
type unwritable struct{}

func (unwritable) Error() string { panic("a bug") }

func TestAPanicFailsOnlyItsRequest(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.DiscardHandler))
	client := connect(t.Context(), t, func(box *toolbox) {
		add(box, tool{name: "in_handler"}, func(context.Context, struct{}) (string, error) { panic("a bug") })
		add(box, tool{name: "in_reply"}, func(context.Context, struct{}) (string, error) { return "", unwritable{} })
		box.server.AddResource(&mcp.Resource{URI: "debugger://bug"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) { panic("a bug") })
		box.server.AddPrompt(&mcp.Prompt{Name: "bug"}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) { panic("a bug") })
	})
	const want = "internal error in debugger-mcp: a bug; check debugger_getState"
	mustFail(t, client, "in_handler", want)
	mustFail(t, client, "in_reply", want)
	_, resourceErr := client.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "debugger://bug"})
	_, promptErr := client.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "bug"})
	for _, err := range []error{resourceErr, promptErr} {
		if failure, ok := errors.AsType[*jsonrpc.Error](err); !ok || failure.Code != jsonrpc.CodeInternalError || !strings.Contains(failure.Message, want) {
			t.Errorf("got %v, want an internal error", err)
		}
	}
	if _, err := client.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "debug-live"}); err != nil {
		t.Errorf("afterwards: %v", err)
	}
}

func TestAStuckHandlerIsAnsweredFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := make(chan struct{})
		defer close(stuck)
		life, end := context.WithCancel(t.Context())
		defer end()
		client := connect(life, t, func(box *toolbox) {
			add(box, tool{name: "stuck"}, func(context.Context, struct{}) (string, error) { <-stuck; return "", nil })
		})
		began := time.Now()
		if mustFail(t, client, "stuck", "did not answer in time"); time.Since(began) >= 50*time.Second {
			t.Errorf("the answer took %s", time.Since(began))
		}
		began = time.Now()
		time.AfterFunc(time.Second, end)
		if mustFail(t, client, "stuck", "cancel"); time.Since(began) > 2*time.Second {
			t.Errorf("a sidecar that is to exit waited %s for a call", time.Since(began))
		}
	})
}
