package headless

import (
	"cmp"
	"slices"
	"sync"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// Job is one session to start.
type Job struct {
	Info    debugger.Info
	Adapter adapter.Installed
	Plan    adapter.Launch
	// Breakpoints join the wanted set for this process alone.
	Breakpoints []breakpoints.Spec
	// IsBrief puts off the next spare adapter until this session ends, for one that shares the processor with others.
	IsBrief bool
}

// Screen is the terminal that a program writes to.
type Screen interface {
	// Path is empty where there are no terminals.
	Path() string
	// Flush returns once all that was written has been shown.
	Flush()
	Close()
}

// Launcher starts a sidecar's headless sessions, and owns the processes that outlast one: the spare adapter and the watchdog.
type Launcher struct {
	engine     *debugger.Engine
	openScreen func(show func([]byte)) (Screen, error)
	watchdog   *watchdog
	spares     spares
}

// NewLauncher starts nothing yet. watchdogCommand is one that calls RunWatchdog, or nil for none.
func NewLauncher(engine *debugger.Engine, openScreen func(show func([]byte)) (Screen, error), watchdogCommand []string) *Launcher {
	if !adapter.HasTerminals() {
		openScreen = func(func([]byte)) (Screen, error) { return noScreen{}, nil }
	}
	guard := &watchdog{command: watchdogCommand}
	return &Launcher{engine: engine, openScreen: openScreen, watchdog: guard, spares: spares{watchdog: guard, idleLimit: spareIdleLimit}}
}

// Guard starts the watchdog, so that temporary files go even if the sidecar is killed.
func (l *Launcher) Guard() { l.watchdog.tell(note{}) }

// Close is called once every session has ended.
func (l *Launcher) Close() {
	l.spares.close()
	l.watchdog.dismiss()
}

// Start returns a session at once, and launches the program in the background.
func (l *Launcher) Start(job Job) (*debugger.Session, error) {
	var notes []string
	var lostOutput string
	job.Plan, notes, lostOutput = job.Adapter.KeepStreamsApart(job.Adapter.RestoreEnvironment(job.Plan))
	job.Info.Notes = slices.Concat(job.Info.Notes, notes)
	b, config, err := l.newBackend(job)
	if err != nil {
		return nil, err
	}
	b.status.OutputElsewhere = cmp.Or(lostOutput, b.status.OutputElsewhere)
	if b.connection = l.spares.takeAnswering(job.Adapter); b.connection == nil {
		b.connection, err = connect(job.Adapter, b.plan, l.watchdog)
	}
	if err != nil {
		b.free()
		return nil, err
	}
	if b.process.lent != nil {
		b.screen = b.process.lent
	}
	if job.Info.Origin == debugger.Launched {
		b.process.willLaunch()
	}
	if job.Info.Origin == debugger.Attached {
		l.watchdog.tell(note{Adapter: b.process.cmd.Process.Pid, Attached: true})
	}
	// Not sooner, since starting one takes the processor from this launch.
	replenish := sync.OnceFunc(func() { l.spares.replenish(job.Adapter) })
	b.onUpdate = func(status debugger.Status) {
		hasHalted := status.State == debugger.Stopped || status.ExitCode != nil
		if (hasHalted && !job.IsBrief) || (status.State == debugger.Exited && job.IsBrief) {
			replenish()
		}
	}
	b.owner.Store(b)
	idle := l.spares.busy()
	go func() {
		defer idle()
		b.live(config)
	}()
	return b.session, nil
}
