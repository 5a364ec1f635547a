package adapter

import "github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children"

// A Tracee is a local process, with the debug server that traces it.
type Tracee struct{ PID, tracer int }

// TraceeOf knows no tracer off Linux, nor for a pid of another system's.
func TraceeOf(pid int) *Tracee { return &Tracee{PID: pid, tracer: children.TracerOf(pid)} }

// IsGone reports whether both are known to have ended. A server that lives on may be following a child.
func (t *Tracee) IsGone() bool {
	return t != nil && t.tracer != 0 && hasEnded(t.PID) && hasEnded(t.tracer)
}
