package editor

import (
	"context"
	"encoding/json"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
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
	// temporaries are the engine's breakpoints that the window has.
	temporaries []breakpoints.Spec
	// miscounted corrects the window's count of hits, which goes by the adapter's word, by breakpoint id.
	miscounted map[string]int
	// last holds the breakpoints as they were at the exit, when the temporary ones go.
	last []breakpoints.Breakpoint
	// family is known only of a program that we launched.
	family family
}

// publish hands a new state to the engine. The caller holds the window's mutex.
func (b *backend) publish(wire protocol.Session) {
	w := b.window
	wasStarting := b.wire.State == "" || b.wire.State == protocol.StateStarting
	isNew := b.wire.State == ""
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
	status.HiddenRemoved = status.InspectOnly && w.version > 1
	if wasStarting {
		status.Failure = wire.Error
	} else {
		status.Lost = wire.Error
	}
	if stopped := wire.Stopped; stopped != nil {
		status.Event = debugger.StopEvent{Reason: stopped.Reason, Description: stopped.Description, ThreadID: stopped.ThreadID, Hit: stopped.HitBreakpointIDs}
	}
	if wire.Focus != nil {
		status.Focus = &inspect.Position{ThreadID: wire.Focus.ThreadID, Frame: wire.Focus.Frame}
	}
	if wire.State == protocol.StateExited {
		b.last, w.lastEnded = w.breakpointsFor(b), b
		delete(w.sessions, wire.ID)
		// The person may have chosen Disconnect, to let the program run on.
		if byPerson := wire.LastMove != nil && wire.LastMove.By == protocol.ByPerson && wire.LastMove.Command == "disconnect"; !byPerson {
			defer b.family.end() // once the session has seen which children are left
		}
		b.family = family{}
	}
	if isNew || wire.State == protocol.StateExited {
		w.respellSoon()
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
		return protocol.Target{}, b.session.WhyNotStopped(status)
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

func (b *backend) Command(ctx context.Context, stop int, command inspect.Command) (string, error) {
	target, err := b.target(stop)
	if err != nil {
		return "", err
	}
	var result protocol.ExecuteLldbCommandResult
	err = b.call(ctx, protocol.CommandExecuteLldbCommand, into(&result), protocol.ExecuteLldbCommandParams{
		Target: target, LldbCommand: command.Text, FrameID: command.FrameID, Pauses: command.Pauses, AtDisconnect: command.AtDisconnect,
	})
	return result.Result, err
}
