//go:build amd64 || arm64

package supervisor

import (
	"fmt"
	"os"
	"regexp"
	"syscall"
)

// Supported reports whether a supervisor can run here.
const Supported = true

// ownSession keeps the client's Ctrl-C from the supervisor, which must outlive the sidecar to clean up.
func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

var tracerLine = regexp.MustCompile(`(?m)^TracerPid:\s*([1-9]\d*)`)

// isDebugged reports whether a process has a tracer that is not a thread of the supervisor.
func isDebugged(pid, supervisor int) bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // one that has gone has none
	tracer := tracerLine.FindSubmatch(status)
	if tracer == nil {
		return false
	}
	_, err := os.Stat(fmt.Sprintf("/proc/%d/task/%s", supervisor, tracer[1]))
	return err != nil
}

func kill(pid int) { _ = syscall.Kill(pid, syscall.SIGKILL) } // it may have just gone
