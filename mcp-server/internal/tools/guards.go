package tools

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
)

// survivePanics fails one request where the SDK would let the process die.
func survivePanics(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		panicked := guard.Run(func() error {
			result, err = next(ctx, method, request)
			return nil
		})
		if panicked == nil {
			return result, err
		}
		if _, isTool := request.(*mcp.CallToolRequest); isTool {
			return textResult("Error: "+panicked.Error(), true), nil
		}
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: panicked.Error()}
	}
}

// guarded answers for a handler that is stuck where no context reaches, such as on a dead network drive.
func guarded(ctx context.Context, run func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		done <- guard.Run(func() (err error) {
			text, err = run()
			return err
		})
	}()
	overdue := make(chan struct{})
	defer context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, func() { close(overdue) }) })()
	select {
	case err := <-done:
		return text, err
	case <-overdue:
		return "", context.Cause(ctx)
	}
}
