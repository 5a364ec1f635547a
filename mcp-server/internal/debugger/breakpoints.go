package debugger

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// MaxBreakpoints is the most that an agent may have.
const MaxBreakpoints = 1000

// Place is a line of a file, or a function. Each place has one breakpoint at most.
type Place struct {
	// Path is absolute, with symlinks resolved.
	Path     string
	Line     int
	Function string
}

func (p Place) String() string {
	if p.Function != "" {
		return p.Function
	}
	return fmt.Sprintf("%s:%d", p.Path, p.Line)
}

// BreakpointSpec is a breakpoint as the agent asks for it.
type BreakpointSpec struct {
	Place
	// Spelling is the path as it was given, if that goes through a symlink.
	Spelling     string
	Condition    string
	HitCondition string
	LogMessage   string
	// Temporary ones end with their session.
	Temporary bool
}

// Spellings lists the paths to give the adapter, which matches them against what the compiler recorded.
func (b BreakpointSpec) Spellings() []string {
	if b.Spelling == "" {
		return []string{b.Path}
	}
	return []string{b.Spelling, b.Path}
}

// Rule returns what the breakpoint does when it is reached.
func (b BreakpointSpec) Rule() adapter.Rule {
	return adapter.Rule{At: b.String(), Condition: b.Condition, HitCondition: b.HitCondition, LogMessage: b.LogMessage}
}

// Breakpoint is a breakpoint of any owner, with what one session made of it.
type Breakpoint struct {
	BreakpointSpec
	// ID is the number that the agent sees.
	ID      int
	Persons bool
	// Disabled only occurs in the person's.
	Disabled bool
	// Data says what a watchpoint watches.
	Data string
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
	Message   string
	Hits      int
	// AdapterIDs has one id for each spelling, those that bound first.
	AdapterIDs []int
	// OlderBinary names the binary that the source is newer than.
	OlderBinary string
}

// Merge adds the binding of another spelling of the same place.
func (b Binding) Merge(other Binding) Binding {
	if !b.Answered || (other.Bound && !b.Bound) {
		b, other = other, b
	}
	b.Hits += other.Hits
	b.AdapterIDs = slices.Concat(b.AdapterIDs, other.AdapterIDs)
	return b
}

// BreakpointStore is where breakpoints live: an editor's window, or a headless session.
type BreakpointStore interface {
	Breakpoints() []Breakpoint
	// SetBreakpoints replaces the agent's at those places, and leaves the person's alone.
	SetBreakpoints(ctx context.Context, specs []BreakpointSpec) error
	// RemoveBreakpoints removes the agent's at those places.
	RemoveBreakpoints(ctx context.Context, places []Place) error
}

// Store returns where this session's breakpoints live.
func (s *Session) Store() BreakpointStore { return s.backend }

// Breakpoints lists those that apply to this session, by id.
func (s *Session) Breakpoints() []Breakpoint {
	all := append(s.backend.Breakpoints(), s.Watchpoints()...)
	for i, b := range all {
		// A line that was added since the build is the usual reason.
		if b.Answered && !b.Bound && isNewer(b.Path, s.Program) {
			all[i].OlderBinary = s.Program
		}
	}
	slices.SortFunc(all, func(a, b Breakpoint) int { return a.ID - b.ID })
	return all
}

// Refine adds to the breakpoints what DAP does not tell, if the script can.
func (s *Session) Refine(ctx context.Context, breakpoints []Breakpoint) {
	var asked []arguments
	var bound []*Breakpoint
	for i := range breakpoints {
		if b := &breakpoints[i]; b.Bound && len(b.AdapterIDs) > 0 && len(asked) < maxRefined {
			asked, bound = append(asked, arguments{"id": b.AdapterIDs[0], "at": b.String()}), append(bound, b)
		}
	}
	var answer struct {
		Breakpoints []struct {
			Binary, Path          string
			Line, Locations, Hits int
		}
	}
	if state := s.Status().State; len(asked) == 0 || state == Exited || state == Starting ||
		s.Script(ctx, AnyStop, "describeBreakpoints", arguments{"breakpoints": asked}, &answer) != nil {
		return
	}
	for i, detail := range Of(Window{Count: len(bound)}, answer.Breakpoints) {
		b := bound[i]
		b.Locations = detail.Locations
		if b.Function != "" {
			b.BoundPath, b.BoundLine = detail.Path, detail.Line
		}
		if b.LogMessage != "" && !b.Persons {
			b.Hits = detail.Hits
		}
		if isNewer(detail.Path, detail.Binary) {
			b.OlderBinary = detail.Binary
		}
	}
}

// maxRefined keeps the request within the size of one command.
const maxRefined = 200

func isNewer(source, binary string) bool {
	sourceInfo, sourceErr := os.Stat(source)
	binaryInfo, binaryErr := os.Stat(binary)
	return sourceErr == nil && binaryErr == nil && sourceInfo.ModTime().After(binaryInfo.ModTime())
}

// CheckSyntax has the session's own parser look at a breakpoint's condition.
func (s *Session) CheckSyntax(ctx context.Context, spec BreakpointSpec) error {
	if state := s.Status().State; spec.Condition == "" || state == Exited || state == Starting {
		return nil
	}
	var failure indebugger.Failure
	if err := s.Script(ctx, AnyStop, "check", arguments{"expressions": []string{spec.Condition}}, nil); errors.As(err, &failure) {
		return errCondition(spec.Condition, string(failure))
	}
	return nil
}

// BeginChange comes before a change of breakpoints, which LLDB takes badly while the program runs:
// it can freeze if it is deciding a hit, and stops at a breakpoint that is half set or half removed.
func (s *Session) BeginChange(ctx context.Context, places []Place) (end func(), err error) {
	if !s.Profile.Scripted {
		return func() {}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, cleanUpLimit)
	defer cancel()
	s.SettledStatus(ctx) // while the stop's breakpoints are still there
	end = s.holdSettling(ctx)
	if s.keepsPassingHits(ctx) {
		end()
		return nil, fmt.Errorf("nothing was changed: session %s keeps passing a logpoint or a conditional breakpoint, and %s can freeze if breakpoints "+
			"change meanwhile; call pause on it, repeat this call, then call continue_execution", s.ID, s.Profile.Name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if next := s.status.Stop + 1; s.status.State == Running {
		if s.changes.before != next {
			s.changes = runChanges{before: next}
		}
		s.changes.places = slices.Concat(s.changes.places, places)
	}
	return end, nil
}

// firstHits is the time in which a run that has just begun shows whether its hits are frequent.
const firstHits = 50 * time.Millisecond

func (s *Session) keepsPassingHits(ctx context.Context) bool {
	status := s.Status()
	if status.State != Running || !slices.ContainsFunc(s.backend.Breakpoints(), func(b Breakpoint) bool { return !b.Rule().AlwaysStops() }) ||
		s.runEndsWithin(ctx, status, firstHits) {
		return false
	}
	var hits struct{ Frequent bool }
	return s.Script(ctx, AnyStop, "frequentHits", nil, &hits) == nil && hits.Frequent && s.Status().State == Running
}

// ForgetHits lets a new breakpoint count from 0, whatever was on its place before.
func (s *Session) ForgetHits(ctx context.Context, spec BreakpointSpec) {
	if spec.HitCondition+spec.LogMessage != "" && s.Status().State != Starting {
		_ = s.Script(ctx, AnyStop, "forgetHits", arguments{"at": spec.String()}, nil) // without the script, the adapter counts
	}
}

func errCondition(condition, why string) error {
	return fmt.Errorf("the condition `%.200s` does not parse: %s; correct it, as nothing was set", condition, why)
}

var (
	hitCondition = regexp.MustCompile(`^(?:(>=|%)|==?)?\s*([1-9]\d{0,8})$`)
	// opaque matches literals, and the tokens that would pass for slips: 1'000, <=>, ..= and <T>::.
	opaque           = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\b\d\w*('\w+)+|<=>|\.\.=|<[\w: ]+>::`)
	assignment       = regexp.MustCompile(`(^|[^=!<>])=($|[^=])`)
	danglingOperator = regexp.MustCompile(`(^\s*([=<>|/%^?,]|&&|!=))|(([=<|&/%^!~,+-]|[^.]\*|[^.]\?|\s>|->|[^\d]\.)\s*$)|[=<>]=\s*[=<>]`)
)

// Checked returns the spec in its one spelling, or says what is wrong with it. It
// catches the slips that need no parser, since a breakpoint may be set before any debugger runs.
func (b BreakpointSpec) Checked() (BreakpointSpec, error) {
	b.Condition = strings.TrimSpace(b.Condition)
	if b.HitCondition != "" {
		match := hitCondition.FindStringSubmatch(strings.TrimSpace(b.HitCondition))
		if match == nil {
			return b, fmt.Errorf("hitCondition %.40q is not understood; write N for that hit only, >=N, or %%N for every Nth, with N from 1", b.HitCondition)
		}
		b.HitCondition = match[1] + match[2]
	}
	return b, CheckCondition(b.Condition)
}

// CheckCondition catches the plain slips in a condition. An empty one is fine.
func CheckCondition(condition string) error {
	code := opaque.ReplaceAllString(condition, "0")
	switch {
	case strings.ContainsAny(code, `"'`):
		return errCondition(condition, "a quote is not closed")
	case strings.Count(code, "(") != strings.Count(code, ")") || strings.Count(code, "[") != strings.Count(code, "]"):
		return errCondition(condition, "its brackets do not match")
	case danglingOperator.MatchString(code):
		return errCondition(condition, "an operator lacks its operand")
	case assignment.MatchString(code):
		return errCondition(condition, "= assigns, and == compares")
	}
	return nil
}
