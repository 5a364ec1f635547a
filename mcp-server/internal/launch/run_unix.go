//go:build unix

package launch

import (
	"os/exec"
	"syscall"
)

// killChildrenToo makes a cancelled build take its compilers with it.
func killChildrenToo(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
