package sessions

import (
	"context"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// past is what a session that go_back made is a run of.
type past struct {
	origin *record
	plan   adapter.Launch
}

// PastLauncher returns a Relaunch, and the function that makes its run the default session in place of the last such.
func (m *Manager) PastLauncher(original *debugger.Session) (Relaunch, func(context.Context, *debugger.Session)) {
	var again rerun
	relaunch := func(plan adapter.Launch, libraries []string) (_ *debugger.Session, _ []string, err error) {
		if again, err = m.rerunOf(original, plan, libraries); err != nil {
			return nil, nil, err
		}
		again.id = m.Engine.NewID()
		return m.relaunch(again)
	}
	return relaunch, func(ctx context.Context, session *debugger.Session) {
		r := &record{Session: session, past: &past{again.origin, again.plan}}
		m.begin(r)
		m.mu.Lock()
		earlier := m.inPast
		m.inPast, m.secondRuns = r, slices.DeleteFunc(m.secondRuns, func(second *debugger.Session) bool { return second == session })
		m.mu.Unlock()
		earlier.endQuietly(ctx)
	}
}

// LiveOrigin returns the id of the session whose run one from go_back repeats, unless that has ended.
func (m *Manager) LiveOrigin(session *debugger.Session) string {
	if r := m.recordOf(session); r != nil && r.past != nil && !r.past.origin.ended() {
		return r.past.origin.ID
	}
	return ""
}

// isRepeated reports whether a live session is in the past of this one. The caller holds m.mu.
func (m *Manager) isRepeated(r *record) bool {
	return m.inPast != nil && !m.inPast.ended() && m.inPast.past.origin == r
}

// leavePast ends the session in the past of a run that is being replaced.
func (m *Manager) leavePast(ctx context.Context, replaced *record) {
	m.mu.Lock()
	r := m.inPast
	m.mu.Unlock()
	if r != nil && r.past.origin == replaced {
		r.endQuietly(ctx)
	}
}

func (r *record) endQuietly(ctx context.Context) {
	if r != nil {
		_ = r.End(context.WithoutCancel(ctx)) // it is headless, so what does not end is killed
		r.Reported()
	}
}
