package sessions

import (
	"context"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
)

// OpenWindows lists the VS Code windows that are listening.
func OpenWindows(ctx context.Context) []editor.Address {
	return editor.Answering(ctx, editor.LiveWindows())
}

// Greet connects as a sidecar does, which checks the token and the protocol's version.
func Greet(ctx context.Context, address editor.Address) error {
	window, err := editor.Connect(ctx, address, debugger.NewEngine(), editor.Listener{
		Session:       func(*editor.Window, *debugger.Session) {},
		PersonChanged: func(_, _ []breakpoints.Breakpoint) {},
	})
	if err == nil {
		window.Close()
	}
	return err
}
