package sessions

import (
	"fmt"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

const maxNotices = 8

// notices holds what the agent has not been told yet.
type notices struct {
	lines []string
	more  int
}

func (n *notices) add(format string, args ...any) {
	if len(n.lines) < maxNotices {
		n.lines = append(n.lines, fmt.Sprintf(format, args...))
	} else {
		n.more++
	}
}

// TakeNotices returns the news of sessions and breakpoints.
func (m *Manager) TakeNotices() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	taken := m.notices
	m.notices = notices{}
	if taken.more > 0 {
		return append(taken.lines, fmt.Sprintf("And %d more changes; see list_breakpoints and debugger_getState.", taken.more))
	}
	return taken.lines
}

// Renotify takes back notices that did not reach the agent.
func (m *Manager) Renotify(lines []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.notices.lines = slices.Concat(lines, m.notices.lines)
}

// Shared lists the editor's sessions that the agent has used, in which others may have acted.
func (m *Manager) Shared() (sessions []*debugger.Session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range m.records {
		if r.used && r.window != nil {
			sessions = append(sessions, r.Session)
		}
	}
	return sessions
}

func (m *Manager) short(place breakpoints.Target) breakpoints.Target {
	place.Path = inspect.ShortPath(m.Workspace, place.Path)
	return place
}

// personChanged tells the agent of the person's change to the breakpoints, and
// lets go of any of its own that they removed or took over.
func (m *Manager) personChanged(before, after []breakpoints.Breakpoint) {
	m.mu.Lock()
	defer m.mu.Unlock()
	tell := func(verb string, b breakpoints.Breakpoint, more string) {
		m.notices.add("The person %s breakpoint %d at %s%s.", verb, b.ID, m.short(b.Target), more)
	}
	for _, old := range before {
		at := slices.IndexFunc(after, func(b breakpoints.Breakpoint) bool { return b.Target == old.Target })
		switch {
		case at < 0:
			tell("removed", old, "")
		case after[at].Owner != old.Owner:
			tell("edited", old, ", which is theirs now")
		case after[at].Disabled != old.Disabled:
			tell(switched(old.Disabled), old, "")
			if old.Owner == breakpoints.Agent {
				m.Engine.Breakpoints.Switch(numbered(old), old.Disabled)
				continue
			}
		case after[at].Spec != old.Spec:
			tell("edited", old, "")
		default:
			continue
		}
		m.Engine.Breakpoints.Remove(breakpoints.Scope{}, numbered(old))
		for _, r := range m.records {
			if r.window != nil {
				m.Engine.Breakpoints.Remove(r.scope(), numbered(old))
			}
		}
	}
	for _, added := range after {
		if !slices.ContainsFunc(before, func(b breakpoints.Breakpoint) bool { return b.Target == added.Target }) {
			tell("added", added, "")
		}
	}
}
