package headless

import (
	"encoding/json"
	"strings"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// stoppedRaw corrects a stop, and finds its breakpoints if the adapter does not name them.
func (b *backend) stoppedRaw(body dap.StoppedEventBody) {
	if b.profile.Stopped != nil {
		b.profile.Stopped(&body)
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
	path := inspect.RealPath(frame.Source.Path)
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, e := range b.entries {
		if (onEntry && e.spec.Function == frame.Name) || (!onEntry && e.spec.Path == path && e.binding.BoundLine == frame.Line) {
			ids = append(ids, e.binding.AdapterIDs...)
		}
	}
	return ids
}
