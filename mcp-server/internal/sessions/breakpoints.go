package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

var errTooManyBreakpoints = errors.New("the limit is 1,000 breakpoints; remove some, or call clear_all_breakpoints")

// scope is what a call on breakpoints acts on. Both parts may be nil, as breakpoints can come before a start.
type scope struct {
	record *record
	window *editor.Window
}

func (m *Manager) scope(ctx context.Context, id string) (scope, error) {
	r, err := m.resolve(ctx, id, true)
	if err != nil && id != "" {
		return scope{}, err
	}
	if r != nil && r.window != nil && !r.window.Lost() {
		return scope{r, r.window}, nil
	}
	if window, _ := m.ownWindow(ctx); window != nil && window.Address.Matched {
		return scope{r, window}, nil
	}
	return scope{record: r}, nil
}

func (s scope) isLive() bool { return s.record != nil && !s.record.ended() }

// isHeadless reports whether the call is about a live session that the window has no part in.
func (s scope) isHeadless() bool { return s.isLive() && s.record.window == nil }

// belongsInWindow keeps the breakpoints of an unrelated headless program out of the person's gutter.
func (s scope) belongsInWindow(spec breakpoints.Spec) bool {
	inEditor := s.isLive() && s.record.window != nil
	return s.window != nil && (inEditor || (!s.window.InspectOnly() && (spec.Function != "" || s.window.FolderOf(spec.Path) != "")))
}

// scope is that of a session's breakpoints, or with no session, that of the lasting ones alone.
func (r *record) scope() breakpoints.Scope {
	if r == nil {
		return breakpoints.Scope{}
	}
	return r.Scope
}

func (m *Manager) lasting() []breakpoints.Spec {
	return m.Engine.Breakpoints.Visible(breakpoints.Scope{})
}

// numbered matches the agent's own that have the number of one of these.
func numbered(list ...breakpoints.Breakpoint) func(breakpoints.Spec) bool {
	return func(spec breakpoints.Spec) bool {
		return spec.Owner == breakpoints.Agent && slices.ContainsFunc(list, func(b breakpoints.Breakpoint) bool { return b.ID == spec.ID })
	}
}

// view lists the breakpoints that apply in a scope, with what its session made of them.
func (m *Manager) view(s scope) []breakpoints.Breakpoint {
	var all []breakpoints.Breakpoint
	if s.isLive() {
		all = s.record.Breakpoints()
	} else if s.window != nil {
		all = s.window.Breakpoints()
	}
	all = withPending(all, m.lasting())
	all = withPending(all, slices.DeleteFunc(m.Engine.Breakpoints.All(s.record.scope()), func(spec breakpoints.Spec) bool { return !spec.Disabled }))
	if s.record != nil && s.record.ended() {
		past := breakpoints.ByTarget(s.record.Breakpoints())
		for i, b := range all {
			if ended := past[b.Target]; ended != nil {
				all[i].Binding = ended.Binding
			}
		}
	}
	slices.SortFunc(all, func(a, b breakpoints.Breakpoint) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// withPending adds the specs whose targets are not yet in the list.
func withPending(all []breakpoints.Breakpoint, specs []breakpoints.Spec) []breakpoints.Breakpoint {
	taken := breakpoints.ByTarget(all)
	for _, spec := range specs {
		if taken[spec.Target] == nil && spec.Owner != breakpoints.Engine {
			all = append(all, breakpoints.Breakpoint{Spec: spec})
		}
	}
	return all
}

// Breakpoints lists all that apply to a session, or to the next one.
func (m *Manager) Breakpoints(ctx context.Context, id string) ([]breakpoints.Breakpoint, error) {
	s, err := m.scope(ctx, id)
	if err != nil {
		return nil, err
	}
	all := m.view(s)
	if s.record != nil {
		s.record.Refine(ctx, all)
	}
	return all, nil
}

// Added is the outcome of AddBreakpoint.
type Added struct {
	breakpoints.Breakpoint
	// Replaced is set when the agent had another kind there.
	Replaced bool
	// Enabled is set when the person had disabled the one that was there.
	Enabled bool
	// Missing is set when the file does not exist.
	Missing bool
}

// AddBreakpoint sets a breakpoint in every session, now and later. If the person has one there, it returns theirs.
func (m *Manager) AddBreakpoint(ctx context.Context, id string, location Location) (Added, error) {
	s, err := m.scope(ctx, id)
	if err != nil {
		return Added{}, err
	}
	syntax := breakpoints.AnySyntax
	if s.isLive() {
		syntax = s.record.Profile.Syntax
	}
	spec, err := location.spec(m.sourcesOf(s.record), syntax)
	if err == nil && s.isLive() && adapter.SyntaxIn(spec.Path, syntax) == syntax {
		err = s.record.CheckCondition(ctx, spec.Condition)
	}
	if err != nil {
		return Added{}, err
	}
	done, err := m.editing.Take(ctx)
	if err != nil {
		return Added{}, err
	}
	defer done()

	before := m.view(s)
	old := breakpoints.At(before, spec.Target)
	if old != nil && old.Owner == breakpoints.Person {
		return Added{Breakpoint: *old}, nil
	}
	if old == nil && len(before) >= breakpoints.Max {
		return Added{}, errTooManyBreakpoints
	}
	change, err := m.beginChange(ctx, s, []breakpoints.Target{spec.Target})
	if err != nil {
		return Added{}, err
	}
	defer change.end()
	if s.belongsInWindow(spec) {
		if err := s.window.Reconcile(ctx, []breakpoints.Spec{spec}, nil); err != nil && !s.isHeadless() {
			return Added{}, err
		}
	}
	err = change.apply(ctx, m.Engine.Breakpoints.Put(s.record.scope(), spec))

	added := slices.DeleteFunc(m.view(s), func(b breakpoints.Breakpoint) bool { return b.Target != spec.Target })
	if len(added) == 0 {
		return Added{}, errors.New("the person removed the breakpoint as it was added; ask them before you add it again")
	}
	if s.isLive() {
		s.record.Refine(ctx, added)
	} else {
		added[0].Binding = breakpoints.Binding{}
	}
	missing := spec.Path != "" && len(inspect.SourceLines(spec.Path, 1, 1)) == 0
	return Added{Breakpoint: added[0], Replaced: old != nil && old.Rule() != spec.Rule(), Enabled: old != nil && old.Disabled, Missing: missing}, err
}

func (m *Manager) remove(ctx context.Context, s scope, list ...breakpoints.Breakpoint) error {
	if len(list) == 0 {
		return nil
	}
	done, err := m.editing.Take(ctx)
	if err != nil {
		return err
	}
	defer done()
	var targets []breakpoints.Target
	for _, b := range list {
		targets = append(targets, b.Target)
	}
	change, err := m.beginChange(ctx, s, targets)
	if err != nil {
		return err
	}
	defer change.end()
	for _, window := range m.connectedWindows() {
		if window != s.window && !window.Address.Matched {
			continue
		}
		if err := window.Reconcile(ctx, nil, targets); err != nil && window == s.window && !s.isHeadless() {
			return err
		}
	}
	m.Engine.Breakpoints.Remove(s.record.scope(), numbered(list...))
	return change.apply(ctx)
}

// restartable is view with the breakpoints that an ended session would restart with.
func (m *Manager) restartable(s scope) []breakpoints.Breakpoint {
	return withPending(m.view(s), m.Engine.Breakpoints.Visible(s.record.scope()))
}

// RemoveBreakpoint removes one of the agent's, by its number if that is not 0, else by its location.
func (m *Manager) RemoveBreakpoint(ctx context.Context, id string, number int, location Location) (breakpoints.Breakpoint, error) {
	s, err := m.scope(ctx, id)
	if err != nil {
		return breakpoints.Breakpoint{}, err
	}
	var wanted breakpoints.Spec
	if number == 0 {
		if wanted, err = location.place(m.sourcesOf(s.record)); err != nil {
			return breakpoints.Breakpoint{}, fmt.Errorf("%w, or an id", err)
		}
	}
	all := m.restartable(s)
	at := slices.IndexFunc(all, func(b breakpoints.Breakpoint) bool { return b.ID == number || b.Target == wanted.Target })
	if at < 0 && number == 0 { // the agent may name the line that it moved to
		at = slices.IndexFunc(all, func(b breakpoints.Breakpoint) bool {
			return b.Path == wanted.Path && b.BoundLine == wanted.Line && b.Line > 0
		})
	}
	switch {
	case at < 0:
		return breakpoints.Breakpoint{}, errors.New("there is no such breakpoint; list_breakpoints shows those that exist")
	case all[at].Owner == breakpoints.Person:
		return breakpoints.Breakpoint{}, fmt.Errorf("breakpoint %d is the person's, so it stays; ask them to remove it", all[at].ID)
	}
	return all[at], m.remove(ctx, s, all[at])
}

// ClearBreakpoints removes all of the agent's, and counts those and the person's.
func (m *Manager) ClearBreakpoints(ctx context.Context, id string) (removed, persons int, err error) {
	s, err := m.scope(ctx, id)
	if err != nil {
		return 0, 0, err
	}
	own := slices.DeleteFunc(m.restartable(s), func(b breakpoints.Breakpoint) bool { return b.Owner == breakpoints.Person })
	if s.window != nil {
		persons = len(slices.DeleteFunc(s.window.Breakpoints(), func(b breakpoints.Breakpoint) bool { return b.Owner != breakpoints.Person }))
	}
	return len(own), persons, m.remove(ctx, s, own...)
}

// inherit takes on the lasting breakpoints that an earlier sidecar left in the window.
func (m *Manager) inherit(window *editor.Window) {
	known := breakpoints.Targets(m.Engine.Breakpoints.All(breakpoints.Scope{}))
	for _, b := range window.Breakpoints() {
		switch {
		case b.Owner != breakpoints.Agent || b.Lifetime != breakpoints.Lasting:
		case slices.Contains(known, b.Target):
			m.Engine.Breakpoints.Switch(numbered(b), !b.Disabled)
		default:
			m.Engine.Breakpoints.Put(breakpoints.Scope{}, b.Spec)
		}
	}
}

func missingFrom(window *editor.Window, specs []breakpoints.Spec) []breakpoints.Spec {
	inWindow := breakpoints.ByTarget(window.Breakpoints())
	return slices.DeleteFunc(slices.Clone(specs), func(spec breakpoints.Spec) bool { return inWindow[spec.Target] != nil })
}
