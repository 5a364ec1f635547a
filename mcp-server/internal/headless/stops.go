package headless

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// This file supplies what adapters without the LLDB script leave out of their stops.

// stoppedRaw corrects a stop, and finds its breakpoints if the adapter does not name them.
func (b *backend) stoppedRaw(body dap.StoppedEventBody) {
	if b.profile.Stopped != nil {
		b.profile.Stopped(&body)
	}
	if !b.profile.Scripted && body.Reason == "step" {
		body.HitBreakpointIds = nil // gdb lists one whose rule did not stop the program
	}
	if !b.profile.OmitsHits || !strings.HasSuffix(body.Reason, "breakpoint") {
		b.stopped(body)
		return
	}
	b.client.send("stackTrace", map[string]any{"threadId": body.ThreadId, "levels": 1}, func(raw json.RawMessage, _ error) {
		var stack dap.StackTraceResponseBody
		if json.Unmarshal(raw, &stack) == nil && len(stack.StackFrames) > 0 && stack.StackFrames[0].Source != nil {
			body.HitBreakpointIds = b.breakpointsAt(stack.StackFrames[0], body.Reason == "function breakpoint")
		}
		b.stopped(body)
	})
}

func (b *backend) breakpointsAt(frame dap.StackFrame, onEntry bool) (ids []int) {
	path := debugger.RealPath(frame.Source.Path)
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, e := range b.breakpoints.entries {
		if (onEntry && e.spec.Function == frame.Name) || (!onEntry && e.spec.Path == path && e.binding.BoundLine == frame.Line) {
			ids = append(ids, e.binding.AdapterIDs...)
		}
	}
	return ids
}

// breakAtMain sets a breakpoint that is not listed, and that the table forgets once it is hit.
func (b *backend) breakAtMain(ctx context.Context) error {
	main := debugger.BreakpointSpec{Place: debugger.Place{Function: b.profile.Main}}
	if slices.ContainsFunc(b.Breakpoints(), func(other debugger.Breakpoint) bool { return other.Place == main.Place }) {
		return nil
	}
	hidden := &entry{spec: main, list: functions, hidden: true}
	return b.change(ctx, func(t *breakpointTable) []string {
		t.entries = append(t.entries, hidden)
		return []string{functions}
	})
}

// clarify names the stop at main, and adds what the adapter said of conditions. The caller holds b.mu.
func (b *backend) clarify(event *debugger.StopEvent, first bool) {
	event.Problems, b.badConditions = b.badConditions, nil
	// With one of the agent's breakpoints there too, either reason is true.
	listed := slices.ContainsFunc(b.breakpoints.entries, func(e *entry) bool {
		return !e.hidden && e.binding.Answered && slices.Contains(event.Hit, e.binding.AdapterIDs[0])
	})
	if b.stopAtMain && first && !listed && strings.HasSuffix(event.Reason, "breakpoint") && event.Description == "" {
		event.Reason = "entry"
	}
	b.breakpoints.entries = slices.DeleteFunc(b.breakpoints.entries, func(e *entry) bool { return e.hidden && event.Reason == "entry" })
}
