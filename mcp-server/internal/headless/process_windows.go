package headless

import (
	"os"
	"syscall"
)

func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killFamily relies on Windows, which ends a program when its debugger ends.
func killFamily(adapter *os.Process, _ int) { _ = adapter.Kill() }
