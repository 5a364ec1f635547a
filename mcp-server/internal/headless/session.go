package headless

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// Route names this backend in replies.
const Route = "headless"

// backend runs one program under one adapter. The goroutine in live owns the
// processes from start to end; the client's reader feeds the status.
type backend struct {
	*connection
	session *debugger.Session
	profile *adapter.Profile
	plan    adapter.Launch
	screen  Screen
	// stopAtMain is set when the first stop may be the one at main.
	stopAtMain bool

	// life ends when the session is to end, for whatever reason.
	life    context.Context
	finish  context.CancelFunc
	cleaned chan struct{}
	// endFailure is set before cleaned is closed.
	endFailure error
	// exiting is the reader's own. It is set while an exit is looked into, which then ends life.
	exiting bool

	// settled is called at each stop, and at the exit of a program that ran.
	settled func()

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

// newBackend makes a session that has no adapter yet, and returns the arguments that would launch it.
func (l *Launcher) newBackend(job Job) (b *backend, config map[string]any, err error) {
	b = &backend{
		profile:     job.Adapter.Profile,
		plan:        job.Plan,
		stopAtMain:  job.Plan.StopAtMain && job.Info.Origin == debugger.Launched,
		cleaned:     make(chan struct{}),
		syncing:     make(chan struct{}, 1),
		status:      debugger.Status{State: debugger.Starting},
		breakpoints: breakpointTable{engine: l.engine},
	}
	b.breakpoints.put(job.Breakpoints)
	if b.plan.Stdout != "" {
		b.status.OutputElsewhere = "Its launch.json entry sends the program's standard output to " + b.plan.Stdout + "."
	}
	job.Info.Route, job.Info.Profile = Route, b.profile
	b.session = l.engine.NewSession(job.Info, b)

	if b.screen, err = l.openScreen(b.session.Print); err != nil {
		return nil, nil, err
	}
	b.life, b.finish = context.WithCancel(context.Background())
	b.plan.Output = b.screen.Path()
	if job.Adapter.Invoke != nil {
		b.plan.Scratch, err = os.MkdirTemp("", adapter.TempPrefix)
	}
	if err == nil {
		config, err = b.profile.Configuration(b.plan)
	}
	if err != nil {
		b.free()
		return nil, nil, err
	}
	return b, config, nil
}

func (b *backend) free() {
	b.finish()
	b.screen.Close()
	_ = os.RemoveAll(b.plan.Scratch)
	close(b.cleaned)
}

// live starts the program, and returns once the session has ended and its processes are gone.
func (b *backend) live(config map[string]any) {
	defer b.free()
	err := debugger.Guard(func() error { return b.launch(config) })
	if err == nil {
		b.update(func(status *debugger.Status) {
			if status.State == debugger.Starting {
				status.State = debugger.Running
			}
		})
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
	b.shutDown(err)
}

// shutDown ends the adapter, and then the session. err is nil unless that is the cause.
func (b *backend) shutDown(err error) {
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
	b.close(pid, grace)

	b.update(func(status *debugger.Status) {
		switch {
		case err == nil:
		case errors.Is(err, errAdapterGone) && status.State != debugger.Starting:
			status.Lost = b.epitaph()
		case errors.Is(err, errAdapterGone):
			status.Failure = b.epitaph() + "; check that " + b.process.cmd.Path + " is a working debug adapter"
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

// update changes the status and publishes it, in one step, so that the engine sees changes in order.
func (b *backend) update(change func(*debugger.Status)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.status.State != debugger.Exited {
		change(&b.status)
		b.session.Update(b.status)
		if b.status.State == debugger.Stopped || b.status.ExitCode != nil {
			b.settled()
		}
	}
}

func (b *backend) FlushOutput() { b.screen.Flush() }

// AtDisconnect matters to an attached process, which would die of a watchpoint that outlasts the detach.
func (b *backend) AtDisconnect(command string) {
	if b.session.Origin == debugger.Attached {
		b.watchdog.tell(note{Adapter: b.process.cmd.Process.Pid, Parting: b.commandArguments(command)})
	}
}

func (b *backend) End(ctx context.Context) error {
	b.finish()
	select {
	case <-b.cleaned:
		return b.endFailure
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
