package editor

import (
	"context"
	"encoding/json"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// backend is the engine's way to one session of a window. The window's mutex guards its fields.
type backend struct {
	window  *Window
	session *debugger.Session
	startID string

	// wire is the window's last word on the session. Its ID is empty until one has started.
	wire protocol.Session
	// move is the last that someone else made.
	move debugger.Move
	// behind is set until the output from before we connected has come.
	behind bool
	// cleanUp is the command that the window runs if we drop.
	cleanUp string
	// last holds the breakpoints as they were at the exit, when the temporary ones go.
	last []debugger.Breakpoint
	// family is known only of a program that we launched.
	family family
}

// publish hands a new state to the engine. The caller holds the window's mutex.
func (b *backend) publish(wire protocol.Session) {
	w := b.window
	wasStarting := b.wire.State == "" || b.wire.State == protocol.StateStarting
	b.wire = wire
	if move := wire.LastMove; move != nil && move.By != w.clientID && move.Number > b.move.Number {
		b.move = debugger.Move{Number: move.Number, Command: move.Command, ByPerson: move.By == protocol.ByPerson}
	}
	status := debugger.Status{
		State:           debugger.State(wire.State),
		Stop:            wire.Stop,
		ExitCode:        wire.ExitCode,
		Move:            b.move,
		WatchResets:     wire.DataBreakpointChanges,
		OutputElsewhere: outputElsewhere(wire),
		InspectOnly:     w.state.Access == protocol.AccessInspect,
	}
	if wasStarting {
		status.Failure = wire.Error
	} else {
		status.Lost = wire.Error
	}
	if stopped := wire.Stopped; stopped != nil {
		status.Event = debugger.StopEvent{Reason: stopped.Reason, Description: stopped.Description, ThreadID: stopped.ThreadID, Hit: stopped.HitBreakpointIDs}
	}
	if wire.Focus != nil {
		status.Focus = &debugger.Position{ThreadID: wire.Focus.ThreadID, Frame: wire.Focus.Frame}
	}
	if wire.State == protocol.StateExited {
		b.last = w.breakpointsFor(wire.ID)
		delete(w.sessions, wire.ID)
		// The person may have chosen Disconnect, to let the program run on.
		if byPerson := wire.LastMove != nil && wire.LastMove.By == protocol.ByPerson && wire.LastMove.Command == "disconnect"; !byPerson {
			b.family.end()
		}
		b.family = family{}
	}
	b.session.Update(status)
}

// ownCommand lists the DAP requests that have a wire command, whose fields are named as in DAP.
var ownCommand = map[string]string{
	"stackTrace": protocol.CommandGetStackTrace,
	"scopes":     protocol.CommandGetScopes,
	"variables":  protocol.CommandGetVariables,
}

// target fails before the session exists, since a request with no id would go to the active one.
func (b *backend) target(stop int) (protocol.Target, error) {
	b.window.mu.Lock()
	id := b.wire.ID
	b.window.mu.Unlock()
	if status := b.session.Status(); id == "" || status.State == debugger.Exited {
		_, err := b.session.StopIn(status)
		return protocol.Target{}, err
	}
	return protocol.Target{SessionID: id, Stop: stop}, nil
}

// call fails with the session's end, if that came first: the window's own words for it are for a person.
func (b *backend) call(ctx context.Context, command string, handle func(data []byte) error, parts ...any) error {
	err := b.window.connection.call(ctx, command, handle, parts...)
	if status := b.session.Status(); err != nil && status.State == debugger.Exited {
		return &debugger.EndedError{ID: b.session.ID, Status: status}
	}
	return err
}

func (b *backend) Request(ctx context.Context, stop int, command string, arguments, body any) error {
	target, err := b.target(stop)
	if err != nil {
		return err
	}
	if own, found := ownCommand[command]; found {
		return b.call(ctx, own, into(body), arguments, target)
	}
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return err
	}
	var result protocol.DapRequestResult
	params := protocol.DapRequestParams{Target: target, DapCommand: command, Arguments: encoded}
	if err := b.call(ctx, protocol.CommandDapRequest, into(&result), params); err != nil {
		return err
	}
	return into(body)(result.Body)
}

func (b *backend) Command(ctx context.Context, stop int, text string, frameID *int) (string, error) {
	target, err := b.target(stop)
	if err != nil {
		return "", err
	}
	b.window.mu.Lock()
	params := protocol.ExecuteLldbCommandParams{Target: target, LldbCommand: text, FrameID: frameID, AtDisconnect: b.cleanUp}
	b.cleanUp = ""
	b.window.mu.Unlock()
	var result protocol.ExecuteLldbCommandResult
	err = b.call(ctx, protocol.CommandExecuteLldbCommand, into(&result), params)
	return result.Result, err
}

func (b *backend) Pause(ctx context.Context, command string) error {
	target, err := b.target(debugger.AnyStop)
	if err != nil {
		return err
	}
	params := protocol.ExecuteLldbCommandParams{Target: target, LldbCommand: command, Pauses: true}
	return b.call(ctx, protocol.CommandExecuteLldbCommand, into(nil), params)
}

// AtDisconnect takes effect with the next command.
func (b *backend) AtDisconnect(command string) {
	b.window.mu.Lock()
	defer b.window.mu.Unlock()
	b.cleanUp = command
}
