//go:build amd64 || arm64

package supervisor

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// A tracer follows the command's processes until one runs the program, and reaps them to the last.
type tracer struct {
	job     Job
	command int
	report  func(message)
	// done is set once the search is over. Each thread is then let go at its next stop, so that none is interrupted.
	done bool
}

const traceOptions = unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK | unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEEXEC |
	unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_EXITKILL

func ptrace(request, pid int, data uintptr) error {
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(request), uintptr(pid), 0, data, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

func (t *tracer) run() {
	if err := t.begin(); err != nil {
		t.fail(fmt.Errorf("cannot trace %.200q: %w", t.job.Command[0], err))
	}
	for {
		pid, status, err := t.wait(-1, 0)
		if err != nil {
			return // no process is left
		}
		if status.Stopped() {
			t.resume(pid, status)
		}
	}
}

func (t *tracer) fail(err error) {
	t.done = true
	t.report(message{Failure: err.Error()})
}

// wait also reports the command's end.
func (t *tracer) wait(which, options int) (pid int, status unix.WaitStatus, err error) {
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		pid, err = unix.Wait4(which, &status, unix.WALL|options, nil)
	}
	if err != nil || pid != t.command || status.Stopped() {
		return pid, status, err
	}
	if t.command = 0; status.Signaled() {
		t.report(message{Ending: "was killed by " + unix.SignalName(status.Signal())})
	} else {
		t.report(message{Ending: fmt.Sprint("exited with code ", status.ExitStatus())})
	}
	return pid, status, nil
}

// begin takes the command, which is stopped at its start.
func (t *tracer) begin() error {
	pid := t.command
	if _, _, err := t.wait(pid, 0); err != nil {
		return err
	}
	if t.runsProgram(pid) {
		if err := ptrace(unix.PTRACE_SETOPTIONS, pid, traceOptions); err != nil {
			return err
		}
		t.hold(pid)
		return nil
	}
	// Only a process that was seized can be stopped and continued as if it were not traced.
	if err := ptrace(unix.PTRACE_DETACH, pid, uintptr(unix.SIGSTOP)); err != nil {
		return err
	}
	if _, _, err := t.wait(pid, unix.WUNTRACED); err != nil {
		return err
	}
	if err := ptrace(unix.PTRACE_SEIZE, pid, traceOptions); err != nil {
		return err
	}
	return unix.Kill(pid, unix.SIGCONT)
}

func eventOf(status unix.WaitStatus) int { return int(status >> 16) }

// signalToDeliver is the one that a stop holds back, or 0.
func signalToDeliver(status unix.WaitStatus) uintptr {
	if eventOf(status) != 0 {
		return 0
	}
	return uintptr(status.StopSignal())
}

// resume lets a stopped thread go on. A request fails only if the thread has just been killed.
func (t *tracer) resume(pid int, status unix.WaitStatus) {
	switch event := eventOf(status); {
	case t.done:
		_ = ptrace(unix.PTRACE_DETACH, pid, signalToDeliver(status))
	case event == unix.PTRACE_EVENT_STOP && status.StopSignal() != unix.SIGTRAP:
		_ = ptrace(unix.PTRACE_LISTEN, pid, 0) // it stays stopped until its SIGCONT
	case event == unix.PTRACE_EVENT_EXEC && t.runsProgram(pid):
		if t.toSystemCallStop(pid) == nil { // the end of execve
			t.hold(pid)
		}
	default:
		_ = ptrace(unix.PTRACE_CONT, pid, signalToDeliver(status))
	}
}

// runsProgram compares files, so that any link or path to the program counts, and a rebuilt one too.
func (t *tracer) runsProgram(pid int) bool {
	running, _ := os.Stat(fmt.Sprintf("/proc/%d/exe", pid))
	wanted, _ := os.Stat(t.job.Program)
	return os.SameFile(running, wanted)
}

func (t *tracer) hold(pid int) {
	held, err := t.park(pid)
	if err != nil {
		t.fail(fmt.Errorf("process %d runs the program, but cannot be held for the debugger: %w", pid, err))
		return
	}
	t.done = true
	t.report(message{Held: &held})
}
