//go:build unix

package harness

import (
	"os"
	"syscall"
)

// SIGSTOP is for Kill.
const SIGSTOP = syscall.SIGSTOP

// errLocked is how LockFile says that it would have to wait.
const errLocked = syscall.EWOULDBLOCK

// Kill sends a signal to a process, or to a group for a negative pid.
func Kill(pid int, signal syscall.Signal) error { return syscall.Kill(pid, signal) }

// Mkfifo makes a named pipe.
func Mkfifo(path string) error { return syscall.Mkfifo(path, 0o600) }

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// LockFile takes a lock that lasts until the file is closed.
func LockFile(file *os.File, wait bool) error {
	if wait {
		return syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	}
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}
