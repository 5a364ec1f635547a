package headless

import (
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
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
	stdin  *os.File
	stdout *os.File
	stderr stderrTail
	// lent takes the place of stdin and stdout, in an adapter whose program inherits its streams.
	lent *outputPipe
	// killDescendants is set once the adapter is to launch a program.
	killDescendants func()
	exited          chan struct{}
	// listener is nil for an adapter that speaks on stdio.
	listener net.Listener
	// hangUp is closed to end the connection that the listener took.
	hangUp chan struct{}
}

func startProcess(installed adapter.Installed, plan adapter.Launch) (*process, error) {
	p := &process{exited: make(chan struct{}), hangUp: make(chan struct{})}
	invocation, err := p.listen(installed, plan)
	if err != nil {
		return nil, err
	}
	p.cmd = exec.Command(invocation.Command[0], invocation.Command[1:]...)
	if p.cmd.Dir = plan.Dir; installed.Scripted {
		p.cmd.Dir = filepath.Dir(installed.Path) // LLDB's Python imports from its folder; the script enters the program's later
	}
	p.cmd.Env = append(installed.Environment(p.cmd.Environ()), invocation.Env...)
	if err := p.start(installed.LendsStreams()); err != nil {
		p.stopListening()
		p.closePipes()
		return nil, fmt.Errorf("cannot run the debug adapter: %w; check its installation, or DEBUGGERMCP_ADAPTER", err)
	}
	return p, nil
}

// listen returns how to run the adapter, and opens the socket to which that has it connect, if any.
func (p *process) listen(installed adapter.Installed, plan adapter.Launch) (invocation adapter.Invocation, err error) {
	switch {
	case installed.LendsStreams():
		token := rand.Text()
		listener, err := listenOnLoopback(adapter.TokenLine(token))
		if err != nil {
			return invocation, fmt.Errorf("cannot listen for the debug adapter: %w; allow this program to use 127.0.0.1", err)
		}
		p.listener = listener
		return installed.Connecting(listener.port(), token), nil
	case installed.Invoke == nil:
		return adapter.Invocation{Command: []string{installed.Path}}, nil
	}
	if invocation, err = installed.Invoke(installed.Path, plan); err != nil || invocation.Socket == "" {
		return invocation, err
	}
	if p.listener, err = net.Listen("unix", invocation.Socket); err != nil {
		return invocation, fmt.Errorf("cannot listen for the debug adapter: %w; set TMPDIR to a folder with a short path", err)
	}
	return invocation, nil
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
	if p.lent == nil {
		go io.Copy(io.Discard, p.stdout) //nolint:errcheck // read only so that it never fills
	}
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

func (p *process) start(lendsStreams bool) (err error) {
	if lendsStreams {
		if p.lent, err = openOutputPipe(&p.stderr); err != nil {
			return err
		}
		p.cmd.Stdout, p.cmd.Stderr = p.lent.theirs, p.lent.theirs
	} else {
		// Our own pipes, since Wait would close cmd's while messages are still in them.
		var input, output *os.File
		if input, p.stdin, err = os.Pipe(); err != nil {
			return err
		}
		defer input.Close()
		if p.stdout, output, err = os.Pipe(); err != nil {
			return err
		}
		defer output.Close()
		p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = input, output, &p.stderr
	}
	p.cmd.SysProcAttr = ownSession()
	p.cmd.WaitDelay = 100 * time.Millisecond // its children may hold stderr open
	if err := p.cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState says how it ended
		// Its children may hold stdout open too. What it wrote is read long before this. Windows' pipes have no deadlines.
		time.AfterFunc(200*time.Millisecond, func() { _ = p.stdout.Close() })
		p.stopListening()
		close(p.exited)
	}()
	return nil
}

// willLaunch has what the adapter starts from now on end with it.
func (p *process) willLaunch() {
	var err error
	if p.killDescendants, err = ownDescendants(p.cmd.Process); err != nil {
		slog.Warn("the program's children may outlive its session", "error", err)
	}
}

func (p *process) closePipes() {
	_, _ = p.stdin.Close(), p.stdout.Close() // a nil file only returns an error
	if p.lent != nil {
		p.lent.Close()
	}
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
	if p.killDescendants != nil {
		p.killDescendants()
	}
	<-p.exited
	p.closePipes()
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
