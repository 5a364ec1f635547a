package sessions

// This file is about what the editor's own views cannot show: headless sessions, and breakpoints outside its list.

import (
	"context"
	"log/slog"
	"maps"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
)

// Background runs work until the manager closes, which waits for it.
func (m *Manager) Background(work func(life context.Context)) { m.cleaning.Go(func() { work(m.life) }) }

// Audience lists the windows that have the workspace or one of the agent's programs open.
func (m *Manager) Audience() []editor.Address {
	if m.URL != "" {
		if address, err := editor.ParseAddress(m.URL); err == nil {
			return []editor.Address{address}
		}
		return nil
	}
	m.mu.Lock()
	used := slices.DeleteFunc(slices.Clone(m.records), func(r *record) bool { return !r.used })
	m.mu.Unlock()
	return slices.DeleteFunc(editor.LiveWindows(), func(window editor.Address) bool {
		return window.FolderOf(m.Workspace) == "" && !slices.ContainsFunc(used, func(r *record) bool {
			return (r.window != nil && r.window.Address.URL == window.URL) || (r.Program != "" && window.FolderOf(r.Program) != "")
		})
	})
}

// UnseenSession is a live headless one.
type UnseenSession struct {
	*debugger.Session
	IsSecondRun bool
}

// Unseen lists them.
func (m *Manager) Unseen() (list []UnseenSession) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range m.records {
		if r.window == nil && !r.ended() && !r.Shared {
			list = append(list, UnseenSession{Session: r.Session})
		}
	}
	m.secondRuns = slices.DeleteFunc(m.secondRuns, func(second *debugger.Session) bool { return second.EndOrder() > 0 })
	for _, second := range m.secondRuns {
		list = append(list, UnseenSession{second, true})
	}
	return list
}

func (m *Manager) noteSecondRun(second *debugger.Session) {
	m.Unseen() // drops those that have ended
	m.mu.Lock()
	defer m.mu.Unlock()
	m.secondRuns = append(m.secondRuns, second)
}

// UnseenPoint is a breakpoint, watchpoint or trace of the agent's that no window lists.
type UnseenPoint struct {
	breakpoints.Spec
	InEditor bool
	// record is nil for a lasting one.
	record *record
}

// UnseenPoints lists the lasting ones, and those of live sessions.
func (m *Manager) UnseenPoints() (points []UnseenPoint) {
	m.connecting.Lock()
	windows := slices.Collect(maps.Values(m.windows))
	m.connecting.Unlock()
	var listed []breakpoints.Breakpoint
	for _, window := range windows {
		listed = append(listed, window.Breakpoints()...)
	}
	inWindow := breakpoints.ByTarget(listed)
	for _, r := range append([]*record{nil}, slices.DeleteFunc(m.snapshot(), (*record).ended)...) {
		for _, spec := range m.Engine.Breakpoints.All(r.scope()) {
			isOwn := (spec.Lifetime == breakpoints.Lasting) == (r == nil) && (spec.Owner == breakpoints.Agent || spec.Traced != "")
			if inEditor := r != nil && r.window != nil; isOwn && (spec.Hidden || (!inEditor && inWindow[spec.Target] == nil)) {
				points = append(points, UnseenPoint{spec, inEditor, r})
			}
		}
	}
	return points
}

// SwitchForPerson enables or disables the point with a serial number.
func (m *Manager) SwitchForPerson(ctx context.Context, serial int, enabled bool) {
	m.changeForPerson(ctx, serial, switched(enabled), func(point UnseenPoint, isIt func(breakpoints.Spec) bool) error {
		if point.Hidden {
			if err := point.record.Mute(ctx, point.Spec, !enabled); err != nil {
				return err
			}
		}
		m.Engine.Breakpoints.Switch(isIt, enabled)
		return nil
	})
}

func switched(enabled bool) string {
	if enabled {
		return "enabled"
	}
	return "disabled"
}

// RemoveForPerson removes the point with a serial number.
func (m *Manager) RemoveForPerson(ctx context.Context, serial int) {
	m.changeForPerson(ctx, serial, "removed", func(point UnseenPoint, isIt func(breakpoints.Spec) bool) error {
		m.Engine.Breakpoints.Remove(point.record.scope(), isIt)
		return nil
	})
}

func (m *Manager) changeForPerson(ctx context.Context, serial int, verb string, edit func(UnseenPoint, func(breakpoints.Spec) bool) error) {
	done, err := m.editing.Take(ctx)
	if err != nil {
		return
	}
	defer done()
	points := m.UnseenPoints()
	at := slices.IndexFunc(points, func(point UnseenPoint) bool { return point.Serial == serial })
	if at < 0 {
		return
	}
	point := points[at]
	// A session that cannot take the change now gets it at its next stop.
	change, refusal := m.beginChange(ctx, scope{}, []breakpoints.Target{point.Target})
	if refusal == nil {
		defer change.end()
	}
	if err := edit(point, func(spec breakpoints.Spec) bool { return spec.Serial == serial }); err != nil {
		slog.Warn("the person's change was not made", "error", err)
		return
	}
	if refusal == nil {
		_ = change.apply(ctx) // with no session of its own, it tells the agent of each failure
	}
	// Last, or a reply could tell of the change and list the state before it.
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case point.Traced != "":
		m.notices.add("The person %s the trace at %s, so its table may lack hits.", verb, point.Traced)
	case point.Data != "":
		m.notices.add("The person %s watchpoint %d on %s.", verb, point.ID, point.Data)
	default:
		m.notices.add("The person %s breakpoint %d at %s.", verb, point.ID, m.short(point.Target))
	}
}

// EndForPerson ends a headless session or a second run.
func (m *Manager) EndForPerson(ctx context.Context, id string) {
	for _, session := range m.Unseen() {
		if session.ID != id {
			continue
		}
		m.mu.Lock()
		if session.IsSecondRun {
			m.notices.add("The person ended the second run.")
		} else {
			m.notices.add("The person ended session %s.", id)
		}
		m.mu.Unlock()
		_ = session.End(ctx) // it kills what does not end
	}
}
