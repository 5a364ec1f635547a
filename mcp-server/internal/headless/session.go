package headless

import (
	"context"
	"errors"
	"fmt"
	"io"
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

	// life ends when the session is to end, for whatever reason.
	life        context.Context
	finish      context.CancelFunc
	initialized chan struct{}
	cleaned     chan struct{}
	// exiting is the reader's own. It is set while an exit is looked into, which then ends life.
	exiting bool

	// syncing is held while the adapter is told of a change to the breakpoints.
	syncing chan struct{}

	mu          sync.Mutex
	status      debugger.Status
	pausing     bool
	programPID  int
	breakpoints breakpointTable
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
	if info.Origin != debugger.Launched {
		b.status.OutputElsewhere = "We did not launch this program, so its own output goes where it always did."
	}
	info.Route, info.Profile = Route, installed.Profile
	b.session = engine.NewSession(info, b)

	var err error
	if b.screen, err = launch.OpenScreen(b.session.Print); err != nil {
		return nil, err
	}
	plan.Output = b.screen.Path()
	config, err := b.profile.Configuration(plan)
	var child *process
	if err == nil {
		child, err = startProcess(installed, plan.Dir)
	}
	if err != nil {
		b.screen.Close()
		return nil, err
	}
	b.life, b.finish = context.WithCancel(context.Background())
	go b.client.run(child.stdout, child.stdin, b.handleEvent)
	go b.live(child, config)
	return b.session, nil
}

func (b *backend) live(child *process, config map[string]any) {
	defer close(b.cleaned)
	defer b.screen.Close()
	defer b.finish()

	err := b.launch(config)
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
		ctx, cancel := context.WithTimeout(context.Background(), exitGrace)
		if b.client.send("disconnect", map[string]any{"terminateDebuggee": b.session.Origin == debugger.Launched}, nil).wait(ctx, nil); ctx.Err() != nil { //nolint:errcheck // it is killed next in any case
			grace = 0
		}
		cancel()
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
		default:
			status.Failure = adapter.TrimError(err.Error())
		}
		status.State = debugger.Exited
	})
}

// epitaph says why the adapter is gone.
func (b *backend) epitaph(child *process) string {
	cause := b.client.failure
	if !errors.Is(cause, io.EOF) && !errors.Is(cause, io.ErrUnexpectedEOF) && !errors.Is(cause, os.ErrDeadlineExceeded) {
		return fmt.Sprintf("the debug adapter had to be ended: %v", cause)
	}
	return strings.TrimSuffix(fmt.Sprintf("the debug adapter exited, %s: %s", child.cmd.ProcessState, child.stderr.String()), ": ")
}

// launch makes the one handshake that all adapters accept.
func (b *backend) launch(config map[string]any) error {
	greeting, cancel := context.WithTimeoutCause(b.life, greetingLimit, errors.New("the debug adapter did not answer in 30 s"))
	defer cancel()
	err := b.client.send("initialize", map[string]any{
		"clientID": "debugger-mcp", "adapterID": b.profile.Name, "pathFormat": "path", "linesStartAt1": true, "columnsStartAt1": true,
		"supportsVariableType": true, "supportsVariablePaging": true, "supportsMemoryReferences": true,
	}, nil).wait(greeting, nil)
	if err != nil {
		return err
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
	if err := b.change(b.life, (*breakpointTable).goLive); err != nil {
		return err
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
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
