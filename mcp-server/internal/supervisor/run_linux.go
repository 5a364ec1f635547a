//go:build amd64 || arm64

package supervisor

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children"
)

// Run is the supervisor's process. It returns once the command and all that it started have ended.
func Run(input io.Reader, output io.Writer) {
	var job Job
	if json.NewDecoder(input).Decode(&job) != nil {
		return
	}
	// Neither a sidecar that has gone nor a stray signal may end us before the clean-up.
	// With a handler here, the command starts with the default action, even for one that our client ignored.
	signal.Notify(make(chan os.Signal, 1), unix.SIGPIPE, unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU)
	runtime.LockOSThread() // a tracer is a thread
	t := &tracer{job: job, report: func(m message) { _ = json.NewEncoder(output).Encode(m) }}
	var err error
	if t.command, err = spawn(job); err != nil {
		t.report(message{Failure: err.Error()})
		return
	}
	go func() {
		_, _ = io.Copy(io.Discard, input)
		for ; ; time.Sleep(10 * time.Millisecond) { // one may fork as it is killed
			for _, p := range children.Below(os.Getpid()) {
				kill(p.PID)
			}
		}
	}()
	t.run()
}

// noRandomAddresses is the kernel's ADDR_NO_RANDOMIZE.
const noRandomAddresses = 0x40000

// spawn starts the command, which stops as soon as it is loaded.
func spawn(job Job) (pid int, err error) {
	stdin, err := os.OpenFile(job.Stdin, os.O_RDONLY|unix.O_NOCTTY, 0)
	if err != nil {
		return 0, err
	}
	defer stdin.Close()
	output, err := os.OpenFile(job.Output, os.O_WRONLY|unix.O_NOCTTY, 0)
	if err != nil {
		return 0, err
	}
	defer output.Close()
	// Orphans come to us, and so stay within reach.
	if err := errors.Join(os.Chdir(job.Dir), unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)); err != nil {
		return 0, err
	}
	// As in any launch, addresses repeat from run to run, unless a container forbids that.
	current, _, _ := unix.RawSyscall(unix.SYS_PERSONALITY, 0xffffffff, 0, 0)
	_, _, _ = unix.RawSyscall(unix.SYS_PERSONALITY, current|noRandomAddresses, 0, 0)

	path, err := lookPath(job)
	if err == nil {
		pid, err = syscall.ForkExec(path, job.Command, &syscall.ProcAttr{
			Env: job.Env, Files: []uintptr{stdin.Fd(), output.Fd(), output.Fd()}, Sys: &syscall.SysProcAttr{Ptrace: true, Setpgid: true},
		})
	}
	if err != nil {
		return 0, fmt.Errorf("cannot run %.200q: %s", job.Command[0], whyNotRun(job, path, err))
	}
	return pid, nil
}

// lookPath finds the command by the PATH that it will have.
func lookPath(job Job) (string, error) {
	for _, entry := range job.Env {
		if folders, found := strings.CutPrefix(entry, "PATH="); found {
			_ = os.Setenv("PATH", folders) // it fails only for a NUL
		}
	}
	path, err := exec.LookPath(job.Command[0])
	if errors.Is(err, exec.ErrDot) {
		err = nil // a shell would run it
	}
	return path, err
}

// whyNotRun takes an empty path for a command that was not found.
func whyNotRun(job Job, path string, err error) string {
	missing := errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist)
	switch {
	case missing && path != "":
		return "the interpreter on its #! line does not exist; a line that ends in CRLF has that effect too"
	case missing && len(job.Command) == 1 && strings.Contains(job.Command[0], " "):
		return `there is no such file; via takes each word apart, as in ["make", "test"], and no shell reads them`
	case errors.Is(err, exec.ErrNotFound):
		return "it is not on the PATH; give its path, such as ./run.sh, or a PATH in env"
	case missing:
		return "there is no such file (a relative path is taken against " + job.Dir + ")"
	case errors.Is(err, unix.ENOEXEC):
		return `it does not begin with #! (a BOM hides that), and is no executable for this machine; name its interpreter first, as in ["sh", "run.sh"]`
	case errors.Is(err, unix.EPERM):
		return "this system forbids tracing it; kernel.yama.ptrace_scope must be 0 or 1, and a container must allow ptrace"
	case errors.Is(err, fs.ErrPermission):
		return `it has no execute permission; add that, or name its interpreter first, as in ["sh", "run.sh"]`
	default:
		return err.Error()
	}
}
