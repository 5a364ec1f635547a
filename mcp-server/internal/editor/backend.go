package editor

import (
	"context"
	"encoding/json"

	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// backend is the engine's way to one session of a window.
type backend struct {
	window    *Window
	sessionID string
}

// ownCommand lists the DAP requests that have a wire command, whose fields are named as in DAP.
var ownCommand = map[string]string{
	"stackTrace": protocol.CommandGetStackTrace,
	"scopes":     protocol.CommandGetScopes,
	"variables":  protocol.CommandGetVariables,
}

func (b *backend) target(stop int) protocol.Target {
	return protocol.Target{SessionID: b.sessionID, Stop: stop}
}

func (b *backend) Request(ctx context.Context, stop int, command string, arguments, body any) error {
	if own, found := ownCommand[command]; found {
		return b.window.connection.call(ctx, own, into(body), arguments, b.target(stop))
	}
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return err
	}
	var result protocol.DapRequestResult
	params := protocol.DapRequestParams{Target: b.target(stop), DapCommand: command, Arguments: encoded}
	if err := b.window.connection.call(ctx, protocol.CommandDapRequest, into(&result), params); err != nil {
		return err
	}
	return into(body)(result.Body)
}

func (b *backend) Command(ctx context.Context, stop int, text string, frameID *int) (string, error) {
	var result protocol.ExecuteLldbCommandResult
	params := protocol.ExecuteLldbCommandParams{Target: b.target(stop), LldbCommand: text, FrameID: frameID}
	err := b.window.connection.call(ctx, protocol.CommandExecuteLldbCommand, into(&result), params)
	return result.Result, err
}
