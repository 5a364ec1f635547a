package headless

import (
	"fmt"
	"io"
	"os"
	"os/exec"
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
	stderr lastWords
	exited chan struct{}
}

func startProcess(installed adapter.Installed, dir string) (*process, error) {
	p := &process{cmd: exec.Command(installed.Path), exited: make(chan struct{})}
	// Our own pipe, since Wait would close cmd's while messages are still in it.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	p.stdout, p.cmd.Stdout, p.cmd.Stderr = stdout, theirs, &p.stderr
	p.cmd.Dir, p.cmd.SysProcAttr = dir, ownSession()
	p.cmd.WaitDelay = 100 * time.Millisecond // its children may hold stderr open
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		_ = stdout.Close()
		return nil, fmt.Errorf("cannot run the debug adapter: %w; check its installation, or DEBUGGERMCP_ADAPTER", err)
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState says how it ended
		// Its children may hold stdout open too. What it wrote is read long before this.
		_ = stdout.SetReadDeadline(time.Now().Add(200 * time.Millisecond))
		close(p.exited)
	}()
	return p, nil
}

// end closes the adapter's input, which has it clean up, and then kills what is
// left. programPID is 0 if no program started.
func (p *process) end(programPID int, grace time.Duration) {
	_ = p.stdin.Close()
	select {
	case <-p.exited:
	case <-time.After(grace):
	}
	killFamily(p.cmd.Process, programPID)
	<-p.exited
	_ = p.stdout.Close()
}

// lastWords keeps the end of the adapter's stderr, to explain its death.
type lastWords struct {
	mu   sync.Mutex
	text []byte
}

const lastWordsBytes = 400

func (w *lastWords) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = append(w.text, data...)
	w.text = append(w.text[:0], w.text[max(0, len(w.text)-lastWordsBytes):]...)
	return len(data), nil
}

func (w *lastWords) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Join(strings.Fields(string(w.text)), " ")
}
