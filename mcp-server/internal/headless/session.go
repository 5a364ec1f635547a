package headless

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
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

	// life ends when the session is to end, for whatever reason.
	life    context.Context
	finish  context.CancelFunc
	cleaned chan struct{}
	// endFailure is set before cleaned is closed.
	endFailure error
	// exiting is the reader's own. It is set while an exit is looked into, which then ends life.
	exiting bool
	// toldKiller is the reader's too. It is nil until the adapter says which signal ended the program, or that none did.
	toldKiller *string

	// onUpdate is called with each new status.
	onUpdate func(debugger.Status)

	// sending is held while the adapter is told of a change to the breakpoints.
	sending debugger.Lock

	mu         sync.Mutex
	status     debugger.Status
	programPID int
	// entries are the breakpoints as the adapter has them, or will once the stale lists are sent.
	entries          []*entry
	stale            map[string]bool
	takesBreakpoints bool
	// buildErrors and badConditions are the adapter's words for the next failure, and the next stop.
	buildErrors   string
	badConditions []string
}

// newBackend makes a session that has no adapter yet, and returns the arguments that would launch it.
func (l *Launcher) newBackend(job Job) (b *backend, config map[string]any, err error) {
	b = &backend{
		profile: job.Adapter.Profile,
		plan:    job.Plan,
		cleaned: make(chan struct{}),
		sending: debugger.NewLock(),
		status:  debugger.Status{State: debugger.Starting},
		stale:   map[string]bool{},
	}
	if file := b.plan.OutputFile(); file != "" && job.Info.Isolated {
		b.status.OutputElsewhere = "The first run sent its standard output to a file. This run's is discarded, to leave that file as it is."
	} else if file != "" {
		b.status.OutputElsewhere = "Its launch.json entry sends the program's standard output to " + file + "."
	}
	job.Info.Route, job.Info.Profile = Route, b.profile
	job.Info.StopsAtMain = job.Plan.StopAtMain && (job.Info.Origin == debugger.Launched || job.Info.Remote != "")
	b.session = l.engine.NewSession(job.Info, b)

	if b.screen, err = l.openScreen(b.session.PrintTerminal); err != nil {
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
	if job.Info.StopsAtMain && b.profile.Main != "" {
		main := breakpoints.Spec{Target: breakpoints.Target{Function: b.profile.Main}, Owner: breakpoints.Engine, Lifetime: breakpoints.UntilNextStop}
		l.engine.Breakpoints.Put(b.session.Scope, main)
	}
	for _, spec := range job.Breakpoints {
		l.engine.Breakpoints.Put(b.session.Scope, spec)
	}
	b.edit(b.session.Wanted())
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
	err := guard.Run(func() error { return b.launch(config) })
	if err == nil {
		if b.session.Origin == debugger.Attached && b.session.Remote == "" {
			b.session.WatchProcess(b.plan.PID)
		}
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
	b.takesBreakpoints = false
	b.mu.Unlock()
	b.shutDown(err)
}

// shutDown ends the adapter, and then the session. err is nil unless that is the cause.
func (b *backend) shutDown(err error) {
	grace := exitGrace
	if b.session.HasLostStub() || (!errors.Is(err, errAdapterGone) && !b.disconnect()) {
		grace = 0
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
			status.Lost = b.whyGone()
		case errors.Is(err, errAdapterGone):
			status.Failure = b.whyGone() + "; check that " + b.process.cmd.Path + " is a working debug adapter"
		case errors.Is(err, errNoGreeting):
			status.Failure, status.Remedy = err.Error(), "Call restart_debugging, and if that fails too, check that "+b.process.cmd.Path+" is a working debug adapter"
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
	limit, launched, isLost := detachLimit, b.session.Origin == debugger.Launched, b.session.HasLostProgram()
	isAtRisk := b.session.Origin == debugger.Attached && !isLost
	if launched || isLost {
		limit = exitGrace
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	err := b.client.send("disconnect", map[string]any{"terminateDebuggee": launched}, nil).wait(ctx, nil)
	if err != nil && isAtRisk && b.session.Status().State != debugger.Exited {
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
		b.onUpdate(b.status)
	}
}

func (b *backend) FlushOutput() { b.screen.Flush() }

func (b *backend) End(ctx context.Context) error {
	b.finish()
	select {
	case <-b.cleaned:
		return b.endFailure
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
