package sessions

import (
	"context"
	"errors"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/headless"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

var errBuilding = errors.New("the program has not started yet, as its build or command is still running; call wait_for_stop")

// buildBackend is behind the stand-in that holds a session's id while its program is built.
type buildBackend struct {
	cancel context.CancelFunc
	// successor is set before done is closed, if the build worked.
	successor *debugger.Session
	done      chan struct{}
	// replay is set when the session was the person's.
	replay replay
}

// build returns a stand-in at once, and starts the debugger when the build is done.
func (m *Manager) build(s *start, window *editor.Window, id string) *debugger.Session {
	ctx, cancel := context.WithCancel(m.life)
	b := &buildBackend{cancel: cancel, done: make(chan struct{})}
	if id == "" {
		id = m.Engine.NewID()
	}
	info := standInInfo(id, s.job.Name(), window)
	if s.request.Supervised() {
		s.command = &command{request: s.request.Request}
		info.Runner, info.Input, info.Remedy = s.command, s.command, "Correct that, then call start_debugging again"
	}
	// The stand-in keeps its own copy, which no other goroutine fills in.
	standIn, building := &record{Session: m.Engine.NewSession(info, b), window: window, start: s}, *s
	if s.command != nil {
		s.command.standIn = standIn.Session
	}
	m.runBuild(ctx, b, standIn, func() (*debugger.Session, error) {
		ready, err := m.prepare(ctx, &building, window)
		if err != nil {
			return nil, err
		}
		return m.succeed(ctx, standIn, func() (*record, error) { return m.launch(ctx, &building, window, ready, id) })
	}, func() {
		building.command.close()
		building.job.Close()
	})
	return standIn.Session
}

func standInInfo(id, name string, window *editor.Window) debugger.Info {
	info := debugger.Info{
		ID: id, Name: name, Route: headless.Route, Building: true, Profile: &adapter.Profile{Name: "building"},
		NoInput: errBuilding.Error(), Remedy: "Correct that, then call restart_debugging",
	}
	if window != nil {
		info.Route = editor.Route
	}
	return info
}

// runBuild makes a stand-in the default, and ends it once work has returned. cleanUp follows a failure.
func (m *Manager) runBuild(ctx context.Context, b *buildBackend, standIn *record, work func() (*debugger.Session, error), cleanUp func()) {
	m.begin(standIn)
	m.cleaning.Go(func() {
		defer close(b.done)
		defer b.cancel()
		status := debugger.Status{State: debugger.Exited}
		err := guard.Run(func() (err error) {
			b.successor, err = work()
			return err
		})
		if err != nil {
			if cleanUp(); ctx.Err() == nil {
				status.Failure = err.Error()
			}
		}
		standIn.Update(status)
	})
}

// succeed starts the session that a stand-in has waited for.
func (m *Manager) succeed(ctx context.Context, standIn *record, launch func() (*record, error)) (*debugger.Session, error) {
	done, err := m.editing.Take(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	r, err := launch()
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	// It takes the stand-in's place, and so is the default only if that was.
	for _, role := range []**record{&m.named, &m.current, &m.leftBehind} {
		if *role == standIn {
			*role = r
		}
	}
	r.used = true
	m.keep(r)
	return r.Session, nil
}

// Built waits for a session's build, and returns the session that runs the
// program. That is the one given if it needs none, it failed, or waiting ends first.
func (m *Manager) Built(waiting context.Context, session *debugger.Session) *debugger.Session {
	if b, isStandIn := session.Backend().(*buildBackend); isStandIn {
		select {
		case <-b.done:
			if b.successor != nil {
				return b.successor
			}
		case <-waiting.Done():
		}
	}
	return session
}

func (b *buildBackend) End(ctx context.Context) error {
	b.cancel()
	if <-b.done; b.successor != nil {
		return b.successor.End(ctx)
	}
	return nil
}

func (*buildBackend) Request(context.Context, int, string, any, any) error { return errBuilding }

func (*buildBackend) Command(context.Context, int, inspect.Command) (string, error) {
	return "", errBuilding
}

func (*buildBackend) FlushOutput() {}

// The wanted set gives the real session its breakpoints.

func (*buildBackend) Breakpoints() []breakpoints.Breakpoint { return nil }

func (*buildBackend) Reconcile(context.Context, []breakpoints.Spec) error { return nil }

func (*buildBackend) CountHits(_, _ []int) {}
