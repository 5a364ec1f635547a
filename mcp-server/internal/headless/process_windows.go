package headless

import (
	"fmt"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// ownSession keeps the client's Ctrl-C from the adapter, and the client's console from a program, which inherits the adapter's.
func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// killProgram relies on Windows, which ends a program when its debugger ends.
func killProgram(*os.Process, int) {}

// ownDescendants puts an adapter in a job, with all that it starts from now on. They end at the call of kill, or with the sidecar.
func ownDescendants(adapter *os.Process) (kill func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("creating a job: %w", err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	// A program that asks to start a child outside its job would otherwise be refused.
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		if gone := adapter.WithHandle(func(handle uintptr) { err = windows.AssignProcessToJobObject(job, windows.Handle(handle)) }); gone != nil {
			err = gone
		}
	}
	if err != nil {
		_ = windows.CloseHandle(job)
		return nil, fmt.Errorf("putting the adapter in a job: %w", err)
	}
	return func() { _ = windows.CloseHandle(job) }, nil
}
