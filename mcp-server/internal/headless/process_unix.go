//go:build unix

package headless

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownSession keeps the client's Ctrl-C from the adapter, and marks all that it starts.
// There is no Pdeathsig: that kills the adapter before it can end the program.
func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// killProgram kills a program with its children. It and the debug server each
// have a process group of their own, within the adapter's session.
func killProgram(adapter *os.Process, pid int) {
	if pid <= 0 {
		return
	}
	// Any other session means that the pid has passed to a stranger.
	session, err := unix.Getsid(pid)
	if err != nil || session == adapter.Pid {
		_ = unix.Kill(-pid, unix.SIGKILL) // a group's id is not reused while it has members
	}
	if err == nil && session == adapter.Pid {
		_ = unix.Kill(pid, unix.SIGKILL)
	}
}

// ownDescendants has nothing to do, as killProgram finds them by their group.
func ownDescendants(*os.Process) (kill func(), err error) { return func() {}, nil }
