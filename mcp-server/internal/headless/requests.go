package headless

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

var resumes = []string{"continue", "next", "stepIn", "stepOut"}

// at reports whether the program is at a stop. The caller holds b.mu.
func (b *backend) at(stop int) bool {
	return stop == inspect.AnyStop || (b.status.State == debugger.Stopped && b.status.Stop == stop)
}

// dispatch sends a request under the lock, so that no resume gets between the check and the send.
func (b *backend) dispatch(stop int, command string, arguments any) (call, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.status.State == debugger.Exited {
		return call{}, &debugger.EndedError{ID: b.session.ID, Status: b.status}
	}
	if !b.at(stop) {
		return call{}, inspect.ErrMovedOn
	}
	if !slices.Contains(resumes, command) {
		return b.client.send(command, arguments, nil), nil
	}
	// Adapters need not send continued, so the stop ends with the request.
	b.status.State = debugger.Running
	b.session.Update(b.status)
	return b.client.send(command, arguments, func(_ json.RawMessage, err error) {
		b.update(func(status *debugger.Status) {
			if err != nil && status.Stop == stop {
				status.State = debugger.Stopped
			}
		})
	}), nil
}

func (b *backend) Request(ctx context.Context, stop int, command string, arguments, body any) error {
	if command == "readMemory" && !b.capabilities.SupportsReadMemoryRequest {
		return errors.ErrUnsupported // lldb-dap before 20 would exit
	}
	sent, err := b.dispatch(stop, command, arguments)
	if err != nil {
		return err
	}
	err = sent.wait(ctx, body)
	b.mu.Lock()
	defer b.mu.Unlock()
	if !slices.Contains(resumes, command) && !b.at(stop) {
		return inspect.ErrMovedOn
	}
	return err
}

func (b *backend) commandArguments(text string) map[string]any {
	expression, evaluateIn := b.profile.CommandRequest(text)
	return map[string]any{"expression": expression, "context": evaluateIn}
}

func (b *backend) Command(ctx context.Context, stop int, command inspect.Command) (string, error) {
	arguments := b.commandArguments(command.Text)
	if command.FrameID != nil {
		arguments["frameId"] = *command.FrameID
	}
	// An attached process would die of a watchpoint that outlasts the detach.
	if command.AtDisconnect != "" && b.session.Origin == debugger.Attached {
		b.watchdog.tell(note{Adapter: b.process.cmd.Process.Pid, BeforeDetach: b.commandArguments(command.AtDisconnect)})
	}
	sent, err := b.dispatch(stop, "evaluate", arguments)
	if err != nil {
		return "", err
	}
	var body dap.EvaluateResponseBody
	if err := sent.wait(ctx, &body); err != nil {
		return "", err
	}
	if tidy := b.profile.TidyResult; tidy != nil {
		body.Result = tidy(command.Text, body.Result)
	}
	if failed := b.profile.CommandFailed; failed != nil && failed(body.Result) {
		return "", &inspect.AdapterError{Message: body.Result}
	}
	return body.Result, nil
}
