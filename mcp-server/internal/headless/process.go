package headless

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// exitGrace is how long an adapter gets for each stage of its own clean-up.
const exitGrace = 2 * time.Second

// process is a running adapter. Its streams are pipes of ours, so neither it nor
// the program can touch the MCP stream.
type process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *os.File
	stderr stderrTail
	exited chan struct{}
	// listener is nil for an adapter that speaks on stdio.
	listener net.Listener
	// hangUp is closed to end the connection that the listener took.
	hangUp chan struct{}
}

func startProcess(installed adapter.Installed, plan adapter.Launch) (p *process, err error) {
	invocation := adapter.Invocation{Command: []string{installed.Path}}
	if installed.Invoke != nil {
		if invocation, err = installed.Invoke(installed.Path, plan); err != nil {
			return nil, err
		}
	}
	p = &process{cmd: exec.Command(invocation.Command[0], invocation.Command[1:]...), exited: make(chan struct{}), hangUp: make(chan struct{})}
	if p.cmd.Dir = plan.Dir; installed.Scripted {
		p.cmd.Dir = filepath.Dir(installed.Path) // LLDB's Python imports from its folder; the script enters the program's later
	}
	p.cmd.Env = append(installed.Environment(p.cmd.Environ()), invocation.Env...)
	if invocation.Socket != "" {
		if p.listener, err = net.Listen("unix", invocation.Socket); err != nil {
			return nil, fmt.Errorf("cannot listen for the debug adapter: %w; set TMPDIR to a folder with a short path", err)
		}
	}
	if err := p.start(); err != nil {
		p.stopListening()
		return nil, err
	}
	return p, nil
}

func (p *process) stopListening() {
	if p.listener != nil {
		_ = p.listener.Close()
	}
}

// streams returns the adapter's two directions, once it has connected if it must.
func (p *process) streams() (io.Reader, io.Writer) {
	if p.listener == nil {
		return p.stdout, p.stdin
	}
	go io.Copy(io.Discard, p.stdout) //nolint:errcheck // read only so that it never fills
	connection, err := p.listener.Accept()
	if p.stopListening(); err != nil {
		return strings.NewReader(""), io.Discard // it exited first
	}
	go func() {
		<-p.hangUp
		_ = connection.Close()
	}()
	return connection, connection
}

func (p *process) start() error {
	// Our own pipe, since Wait would close cmd's while messages are still in it.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirs.Close()
	p.stdout, p.cmd.Stdout, p.cmd.Stderr = stdout, theirs, &p.stderr
	p.cmd.SysProcAttr = ownSession()
	p.cmd.WaitDelay = 100 * time.Millisecond // its children may hold stderr open
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		_ = stdout.Close()
		return fmt.Errorf("cannot run the debug adapter: %w; check its installation, or DEBUGGERMCP_ADAPTER", err)
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState says how it ended
		// Its children may hold stdout open too. What it wrote is read long before this.
		_ = stdout.SetReadDeadline(time.Now().Add(200 * time.Millisecond))
		p.stopListening()
		close(p.exited)
	}()
	return nil
}

// end closes the adapter's input, which has it clean up, and then kills what is
// left. programPID is 0 if no program started.
func (p *process) end(programPID int, grace time.Duration) {
	_ = p.stdin.Close()
	close(p.hangUp)
	select {
	case <-p.exited:
	case <-time.After(grace):
	}
	killProgram(p.cmd.Process, programPID)
	_ = p.cmd.Process.Kill()
	<-p.exited
	_ = p.stdout.Close()
}

// stderrTail keeps the end of the adapter's stderr, to explain its death.
type stderrTail struct {
	mu   sync.Mutex
	text []byte
}

const stderrTailBytes = 400

func (w *stderrTail) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = append(w.text, data...)
	w.text = append(w.text[:0], w.text[max(0, len(w.text)-stderrTailBytes):]...)
	return len(data), nil
}

func (w *stderrTail) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Join(strings.Fields(string(w.text)), " ")
}
