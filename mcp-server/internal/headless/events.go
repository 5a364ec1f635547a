package headless

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
)

// on decodes an event's body for its handler.
func on[Body any](raw json.RawMessage, handle func(Body)) {
	var body Body
	if err := json.Unmarshal(raw, &body); err != nil {
		slog.Warn("the adapter sent a malformed event", "error", err)
		return
	}
	handle(body)
}

func (b *backend) handleEvent(name string, raw json.RawMessage) {
	switch name {
	case "stopped":
		on(raw, b.stoppedRaw)
	case "continued":
		b.update(func(status *debugger.Status) {
			if status.State == debugger.Stopped {
				status.State = debugger.Running
			}
		})
	case "exited":
		on(raw, b.exited)
	case "terminated":
		if !b.exiting {
			b.finish()
		}
	case "output":
		on(raw, b.output)
	case "process":
		on(raw, func(body dap.ProcessEventBody) { b.started(body.SystemProcessId) })
	case "breakpoint":
		on(raw, func(body dap.BreakpointEventBody) {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.breakpointChanged(body.Breakpoint)
		})
	}
}

func (b *backend) stopped(body dap.StoppedEventBody) {
	if body.Reason == "" {
		return // CodeLLDB's way to ask for a redraw
	}
	if b.life.Err() != nil {
		return // LLDB halts a program to end it, or to detach
	}
	if body.ThreadId == 0 && b.session.Origin != debugger.Launched && b.session.Status().Stop == 0 {
		// lldb-dap reports this in place of a failure to attach.
		b.update(func(status *debugger.Status) {
			status.State, status.Failure = debugger.Exited, "the debugger could not reach the program"
		})
		b.finish()
		return
	}
	b.update(func(status *debugger.Status) {
		if status.State == debugger.Stopped && b.profile.RepeatsStops {
			return
		}
		status.State, status.Event = debugger.Stopped, debugger.StopEvent{
			Reason: body.Reason, Description: cmp.Or(body.Description, body.Text), ThreadID: body.ThreadId, Hit: body.HitBreakpointIds, Problems: b.badConditions,
		}
		b.badConditions = nil
		status.Stop++
	})
}

func (b *backend) exited(body dap.ExitedEventBody) {
	// When we end the program, the code that LLDB reports is only our signal's.
	if b.life.Err() != nil || b.exiting {
		return
	}
	b.exiting = true
	report := func(signal string) {
		b.update(func(status *debugger.Status) {
			if status.State, status.Signal = debugger.Exited, signal; signal == "" {
				status.ExitCode = &body.ExitCode
			}
		})
	}
	if b.toldKiller != nil {
		report(*b.toldKiller)
		b.finish()
		return
	}
	guard.Go(func() { // the reader must go on, to deliver the answer
		defer b.finish()
		ctx, cancel := context.WithTimeout(b.life, exitGrace)
		defer cancel()
		report(b.session.Killer(ctx, body.ExitCode))
	})
}

func (b *backend) output(body dap.OutputEventBody) {
	speaker := b.profile.Output(body.Category, body.Output)
	if b.profile.Tidy != nil {
		body.Output = b.profile.Tidy(body.Output)
	}
	if speaker == adapter.Debugger && b.profile.ToldKiller != nil {
		if signal, told := b.profile.ToldKiller(body.Output); told {
			b.toldKiller = &signal
			return
		}
	}
	if speaker != adapter.Program {
		b.session.Chatter(body.Output)
	}
	switch {
	case speaker == adapter.Program:
		b.screen.Flush() // a logpoint's line follows what the program wrote before it
		b.session.Print([]byte(body.Output))
	case speaker == adapter.Logpoint:
		b.screen.Flush()
		b.session.Log([]byte(body.Output))
	case speaker == adapter.Compiler:
		b.mu.Lock()
		defer b.mu.Unlock()
		b.buildErrors = body.Output
	case speaker == adapter.BadCondition:
		b.mu.Lock()
		defer b.mu.Unlock()
		b.badConditions = append(b.badConditions, body.Output)
	case b.profile.ProcessID != nil:
		if pid, found := b.profile.ProcessID(body.Output); found {
			b.started(pid)
		}
	}
}

func (b *backend) started(pid int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.programPID != 0 {
		return // a later line of that shape could be a command's echo
	}
	if b.programPID = pid; b.session.Origin == debugger.Launched {
		b.watchdog.tell(note{Adapter: b.process.cmd.Process.Pid, Program: pid})
		b.session.WatchProcess(pid)
	}
}
