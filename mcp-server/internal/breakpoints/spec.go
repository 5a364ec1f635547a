// Package breakpoints says which breakpoints are wanted, and what a backend must change to have them.
package breakpoints

import (
	"fmt"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Max is the most that an agent may have.
const Max = 1000

// Target is a line of a file, a function, or watched memory.
type Target struct {
	// Path is absolute, with symlinks resolved.
	Path     string
	Line     int
	Function string
	// Data names what a watchpoint watches.
	Data string
}

func (t Target) String() string {
	if t.Path == "" {
		return t.Function + t.Data
	}
	return fmt.Sprintf("%s:%d", t.Path, t.Line)
}

// Owner says whose a breakpoint is.
type Owner int

// The owners.
const (
	Agent Owner = iota
	Person
	// Engine owns those that serve one call, such as an until location. They are not listed.
	Engine
)

// Lifetime says when a breakpoint ends, unless it is removed first.
type Lifetime int

// The lifetimes.
const (
	// Lasting ones apply to every session, now and later.
	Lasting Lifetime = iota
	// ThisSession includes its restarts.
	ThisSession
	ThisProcess
	UntilNextStop
)

// Spec is a breakpoint as it is wanted.
type Spec struct {
	Target
	// Spelling is the path as it was given, if that goes through a symlink.
	Spelling string
	Owner    Owner
	Lifetime Lifetime
	// Hidden ones are set inside the debugger, unknown to the adapter and the editor. DAP sets a file's
	// breakpoints all at once, one to a line, so only a hidden one can share its target with another.
	Hidden bool
	// Disabled is the person's doing, whoever owns it.
	Disabled bool
	// Traced lists the places of a trace, for the person.
	Traced string

	Condition string
	// HitCondition is N, >=N or %N.
	HitCondition string
	LogMessage   string

	// ID is the number that the agent sees, and Serial tells it from earlier ones with that ID. A Set gives both.
	ID, Serial int
}

// Spellings lists the paths to give the adapter, which matches them against what the compiler recorded.
func (s Spec) Spellings() []string {
	if s.Spelling == "" {
		return []string{s.Path}
	}
	return []string{s.Spelling, s.Path}
}

// Rule returns what the breakpoint does when it is reached.
func (s Spec) Rule() indebugger.Rule {
	return indebugger.Rule{At: s.String(), Condition: s.Condition, HitCondition: s.HitCondition, LogMessage: s.LogMessage}
}

// Place spells the target, and its condition, for the script.
func (s Spec) Place() indebugger.Place {
	return indebugger.Place{Function: s.Function, Paths: s.Spellings(), Line: s.Line, Condition: s.Condition}
}

// Breakpoint is a breakpoint of any owner, with what one session made of it.
type Breakpoint struct {
	Spec
	Binding
}

// Binding is an adapter's answer for one breakpoint.
type Binding struct {
	// Answered is false until a session has been given the breakpoint.
	Answered bool
	Bound    bool
	// BoundPath and BoundLine say where it really is, if that is known.
	BoundPath string
	BoundLine int
	Locations int
	// Foreign is set when a function's name bound in library code, which the agent may not have meant.
	Foreign bool
	Message string
	Hits    int
	// AdapterIDs has one id for each spelling, those that bound first.
	AdapterIDs []int
	// Stale is set when the source was edited after the build.
	Stale *indebugger.Staleness
	// BuiltAs is the path by which the program knows the file of an unbound breakpoint, if that is another.
	BuiltAs string
}

// Merge adds the binding of another spelling of the same target.
func (b Binding) Merge(other Binding) Binding {
	if !b.Answered || (other.Bound && !b.Bound) {
		b, other = other, b
	}
	b.Hits = max(b.Hits, other.Hits) // where both bind, each hit is one of both
	b.AdapterIDs = slices.Concat(b.AdapterIDs, other.AdapterIDs)
	return b
}

// IsAmong reports whether the adapter knows it by one of these ids.
func (b Binding) IsAmong(adapterIDs []int) bool {
	return slices.ContainsFunc(b.AdapterIDs, func(id int) bool { return slices.Contains(adapterIDs, id) })
}

// At returns the first breakpoint at a target, or nil.
func At(list []Breakpoint, target Target) *Breakpoint {
	if at := slices.IndexFunc(list, func(b Breakpoint) bool { return b.Target == target }); at >= 0 {
		return &list[at]
	}
	return nil
}

// ByTarget is At for many targets.
func ByTarget(list []Breakpoint) map[Target]*Breakpoint {
	targets := make(map[Target]*Breakpoint, len(list))
	for i := range slices.Backward(list) {
		targets[list[i].Target] = &list[i]
	}
	return targets
}
