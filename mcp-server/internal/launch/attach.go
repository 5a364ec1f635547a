package launch

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children"
)

// resolveProcess checks a process that is to be attached to, as far as the system tells.
func resolveProcess(request Request, workspace string) (adapter.Launch, error) {
	plan := adapter.Launch{PID: request.PID, Dir: workspace, Program: fmt.Sprint("process ", request.PID), BreakOnThrow: request.BreakOnThrow}
	if request.PID == os.Getpid() || request.PID == os.Getppid() {
		return plan, fmt.Errorf("process %d is this debugger or its client, and stopping it would end the conversation; check the pid", request.PID)
	}
	if runtime.GOOS != "linux" {
		return plan, nil
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", request.PID))
	if err != nil || strings.Contains(string(status), "State:\tZ") {
		return plan, fmt.Errorf("there is no process %d; check the pid, which may have exited", request.PID)
	}
	link := fmt.Sprintf("/proc/%d/exe", request.PID)
	if program, err := os.Readlink(link); err == nil {
		plan.Program = program
		if !exists(program) { // it was rebuilt or removed, and only the link still reads what runs
			plan.Program = link
		}
	}
	return plan, nil
}

// formerPath returns where a program was, for one that only its process's link still reads.
func formerPath(program string) string {
	if target, err := os.Readlink(program); err == nil && strings.HasPrefix(program, "/proc/") {
		return strings.TrimSuffix(target, " (deleted)")
	}
	return program
}

// AttachRemedy says what keeps this system from letting a debugger attach to a process.
func AttachRemedy(pid int) string {
	if runtime.GOOS != "linux" {
		return "Check that the process is yours, and that the system allows debugging it"
	}
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope") // absent without Yama
	return attachRemedy(string(status), strings.TrimSpace(string(scope)), os.Getuid())
}

func attachRemedy(status, ptraceScope string, uid int) string {
	switch tracer := children.TracerIn(status); {
	case tracer != 0:
		return fmt.Sprintf("Process %d is debugging it already, and only one can; detach that first", tracer)
	case ptraceScope == "3":
		return "kernel.yama.ptrace_scope is 3, which forbids attaching until a reboot; launch the program with start_debugging instead"
	case uid != 0 && !strings.Contains(status, fmt.Sprintf("\nUid:\t%d\t", uid)):
		return "The process is another user's; run debugger-mcp as that user"
	case uid != 0 && ptraceScope != "" && ptraceScope != "0":
		return "kernel.yama.ptrace_scope is " + ptraceScope + "; ask the person to run `sudo sysctl kernel.yama.ptrace_scope=0`, or launch the program with start_debugging"
	default:
		return "In a container, attaching needs `--cap-add=SYS_PTRACE`; or launch the program with start_debugging"
	}
}
