package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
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

// isHeadless reports whether the call is about a live session that the window has no part in.
func (s scope) isHeadless() bool {
	return s.record != nil && s.record.window == nil && !s.record.ended()
}

// belongsInWindow keeps the breakpoints of an unrelated headless program out of the person's gutter.
func (s scope) belongsInWindow(spec debugger.BreakpointSpec) bool {
	inEditor := s.record != nil && s.record.window != nil && !s.record.ended()
	return s.window != nil && (inEditor || (!s.window.InspectOnly() && (spec.Function != "" || s.window.FolderOf(spec.Path) != "")))
}

// view lists the breakpoints that apply in a scope, with what its session made of them.
func (m *Manager) view(s scope) []debugger.Breakpoint {
	var all []debugger.Breakpoint
	if s.record != nil && !s.record.ended() {
		all = s.record.Breakpoints()
	} else if s.window != nil {
		all = s.window.Breakpoints()
	}
	m.mu.Lock()
	specs := slices.Clone(m.lasting)
	m.mu.Unlock()
	all = m.withPending(all, specs)
	if s.record != nil && s.record.ended() {
		past := byPlace(s.record.Breakpoints())
		for i, b := range all {
			if ended := past[b.Place]; ended != nil {
				all[i].Binding = ended.Binding
			}
		}
	}
	slices.SortFunc(all, func(a, b debugger.Breakpoint) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// withPending adds the specs whose places are not yet in the list.
func (m *Manager) withPending(all []debugger.Breakpoint, specs []debugger.BreakpointSpec) []debugger.Breakpoint {
	taken := byPlace(all)
	for _, spec := range specs {
		if taken[spec.Place] == nil {
			all = append(all, debugger.Breakpoint{BreakpointSpec: spec, ID: m.Engine.BreakpointID(spec.Place)})
			taken[spec.Place] = &all[len(all)-1]
		}
	}
	return all
}

func byPlace(list []debugger.Breakpoint) map[debugger.Place]*debugger.Breakpoint {
	places := make(map[debugger.Place]*debugger.Breakpoint, len(list))
	for i := range slices.Backward(list) { // the first wins, as in find
		places[list[i].Place] = &list[i]
	}
	return places
}

func find(list []debugger.Breakpoint, place debugger.Place) *debugger.Breakpoint {
	if at := slices.IndexFunc(list, func(b debugger.Breakpoint) bool { return b.Place == place }); at >= 0 {
		return &list[at]
	}
	return nil
}

// Breakpoints lists all that apply to a session, or to the next one.
func (m *Manager) Breakpoints(ctx context.Context, id string) ([]debugger.Breakpoint, error) {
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
	debugger.Breakpoint
	// Replaced is set when the agent had another kind there.
	Replaced bool
	// Missing is set when the file does not exist.
	Missing bool
}

// AddBreakpoint sets a breakpoint in every session, now and later. If the person has one there, it returns theirs.
func (m *Manager) AddBreakpoint(ctx context.Context, id string, location Location) (Added, error) {
	s, err := m.scope(ctx, id)
	if err != nil {
		return Added{}, err
	}
	spec, err := location.spec(m.sourcesOf(s.record))
	if err == nil && s.record != nil {
		err = s.record.CheckSyntax(ctx, spec)
	}
	if err != nil {
		return Added{}, err
	}
	done, err := m.edit(ctx)
	if err != nil {
		return Added{}, err
	}
	defer done()

	before := m.view(s)
	old := find(before, spec.Place)
	if old != nil && old.Persons {
		return Added{Breakpoint: *old}, nil
	}
	if old == nil && len(before) >= debugger.MaxBreakpoints {
		return Added{}, errTooManyBreakpoints
	}
	end, err := m.beginChange(ctx, []debugger.Place{spec.Place})
	if err != nil {
		return Added{}, err
	}
	defer end()
	if s.belongsInWindow(spec) {
		if err := s.window.SetBreakpoints(ctx, []debugger.BreakpointSpec{spec}); err != nil && !s.isHeadless() {
			return Added{}, err
		}
	}
	m.mu.Lock()
	m.forget([]debugger.Place{spec.Place}, s.record)
	m.lasting = append(m.lasting, spec)
	m.mu.Unlock()
	err = m.inLiveSessions(ctx, s, func(ctx context.Context, r *record) error {
		if r.ForgetHits(ctx, spec); r.window != nil {
			return nil // the window has it
		}
		return r.Store().SetBreakpoints(ctx, []debugger.BreakpointSpec{spec})
	})

	added := slices.DeleteFunc(m.view(s), func(b debugger.Breakpoint) bool { return b.Place != spec.Place })
	if len(added) == 0 {
		return Added{}, errors.New("the person removed the breakpoint as it was added; ask them before you add it again")
	}
	if s.record != nil && !s.record.ended() {
		s.record.Refine(ctx, added)
	} else {
		added[0].Binding = debugger.Binding{}
	}
	missing := spec.Path != "" && len(debugger.SourceLines(spec.Path, 1, 1)) == 0
	return Added{Breakpoint: added[0], Replaced: old != nil && old.Rule() != spec.Rule(), Missing: missing}, err
}

// beginChange asks every session, as a change goes to them all.
func (m *Manager) beginChange(ctx context.Context, places []debugger.Place) (endAll func(), err error) {
	var ends []func()
	endAll = func() {
		for _, end := range ends {
			end()
		}
	}
	for _, r := range m.snapshot() {
		end, err := r.BeginChange(ctx, places)
		if err != nil {
			endAll()
			return nil, err
		}
		ends = append(ends, end)
	}
	return endAll, nil
}

// changeLimit keeps one frozen adapter from holding up every other session.
const changeLimit = 10 * time.Second

// inLiveSessions makes a change in all of them at once. Only the call's own session can fail it.
func (m *Manager) inLiveSessions(ctx context.Context, s scope, change func(context.Context, *record) error) (failure error) {
	ctx, cancel := context.WithTimeoutCause(ctx, changeLimit, errors.New("its debugger did not answer, and may be frozen; check list_breakpoints"))
	defer cancel()
	var changes sync.WaitGroup
	for _, r := range slices.DeleteFunc(m.snapshot(), (*record).ended) {
		changes.Go(func() {
			err := debugger.Guard(func() error { return change(ctx, r) })
			m.mu.Lock()
			defer m.mu.Unlock()
			if err != nil && r == s.record {
				failure = fmt.Errorf("session %s did not confirm the change: %w", r.ID, err)
			} else if err != nil {
				m.notices.add("Session %s did not confirm this change: %v.", r.ID, err)
			}
		})
	}
	changes.Wait()
	return failure
}

// forget drops places from the lasting breakpoints, and from those that r would restart with. The caller holds m.mu.
func (m *Manager) forget(places []debugger.Place, r *record) {
	gone := func(spec debugger.BreakpointSpec) bool { return slices.Contains(places, spec.Place) }
	m.lasting = slices.DeleteFunc(m.lasting, gone)
	if r != nil && r.start != nil {
		r.start.breakpoints = slices.DeleteFunc(slices.Clone(r.start.breakpoints), gone)
	}
}

func (m *Manager) remove(ctx context.Context, s scope, places []debugger.Place) error {
	done, err := m.edit(ctx)
	if err != nil {
		return err
	}
	defer done()
	if len(places) > 0 {
		end, err := m.beginChange(ctx, places)
		if err != nil {
			return err
		}
		defer end()
	}
	for _, window := range m.connectedWindows() {
		if window != s.window && !window.Address.Matched {
			continue
		}
		if err := window.RemoveBreakpoints(ctx, places); err != nil && window == s.window && !s.isHeadless() {
			return err
		}
	}
	m.mu.Lock()
	lasting := slices.DeleteFunc(slices.Clone(places), func(place debugger.Place) bool {
		return !slices.ContainsFunc(m.lasting, func(spec debugger.BreakpointSpec) bool { return spec.Place == place })
	})
	m.forget(places, s.record)
	m.mu.Unlock()
	return m.inLiveSessions(ctx, s, func(ctx context.Context, r *record) error {
		gone := lasting // another session's temporary ones are not this call's
		if r == s.record {
			gone = places
		}
		if err := r.Unwatch(ctx, gone); err != nil || r.window != nil {
			return err
		}
		return r.Store().RemoveBreakpoints(ctx, gone)
	})
}

// restartable is view with the breakpoints that an ended session would restart with.
func (m *Manager) restartable(s scope) []debugger.Breakpoint {
	all := m.view(s)
	m.mu.Lock()
	defer m.mu.Unlock()
	if s.record != nil && s.record.start != nil {
		all = m.withPending(all, s.record.start.breakpoints)
	}
	return all
}

// RemoveBreakpoint removes one of the agent's, by its number if that is not 0, else by its location.
func (m *Manager) RemoveBreakpoint(ctx context.Context, id string, number int, location Location) (debugger.Breakpoint, error) {
	s, err := m.scope(ctx, id)
	if err != nil {
		return debugger.Breakpoint{}, err
	}
	var wanted debugger.BreakpointSpec
	if number == 0 {
		if wanted, err = location.place(m.sourcesOf(s.record)); err != nil {
			return debugger.Breakpoint{}, fmt.Errorf("%w, or an id", err)
		}
	}
	all := m.restartable(s)
	at := slices.IndexFunc(all, func(b debugger.Breakpoint) bool { return b.ID == number || b.Place == wanted.Place })
	if at < 0 && number == 0 { // the agent may name the line that it moved to
		at = slices.IndexFunc(all, func(b debugger.Breakpoint) bool {
			return b.Path == wanted.Path && b.BoundLine == wanted.Line && b.Line > 0
		})
	}
	switch {
	case at < 0:
		return debugger.Breakpoint{}, errors.New("there is no such breakpoint; list_breakpoints shows those that exist")
	case all[at].Persons:
		return debugger.Breakpoint{}, fmt.Errorf("breakpoint %d is the person's, so it stays; ask them to remove it", all[at].ID)
	}
	return all[at], m.remove(ctx, s, []debugger.Place{all[at].Place})
}

// ClearBreakpoints removes all of the agent's, and counts those and the person's.
func (m *Manager) ClearBreakpoints(ctx context.Context, id string) (removed, persons int, err error) {
	s, err := m.scope(ctx, id)
	if err != nil {
		return 0, 0, err
	}
	var places []debugger.Place
	for _, b := range m.restartable(s) {
		if !b.Persons {
			places = append(places, b.Place)
		}
	}
	if s.window != nil {
		persons = len(slices.DeleteFunc(s.window.Breakpoints(), func(b debugger.Breakpoint) bool { return !b.Persons }))
	}
	return len(places), persons, m.remove(ctx, s, places)
}

// inherit takes on the lasting breakpoints that an earlier sidecar left in the window.
func (m *Manager) inherit(window *editor.Window) {
	inWindow := window.Breakpoints()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, b := range inWindow {
		if !b.Persons && !b.Temporary && !slices.ContainsFunc(m.lasting, func(spec debugger.BreakpointSpec) bool { return spec.Place == b.Place }) {
			m.lasting = append(m.lasting, b.BreakpointSpec)
		}
	}
}

func missingFrom(window *editor.Window, specs []debugger.BreakpointSpec) []debugger.BreakpointSpec {
	inWindow := byPlace(window.Breakpoints())
	return slices.DeleteFunc(slices.Clone(specs), func(spec debugger.BreakpointSpec) bool { return inWindow[spec.Place] != nil })
}
