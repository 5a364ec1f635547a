// Package sessions knows which debug sessions exist and which one a call means.
// It chooses a new session's route, and starts, restarts and ends it.
package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/headless"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

// keptEnded is how many ended sessions can still be named.
const keptEnded = 8

// ErrNoSession means that a window is there, but nothing is being debugged.
var ErrNoSession = errors.New("no debug session: nothing is being debugged; " +
	"call start_debugging, or ask the person to press F5 and call wait_for_stop")

// Config says where the sidecar looks for things.
type Config struct {
	// Workspace is the absolute path of the agent's project.
	Workspace string
	// URL is the window's address, or empty to find it by the workspace.
	URL string
	// Adapter is the executable for headless sessions, or empty to look for one.
	Adapter string
	// ShowSecrets turns off the masking of credentials in replies.
	ShowSecrets bool
	// Watchdog is the command that runs headless.RunWatchdog, or nil for none.
	Watchdog []string
	// Supervisor is the command that runs supervisor.Run, or nil for none.
	Supervisor []string
	// ShowsWork has the windows of the workspace list the agent, and what it does.
	ShowsWork bool
}

// record is a session with what the manager knows about it.
type record struct {
	*debugger.Session
	// window is nil for a headless session.
	window *editor.Window
	// start is nil unless the agent started it by a path. The manager's mutex guards what it points to.
	start *start
	// used is set once a call has gone to it.
	used bool
	// past is set for one that go_back made.
	past *past
}

func (r *record) ended() bool { return r.EndOrder() > 0 }

func (r *record) job() *launch.Job {
	if r.start == nil {
		return nil
	}
	return r.start.job
}

// removeBuild is for a session that nothing can name any more, as compare_runs runs an ended one's program again.
func (r *record) removeBuild() {
	if job := r.job(); job != nil {
		job.Close()
	}
}

// Manager owns the sessions of one sidecar. It is safe for concurrent use.
type Manager struct {
	Config
	Engine *debugger.Engine

	launcher *headless.Launcher

	// connecting is held across a dial, so that overlapping calls share one connection.
	connecting sync.Mutex
	windows    map[string]*editor.Window
	hadOwn     bool // a window has matched the workspace

	// editing is held through a start, or a change to the breakpoints.
	editing debugger.Lock
	// cleaning counts the sessions whose files and processes are not yet gone.
	cleaning sync.WaitGroup
	// life ends when the manager closes.
	life context.Context
	end  context.CancelFunc

	mu      sync.Mutex
	records []*record // oldest first
	named   *record   // the one that the agent last started or asked for
	current *record   // the one that the last call used
	// leftBehind is the default from before it last changed without the agent's doing.
	leftBehind *record
	notices    notices
	secondRuns []*debugger.Session
	// inPast is the newest that go_back has made.
	inPast *record
}

// NewManager returns a manager that connects to nothing until it is first needed.
func NewManager(config Config) *Manager {
	m := &Manager{Config: config, Engine: debugger.NewEngine(), windows: map[string]*editor.Window{}, editing: debugger.NewLock()}
	m.launcher = headless.NewLauncher(m.Engine, openScreen, config.Watchdog)
	m.life, m.end = context.WithCancel(context.Background())
	return m
}

// closeLimit is longer than the slowest clean-up, that of a frozen adapter.
const closeLimit = 10 * time.Second

// Close ends the headless sessions, and leaves the editor's to the person.
func (m *Manager) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	_, _ = m.editing.Take(ctx) // never given back, so that nothing starts after this
	m.end()
	m.connecting.Lock()
	for _, window := range m.windows {
		window.Close()
	}
	m.connecting.Unlock()
	m.cleaning.Wait()
	for _, r := range m.snapshot() {
		r.RemoveFiles()
		r.removeBuild()
	}
	m.launcher.Close()
}

func (m *Manager) snapshot() []*record {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.records)
}

func (m *Manager) recordOf(session *debugger.Session) *record {
	for _, r := range m.snapshot() {
		if r.Session == session {
			return r
		}
	}
	return nil
}

// Sessions lists the live sessions and the last few that ended, oldest first.
func (m *Manager) Sessions() (sessions []*debugger.Session) {
	for _, r := range m.snapshot() {
		sessions = append(sessions, r.Session)
	}
	return sessions
}

// adopt takes a session that someone else started.
func (m *Manager) adopt(window *editor.Window, session *debugger.Session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := &record{Session: session, window: window}
	switch {
	case r.ended() || m.named == nil || !window.Address.Matched && m.named.window != window:
	case m.named.ended():
		m.named = nil
	default:
		m.notices.add("The person started session %s (%s); calls still go to %s.", r.ID, r.Name, m.named.ID)
	}
	m.keep(r)
}

// keep lists a session, in place of any with its id. The caller holds m.mu.
func (m *Manager) keep(r *record) {
	for _, old := range m.records {
		if old.ID == r.ID && old.job() != r.job() {
			old.removeBuild()
		}
	}
	m.records = append(slices.DeleteFunc(m.records, func(old *record) bool { return old.ID == r.ID }), r)
	if ended := slices.DeleteFunc(slices.Clone(m.records), func(old *record) bool { return !old.ended() || m.isRepeated(old) }); len(ended) > keptEnded {
		oldest := slices.MinFunc(ended, byEnd)
		m.records = slices.DeleteFunc(m.records, func(old *record) bool { return old == oldest })
		guard.Go(oldest.command().close) // nothing could name it to end it
		oldest.removeBuild()
		if oldest.past == nil {
			m.Engine.Breakpoints.Remove(oldest.Scope, breakpoints.With(breakpoints.ThisSession))
		}
	}
	m.Engine.Changed.Fire()
}

func byEnd(a, b *record) int { return cmp.Compare(a.EndOrder(), b.EndOrder()) }

// Resolve returns the session with this id, or the default one for an empty id.
func (m *Manager) Resolve(ctx context.Context, id string) (*debugger.Session, error) {
	r, err := m.resolve(ctx, id, true)
	if err != nil {
		return nil, err
	}
	return r.Session, nil
}

// Peek is Resolve for a reader that is not the agent, and so changes no default.
func (m *Manager) Peek(ctx context.Context) (*debugger.Session, error) {
	r, err := m.resolve(ctx, "", false)
	if err != nil {
		return nil, err
	}
	return r.Session, nil
}

func (m *Manager) resolve(ctx context.Context, id string, commit bool) (*record, error) {
	m.mu.Lock()
	known := m.named != nil && !m.named.ended() && (id == "" || id == m.named.ID)
	m.mu.Unlock()
	var window *editor.Window
	var windowErr error
	var active *debugger.Session
	if !known {
		if window, windowErr = m.ownWindow(ctx); window != nil {
			active = window.Active()
		}
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.defaultRecord(window, active)
	if id != "" {
		at := slices.IndexFunc(m.records, func(r *record) bool { return r.ID == id })
		if at < 0 {
			return nil, m.errUnknown(id, windowErr)
		}
		r = m.records[at]
		m.choose(r)
	}
	switch {
	case windowErr != nil && (r == nil || (r.window != nil && r.window.Lost())):
		return nil, windowErr
	case r == nil && window != nil && !window.Address.Matched:
		return nil, fmt.Errorf("%w (the only VS Code window has %s open)", ErrNoSession, window.Address.Title())
	case r == nil:
		return nil, ErrNoSession
	case commit:
		m.use(r)
	}
	return r, nil
}

// choose makes a session the default, by the agent's own choice. The caller holds m.mu.
func (m *Manager) choose(r *record) { m.named, m.current, m.leftBehind = r, r, nil }

// use notes that a call goes to a session. The caller holds m.mu.
func (m *Manager) use(r *record) {
	if m.current != nil && m.current != r {
		m.notices.add("The default session is now %s (%s), not %s.", r.ID, r.Name, m.current.ID)
		m.leftBehind = cmp.Or(m.leftBehind, m.current)
	}
	if !r.used && r.start == nil {
		r.TakeActivity() // the agent had no earlier view of it to correct
		if r.window != nil && !r.window.Address.Matched {
			m.notices.add("Using the only VS Code window, which has %s open.", r.window.Address.Title())
		}
	}
	m.current, r.used = r, true
}

func (m *Manager) defaultRecord(window *editor.Window, active *debugger.Session) *record {
	if m.named != nil {
		return m.named
	}
	var newest, endedLast *record
	for _, r := range m.records {
		switch {
		case r.Session == active:
			return r
		case r.window != window && r.window != nil && (!r.window.Lost() || !r.used):
			// Another project's window is no substitute for ours.
		case !r.ended():
			newest = r
		case endedLast == nil || byEnd(r, endedLast) > 0:
			endedLast = r
		}
	}
	return cmp.Or(newest, endedLast)
}

func (m *Manager) errUnknown(id string, windowErr error) error {
	if len(m.records) == 0 {
		return cmp.Or(windowErr, ErrNoSession)
	}
	return fmt.Errorf("there is no session %.40q; leave session out, or name one of %s", id, list(m.records))
}

func list(records []*record) string {
	var names []string
	for _, r := range records {
		names = append(names, fmt.Sprintf("%s (%s, %s)", r.ID, r.Name, r.Status().State))
	}
	return strings.Join(names, ", ")
}

// Explain adds the live sessions to the error of a call that went to an ended one.
func (m *Manager) Explain(err error) error {
	var ended *debugger.EndedError
	if live := slices.DeleteFunc(m.snapshot(), (*record).ended); errors.As(err, &ended) && len(live) > 0 {
		return fmt.Errorf("%w, or pass session to use %s", err, list(live))
	}
	return err
}
