package headless

import (
	"os"
	"syscall"
)

func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killProgram relies on Windows, which ends a program when its debugger ends.
func killProgram(*os.Process, int) {}
