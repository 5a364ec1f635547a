package breakpoints

import (
	"slices"
	"sync"
)

// Set holds every breakpoint that one sidecar wants. It is safe for concurrent use, and its zero value is ready.
type Set struct {
	mu      sync.Mutex
	entries []entry
	ids     map[Target]int
	lastID  int
	// version counts the changes, and so gives the serials.
	version int
}

// Scope names one process of one session. A restart keeps the Session, and a run in its past shares that.
type Scope struct {
	Session string
	Process int
}

type entry struct {
	Spec
	scope Scope
}

func (e entry) appliesTo(scope Scope) bool {
	return e.Lifetime == Lasting || e.scope == scope || (e.Lifetime == ThisSession && e.scope.Session == scope.Session)
}

// ID returns the number by which an agent knows the breakpoint at a target, whoever owns that.
func (s *Set) ID(target Target) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.id(target)
}

func (s *Set) id(target Target) int {
	if s.ids == nil {
		s.ids = map[Target]int{}
	}
	if s.ids[target] == 0 {
		s.lastID++
		s.ids[target] = s.lastID
	}
	return s.ids[target]
}

// Put adds a breakpoint, and returns it with its numbers. One of the agent's replaces its others at that target in the scope.
func (s *Set) Put(scope Scope, spec Spec) Spec {
	s.mu.Lock()
	defer s.mu.Unlock()
	if spec.Owner == Agent {
		spec.ID = s.id(spec.Target)
		s.entries = slices.DeleteFunc(s.entries, func(old entry) bool {
			return old.ID == spec.ID && old.Lifetime >= spec.Lifetime && old.appliesTo(scope)
		})
	}
	s.version++
	spec.Serial = s.version
	s.entries = append(s.entries, entry{spec, scope})
	return spec
}

// HandOver makes one of the engine's the agent's, under a number of its own.
func (s *Set) HandOver(spec Spec) Spec {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastID++
	spec.Owner, spec.ID = Agent, s.lastID
	if at := slices.IndexFunc(s.entries, func(e entry) bool { return e.Serial == spec.Serial }); at >= 0 {
		s.entries[at].Spec = spec
	}
	return spec
}

// Remove drops the breakpoints in a scope that match, and returns them.
func (s *Set) Remove(scope Scope, matches func(Spec) bool) (removed []Spec) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries = slices.DeleteFunc(s.entries, func(e entry) bool {
		gone := e.appliesTo(scope) && matches(e.Spec)
		if gone {
			removed = append(removed, e.Spec)
			s.version++
		}
		return gone
	})
	return removed
}

// Version changes whenever the set does.
func (s *Set) Version() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.version
}

// Visible lists the breakpoints for a scope's adapter. Of those at one target, the longest-lived wins.
func (s *Set) Visible(scope Scope) (specs []Spec) {
	index := map[Target]int{}
	for _, spec := range s.Find(scope, func(spec Spec) bool { return !spec.Hidden }) {
		if at, taken := index[spec.Target]; !taken {
			index[spec.Target], specs = len(specs), append(specs, spec)
		} else if spec.Lifetime < specs[at].Lifetime {
			specs[at] = spec
		}
	}
	return specs
}

// Switch enables or disables the breakpoints that match, in every scope.
func (s *Set) Switch(matches func(Spec) bool, enabled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.entries {
		if e := &s.entries[i]; matches(e.Spec) && e.Disabled == enabled {
			e.Disabled = !enabled
			s.version++
		}
	}
}

// Find lists the breakpoints in a scope that match, and that the debugger should have. A hidden one stays there while it is disabled.
func (s *Set) Find(scope Scope, matches func(Spec) bool) []Spec {
	return slices.DeleteFunc(s.All(scope), func(spec Spec) bool { return (spec.Disabled && !spec.Hidden) || !matches(spec) })
}

// All lists the breakpoints in a scope.
func (s *Set) All(scope Scope) (specs []Spec) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.entries {
		if e.appliesTo(scope) {
			specs = append(specs, e.Spec)
		}
	}
	return specs
}

// IsHidden matches the hidden breakpoints.
func IsHidden(spec Spec) bool { return spec.Hidden }

// With matches the breakpoints of one lifetime.
func With(lifetime Lifetime) func(Spec) bool {
	return func(spec Spec) bool { return spec.Lifetime == lifetime }
}

// Diff says what a backend that was given some breakpoints must add and remove, to have the wanted ones.
func Diff(given, wanted []Spec) (add, remove []Spec) {
	return without(wanted, given), without(given, wanted)
}

func without(specs, others []Spec) (rest []Spec) {
	serials := make(map[int]bool, len(others))
	for _, other := range others {
		serials[other.Serial] = true
	}
	for _, spec := range specs {
		if !serials[spec.Serial] {
			rest = append(rest, spec)
		}
	}
	return rest
}

// Targets lists the specs' targets.
func Targets(specs []Spec) []Target {
	targets := make([]Target, len(specs))
	for i, spec := range specs {
		targets[i] = spec.Target
	}
	return targets
}
