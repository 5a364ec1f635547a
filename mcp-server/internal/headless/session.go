package headless

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

// Route names this backend in replies.
const Route = "headless"

// greetingLimit is how long an adapter may take to answer its first request.
const greetingLimit = 30 * time.Second

// backend runs one program under one adapter. The goroutine in live owns the
// processes from start to end; the client's reader feeds the status.
type backend struct {
	session *debugger.Session
	profile *adapter.Profile
	client  *client
	screen  *launch.Screen
	// stopAtMain is set when the first stop may be the one at main.
	stopAtMain bool

	// life ends when the session is to end, for whatever reason.
	life        context.Context
	finish      context.CancelFunc
	initialized chan struct{}
	cleaned     chan struct{}
	// endFailure is set before cleaned is closed.
	endFailure error
	// exiting is the reader's own. It is set while an exit is looked into, which then ends life.
	exiting bool

	// syncing is held while the adapter is told of a change to the breakpoints.
	syncing chan struct{}

	mu          sync.Mutex
	status      debugger.Status
	pausing     bool
	programPID  int
	breakpoints breakpointTable
	// buildErrors and badConditions are the adapter's words for the next failure, and the next stop.
	buildErrors   string
	badConditions []string
}

// Start returns a session at once, and launches the program in the background.
func Start(engine *debugger.Engine, info debugger.Info, installed adapter.Installed, plan adapter.Launch, breakpoints []debugger.BreakpointSpec) (*debugger.Session, error) {
	b := &backend{
		profile:     installed.Profile,
		client:      newClient(),
		initialized: make(chan struct{}),
		cleaned:     make(chan struct{}),
		syncing:     make(chan struct{}, 1),
		status:      debugger.Status{State: debugger.Starting},
		breakpoints: breakpointTable{engine: engine},
	}
	b.breakpoints.put(breakpoints)
	if plan.Stdout != "" {
		b.status.OutputElsewhere = "Its launch.json entry sends the program's standard output to " + plan.Stdout + "."
	}
	info.Route, info.Profile = Route, installed.Profile
	b.session = engine.NewSession(info, b)

	var err error
	if b.screen, err = launch.OpenScreen(b.session.Print); err != nil {
		return nil, err
	}
	plan.Output = b.screen.Path()
	b.stopAtMain = plan.StopAtMain && info.Origin == debugger.Launched
	if installed.Invoke != nil {
		plan.Scratch, err = os.MkdirTemp("", "debugger-mcp-")
	}
	var config map[string]any
	if err == nil {
		config, err = b.profile.Configuration(plan)
	}
	var child *process
	if err == nil {
		child, err = startProcess(installed, plan)
	}
	if err != nil {
		_ = os.RemoveAll(plan.Scratch)
		b.screen.Close()
		return nil, err
	}
	b.life, b.finish = context.WithCancel(context.Background())
	go func() {
		from, to := child.streams()
		b.client.run(from, to, b.handleEvent)
	}()
	go b.live(child, plan, config)
	return b.session, nil
}

func (b *backend) live(child *process, plan adapter.Launch, config map[string]any) {
	defer close(b.cleaned)
	defer os.RemoveAll(plan.Scratch)
	defer b.screen.Close()
	defer b.finish()

	err := b.launch(plan, config)
	if err == nil {
		select {
		case <-b.life.Done():
		case <-b.client.closed:
			err = errAdapterGone
		}
	}
	if b.life.Err() != nil {
		err = nil
	}
	b.mu.Lock()
	b.breakpoints.live = false
	b.mu.Unlock()

	grace := exitGrace
	if !errors.Is(err, errAdapterGone) {
		if !b.disconnect() {
			grace = 0
		}
	}
	b.mu.Lock()
	pid := b.programPID
	if b.session.Origin != debugger.Launched {
		pid = 0 // not ours to end
	}
	b.mu.Unlock()
	child.end(pid, grace)
	<-b.client.closed

	b.update(func(status *debugger.Status) {
		switch {
		case err == nil:
		case errors.Is(err, errAdapterGone) && status.State != debugger.Starting:
			status.Lost = b.epitaph(child)
		case errors.Is(err, errAdapterGone):
			status.Failure = b.epitaph(child) + "; check that " + child.cmd.Path + " is a working debug adapter"
		case b.buildErrors != "":
			status.Failure, status.Remedy = "the build failed:\n"+b.buildErrors, "Correct the errors, then call restart_debugging"
		default:
			status.Failure = adapter.TrimError(err.Error())
		}
		status.State = debugger.Exited
	})
}

// detachLimit is generous, since a process that keeps our breakpoints dies at the next one.
const detachLimit = 8 * time.Second

// disconnect ends a launched program or detaches from another, and reports whether the adapter answered.
func (b *backend) disconnect() bool {
	limit, launched := detachLimit, b.session.Origin == debugger.Launched
	if launched {
		limit = exitGrace
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	err := b.client.send("disconnect", map[string]any{"terminateDebuggee": launched}, nil).wait(ctx, nil)
	if err != nil && b.session.Origin == debugger.Attached && b.session.Status().State != debugger.Exited {
		b.endFailure = errors.New("the debugger did not confirm the detach and was ended; the process may still be stopped, " +
			"or hold breakpoints that will kill it. Check on it, and restart it if you can")
	}
	return ctx.Err() == nil
}

// epitaph says why the adapter is gone.
func (b *backend) epitaph(child *process) string {
	cause := b.client.failure
	if !errors.Is(cause, io.EOF) && !errors.Is(cause, io.ErrUnexpectedEOF) && !errors.Is(cause, os.ErrDeadlineExceeded) && !errors.Is(cause, net.ErrClosed) {
		return fmt.Sprintf("the debug adapter had to be ended: %v", cause)
	}
	return strings.TrimSuffix(fmt.Sprintf("the debug adapter exited, %s: %s", child.cmd.ProcessState, child.stderr.String()), ": ")
}

// launch makes the one handshake that all adapters accept.
func (b *backend) launch(plan adapter.Launch, config map[string]any) error {
	greeting, cancel := context.WithTimeoutCause(b.life, greetingLimit, errors.New("the debug adapter did not answer in 30 s"))
	defer cancel()
	err := b.client.send("initialize", map[string]any{
		"clientID": "debugger-mcp", "adapterID": b.profile.Name, "pathFormat": "path", "linesStartAt1": true, "columnsStartAt1": true,
		"supportsVariableType": true, "supportsVariablePaging": true, "supportsMemoryReferences": true,
	}, nil).wait(greeting, nil)
	if err != nil {
		return err
	}

	if b.profile.BreakpointsFirst {
		if err := b.configure(plan); err != nil {
			return err
		}
	}
	// The answer to launch may come before initialized, if it fails, or only after configurationDone.
	launched := make(chan error, 1)
	request := b.client.send(fmt.Sprint(config["request"]), config, nil)
	go func() { launched <- request.wait(b.life, nil) }()
	for ready := false; !ready; {
		select {
		case <-b.initialized:
			ready = true
		case err := <-launched:
			if err != nil {
				return err
			}
			launched = nil
		case <-b.client.closed:
			return errAdapterGone
		case <-b.life.Done():
			return nil
		}
	}
	if !b.profile.BreakpointsFirst {
		if err := b.configure(plan); err != nil {
			return err
		}
	}
	err = b.client.send("configurationDone", map[string]any{}, nil).wait(b.life, nil)
	if launched != nil {
		if launchErr := <-launched; launchErr != nil {
			return launchErr
		}
	}
	if err == nil {
		b.update(func(status *debugger.Status) {
			if status.State == debugger.Starting {
				status.State = debugger.Running
			}
		})
	}
	return err
}

// configure gives the adapter all that must be in place before the program runs.
func (b *backend) configure(plan adapter.Launch) error {
	err := b.change(b.life, (*breakpointTable).goLive)
	if err == nil && b.stopAtMain && b.profile.Main != "" {
		err = b.breakAtMain(b.life)
	}
	if err != nil || b.profile.Prepare == nil {
		return err
	}
	for _, request := range b.profile.Prepare(plan) {
		if err := b.client.send(request.Command, request.Arguments, nil).wait(b.life, nil); err != nil {
			return err
		}
	}
	return nil
}

// update changes the status and publishes it, in one step, so that the engine sees changes in order.
func (b *backend) update(change func(*debugger.Status)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.status.State != debugger.Exited {
		change(&b.status)
		b.session.Update(b.status)
	}
}

func (b *backend) FlushOutput() { b.screen.Flush() }

// AtDisconnect has nothing to do: a headless session ends with its sidecar.
func (b *backend) AtDisconnect(string) {}

func (b *backend) End(ctx context.Context) error {
	b.finish()
	select {
	case <-b.cleaned:
		return b.endFailure
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
