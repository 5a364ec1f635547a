//go:build amd64 || arm64

package supervisor

import (
	"fmt"
	"os"
	"syscall"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children"
)

// Supported reports whether a supervisor can run here.
const Supported = true

// ownSession keeps the client's Ctrl-C from the supervisor, which must outlive the sidecar to clean up.
func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// isDebugged reports whether a process has a tracer that is not a thread of the supervisor.
func isDebugged(pid, supervisor int) bool {
	tracer := children.TracerOf(pid)
	if tracer == 0 {
		return false
	}
	_, err := os.Stat(fmt.Sprintf("/proc/%d/task/%d", supervisor, tracer))
	return err != nil
}

func kill(pid int) { _ = syscall.Kill(pid, syscall.SIGKILL) } // it may have just gone
