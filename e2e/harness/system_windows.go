package harness

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// The tests that need signals, named pipes or the editor compile here, and fail if they are run.

// SIGSTOP is for Kill.
const SIGSTOP = syscall.Signal(0x13)

// errLocked is how LockFile says that it would have to wait.
const errLocked = windows.ERROR_LOCK_VIOLATION

// Kill fails.
func Kill(int, syscall.Signal) error { return errors.ErrUnsupported }

// Mkfifo fails.
func Mkfifo(string) error { return errors.ErrUnsupported }

func ownGroup() *syscall.SysProcAttr { return nil }

// LockFile takes a lock that lasts until the file is closed.
func LockFile(file *os.File, wait bool) error {
	flags := uint32(windows.LOCKFILE_EXCLUSIVE_LOCK)
	if !wait {
		flags |= windows.LOCKFILE_FAIL_IMMEDIATELY
	}
	return windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
}
