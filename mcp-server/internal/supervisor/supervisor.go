// Package supervisor runs a command, and holds the first of its processes that runs a given program until a debugger attaches.
//
// The work is done by a second process of our own binary. It is an ancestor of all that the command starts,
// which lets it trace them without privileges, and it kills them all when its input closes.
package supervisor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children"
)

// A Job is what the supervisor is told.
type Job struct {
	Command []string
	Dir     string
	Env     []string
	// Stdin and Output are paths.
	Stdin, Output string
	// Program is the file to look out for. It need not exist yet.
	Program string
	// Debugger is the pid of an ancestor of the debug server that will attach.
	Debugger int
}

// Held is a process that waits for a debugger, before its program's first instruction.
type Held struct {
	PID int
	// Program is the path of its file, with no symbolic link in it.
	Program string
	Args    []string
	Dir     string
	// WaitsAt is the address of the system call that it is in.
	WaitsAt uint64
	// Registers holds the values that the debugger must put back, by name.
	Registers map[string]uint64
}

// A message is one thing that the supervisor reports.
type message struct {
	Held *Held `json:",omitempty"`
	// Ending says how the command ended, such as "exited with code 2".
	Ending  string `json:",omitempty"`
	Failure string `json:",omitempty"`
}

// A Supervisor is the sidecar's end of one.
type Supervisor struct {
	process *exec.Cmd
	input   io.Closer
	// found gets what AwaitProgram waits for.
	found chan message
	// ending is set before ended is closed.
	ending      string
	ended, gone chan struct{}
}

// ErrNotRun means that the command ended, and none of its processes had run the program.
var ErrNotRun = errors.New("the program was not run")

// Start runs the job. self is a command that calls Run.
func Start(self []string, job Job) (*Supervisor, error) {
	s := &Supervisor{process: exec.Command(self[0], self[1:]...), found: make(chan message, 1), ended: make(chan struct{}), gone: make(chan struct{})}
	s.process.SysProcAttr = ownSession()
	input, err := s.process.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := s.process.StdoutPipe()
	if err == nil {
		err = s.process.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run %s again, to watch the command: %w; restart the MCP server", self[0], err)
	}
	s.input = input
	go s.listen(output)
	_ = json.NewEncoder(input).Encode(job) // if it has died, listen says so
	return s, nil
}

func (s *Supervisor) listen(output io.Reader) {
	defer close(s.gone)
	for decoder := json.NewDecoder(output); ; {
		var m message
		if decoder.Decode(&m) != nil {
			break
		}
		if m.Ending == "" {
			s.found <- m
		} else {
			s.ending = m.Ending
			close(s.ended)
		}
	}
	if _ = s.process.Wait(); s.ending == "" {
		s.ending = "was lost, as the process that watched it ended with " + s.process.ProcessState.String()
		close(s.ended)
	}
}

// backgroundLimit is how long the processes that a command leaves behind get to run the program. A build server never will.
const backgroundLimit = 3 * time.Second

// AwaitProgram returns the first process that runs the program.
func (s *Supervisor) AwaitProgram(ctx context.Context) (Held, error) {
	var givenUp <-chan time.Time
	for ended := s.ended; ; {
		select {
		case m := <-s.found:
			if m.Held == nil {
				return Held{}, errors.New(m.Failure)
			}
			return *m.Held, nil
		case <-ctx.Done():
			return Held{}, context.Cause(ctx)
		case <-ended:
			ended, givenUp = nil, time.After(backgroundLimit)
		case <-givenUp:
			return Held{}, ErrNotRun
		case <-s.gone:
			if len(s.found) == 0 {
				return Held{}, ErrNotRun
			}
		}
	}
}

// Ending says how the command ended, or is empty while it runs.
func (s *Supervisor) Ending() string {
	select {
	case <-s.ended:
		return s.ending
	default:
		return ""
	}
}

// Ended is closed once the command has ended.
func (s *Supervisor) Ended() <-chan struct{} { return s.ended }

// Gone is closed once all that the command started has ended too.
func (s *Supervisor) Gone() <-chan struct{} { return s.gone }

// Processes lists those of the command that live, parents first.
func (s *Supervisor) Processes() []children.Process {
	select {
	case <-s.gone:
		return nil // its pid may be a stranger's by now
	default:
		return children.Below(s.process.Process.Pid)
	}
}

// Cancel kills all but the process that is being debugged, so that a script does not go on when that ends.
func (s *Supervisor) Cancel() {
	for _, p := range s.Processes() {
		if !isDebugged(p.PID, s.process.Process.Pid) {
			kill(p.PID)
		}
	}
}

// closeLimit is for a process that cannot die yet, as a frozen debugger holds it.
const closeLimit = 3 * time.Second

// Close kills all that is left.
func (s *Supervisor) Close() {
	_ = s.input.Close()
	defer time.AfterFunc(closeLimit, func() { _ = s.process.Process.Kill() }).Stop()
	<-s.gone
}
