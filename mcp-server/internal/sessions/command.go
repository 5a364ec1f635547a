package sessions

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/supervisor"
)

// A command is one supervised run: of the words in via, or of a program whose child is followed.
// It begins behind a stand-in, and its terminals and processes may outlast the session.
type command struct {
	request Request
	// standIn gets the output, which the real session shares.
	standIn *debugger.Session

	mu sync.Mutex
	// running is nil until it has started.
	running *runningCommand
}

type runningCommand struct {
	*supervisor.Supervisor
	stdin  *launch.Stdin
	screen *launch.Screen
	// echo is nil when headless.
	echo *launch.Echo
	held supervisor.Held
	// close kills what is left, and frees the terminals.
	close func()
}

func (c *command) started() *runningCommand {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.running
}

// open makes the command's terminals.
func (c *command) open(stdinFile string, inEditor bool) (r *runningCommand, err error) {
	r = &runningCommand{}
	r.close = sync.OnceFunc(r.free)
	show := c.standIn.PrintTerminal
	if r.stdin, err = launch.OpenStdin(c.request.Stdin, stdinFile); err == nil && inEditor {
		r.echo, err = launch.OpenEcho()
		show = func(data []byte) {
			c.standIn.PrintTerminal(data)
			r.echo.Print(data)
		}
	}
	if err == nil {
		r.screen, err = launch.OpenScreen(show)
	}
	if err != nil {
		r.close()
		return nil, fmt.Errorf("cannot set up the command's input and output: %w; check the temporary folder", err)
	}
	return r, nil
}

func (r *runningCommand) free() {
	if r.Supervisor != nil {
		r.Close()
	}
	if r.screen != nil {
		r.screen.Close()
	}
	if r.echo != nil {
		r.echo.Close()
	}
	if r.stdin != nil {
		r.stdin.Close()
	}
}

// run starts the command, and returns the plan that attaches to its program. window is nil for a headless session.
func (c *command) run(ctx context.Context, self []string, plan adapter.Launch, window *editor.Window) (adapter.Launch, error) {
	r, err := c.open(plan.Stdin, window != nil)
	if err != nil {
		return plan, err
	}
	job := supervisor.Job{
		Command: c.request.Via, Dir: plan.Dir, Env: launch.Environment(plan), Stdin: r.stdin.Path, Output: r.screen.Path(), Program: plan.Program, Debugger: os.Getpid(),
	}
	if len(job.Command) == 0 {
		job.Command = append([]string{plan.Program}, plan.Args...)
	}
	echo := ""
	if window != nil {
		job.Debugger, echo = window.Address.PID, r.echo.Path // the extension host starts the adapter
	}
	if r.Supervisor, err = supervisor.Start(self, job); err != nil {
		r.close()
		return plan, err
	}
	c.mu.Lock()
	c.running = r
	c.mu.Unlock()

	if r.held, err = r.AwaitProgram(ctx); errors.Is(err, supervisor.ErrNotRun) {
		return plan, c.errNotRun(plan.Program, r.Ending())
	} else if err != nil {
		return plan, err
	}
	// LLDB goes by the process's own name for the file, once it has attached.
	plan.Program, plan.Dir, plan.Args, plan.Stdin = r.held.Program, r.held.Dir, r.held.Args, ""
	plan.Held = &adapter.Held{PID: r.held.PID, WaitsAt: r.held.WaitsAt, Registers: r.held.Registers, Terminal: r.screen.Path(), Echo: echo}
	return plan, nil
}

func (c *command) errNotRun(program, ending string) error {
	why := "A copy of that file does not count, nor does one that is run by valgrind, in a container or by a server that was running already"
	if _, err := os.Stat(program); err != nil {
		why = "That file does not exist"
	}
	return fmt.Errorf("%s %s without running %s. %s.", c.subject(), ending, program, why) //nolint:staticcheck,revive // sentences, with more to follow
}

func (c *command) Name() string {
	if len(c.request.Via) == 0 {
		return ""
	}
	return filepath.Base(c.request.Via[0])
}

func (c *command) subject() string {
	if c.Name() == "" {
		return "the first process"
	}
	return c.Name()
}

func (c *command) FlushOutput() {
	if r := c.started(); r != nil {
		r.screen.Flush()
	}
}

// Send is the stand-in's input, since a script may ask something before it runs the program.
func (c *command) Send(ctx context.Context, text string, end bool) error {
	switch r := c.started(); {
	case r == nil:
		return errBuilding
	case r.stdin.Keyboard == nil:
		return errors.New(r.stdin.Fixed)
	default:
		return r.stdin.Keyboard.Send(ctx, text, end)
	}
}

// describe says which run of the program this is, since a command may make several.
func (c *command) describe(info *debugger.Info) {
	r := c.started()
	info.Succeed(c.standIn)
	info.Remedy = launch.AttachRemedy(r.held.PID)
	if c.Name() == "" {
		return
	}
	arguments := "no arguments"
	if len(r.held.Args) > 0 {
		arguments = fmt.Sprintf("the arguments %.300s", fmt.Sprintf("%q", r.held.Args))
	}
	info.Notes = append(info.Notes, fmt.Sprintf("%s ran it with %s.", c.Name(), arguments))
}

// lingerLimit is how long the report of an exit waits for the command to end too.
const lingerLimit = 3 * time.Second

func (c *command) Account(ctx context.Context) (notes []string) {
	r := c.started()
	if r == nil {
		return nil
	}
	select {
	case <-r.Ended():
	case <-time.After(lingerLimit):
	case <-ctx.Done():
	}
	if ending := r.Ending(); ending != "" && c.Name() != "" {
		notes = append(notes, fmt.Sprintf("%s %s.", c.Name(), ending))
	} else if ending != "" {
		notes = append(notes, fmt.Sprintf("The first process, %d, %s.", r.held.PID, ending))
	}
	if left := r.Processes(); len(left) > 0 {
		notes = append(notes, fmt.Sprintf("Still running, not debugged: %s. get_output has what they print, and stop_debugging ends them.", children.Names(left)))
	}
	return notes
}

// isLive reports whether any of its processes may be left.
func (c *command) isLive() bool {
	r := c.started()
	if r == nil {
		return false
	}
	select {
	case <-r.Gone():
		return false
	default:
		return true
	}
}

func (c *command) close() {
	if r := c.started(); r != nil {
		r.close()
	}
}

// closeAfter lets the command finish if its program ends by itself, and ends it with the session otherwise.
func (c *command) closeAfter(life context.Context, session *debugger.Session) {
	defer c.close()
	r := c.started()
	select {
	case <-session.Ended():
	case <-life.Done():
		return
	}
	if session.Status().EndedByItself() {
		select {
		case <-r.Gone():
		case <-life.Done():
		}
	}
}

func (r *record) command() *command {
	c, _ := r.Runner.(*command)
	return c
}

// End also ends the session's command. That goes first, or a script would run its next line.
func (r *record) End(ctx context.Context) error {
	c := r.command()
	if running := c.started(); running != nil && !r.Building {
		r.FinishWatch()
		running.Cancel()
	}
	defer c.close()
	return r.Session.End(ctx)
}
