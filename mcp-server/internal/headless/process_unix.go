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

// killFamily kills the program, with its children, and then the adapter. The program
// and the debug server each have a process group of their own, within the adapter's session.
func killFamily(adapter *os.Process, programPID int) {
	if programPID > 0 {
		// Any other session means that the pid has passed to a stranger.
		session, err := unix.Getsid(programPID)
		if err != nil || session == adapter.Pid {
			_ = unix.Kill(-programPID, unix.SIGKILL) // a group's id is not reused while it has members
		}
		if err == nil && session == adapter.Pid {
			_ = unix.Kill(programPID, unix.SIGKILL)
		}
	}
	_ = adapter.Kill()
}
