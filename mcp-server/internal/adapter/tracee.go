package adapter

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
)

// TracerLine finds the debugger of a process in its /proc/PID/status.
var TracerLine = regexp.MustCompile(`(?m)^TracerPid:\s*([1-9]\d*)`)

// A Tracee is a local process, with the debug server that traces it.
type Tracee struct{ pid, tracer int }

// TraceeOf knows no tracer off Linux, nor for a pid of another system's.
func TraceeOf(pid int) *Tracee {
	tracee := &Tracee{pid: pid}
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if found := TracerLine.FindSubmatch(status); found != nil {
		tracee.tracer, _ = strconv.Atoi(string(found[1]))
	}
	return tracee
}

// IsGone reports whether both are known to have ended. A server that lives on may be following a child.
func (t *Tracee) IsGone() bool {
	return t != nil && t.tracer != 0 && hasEnded(t.pid) && hasEnded(t.tracer)
}
