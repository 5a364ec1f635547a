package indebugger

// These deal with the adapter's breakpoints.
var (
	// AttachRules gives lldb-dap's breakpoints their rules.
	AttachRules = Operation[AttachRulesRequest, Nothing]{"attachRules"}
	// DescribeBreakpoints says what DAP does not: where each bound, and how often it logged.
	DescribeBreakpoints = Operation[DescribeBreakpointsRequest, DescribeBreakpointsAnswer]{"describeBreakpoints"}
	// FindSplit picks the functions on which this LLDB would misplace a breakpoint, unless it skips no prologue.
	FindSplit = Operation[FunctionNames, FunctionNames]{"findSplit"}
	// FindLinked gives the paths through symlinks that a file was built under, if this LLDB would not match them itself.
	FindLinked = Operation[Place, Spellings]{"findLinked"}
	// SkipPrologues holds for the breakpoints that are made next.
	SkipPrologues = Operation[SkipProloguesRequest, Nothing]{"skipPrologues"}
	// Check parses expressions, and fails at the first that is wrong.
	Check = Operation[CheckRequest, Nothing]{"check"}
	// ForgetHits lets a place count its hits from 0 again.
	ForgetHits = Operation[ForgetHitsRequest, Nothing]{"forgetHits"}
	// FrequentHits tells whether the running program keeps passing breakpoints that do not stop it.
	FrequentHits = Operation[Nothing, FrequentHitsAnswer]{"frequentHits"}
)

// These keep the hidden breakpoints, which neither the adapter nor the editor knows.
var (
	// RunTo sets the one for an until location.
	RunTo = Operation[RunToRequest, RunToAnswer]{"runTo"}
	// StopAtThrows sets those that PrepareRequest.BreakOnThrow would have.
	StopAtThrows = Operation[Nothing, Nothing]{"stopAtThrows"}
	// Watch sets a watchpoint.
	Watch = Operation[WatchRequest, WatchAnswer]{"watch"}
	// Rearm puts back the watchpoints that the adapter deleted, and gives up those that have ended.
	Rearm = Operation[OwnerRequest, RearmAnswer]{"rearm"}
	// Release deletes them. While the program runs, it only disarms the breakpoints.
	Release = Operation[OwnerRequest, Nothing]{"release"}
	// Mute has an owner's watchpoint or trace pass every hit, or act again.
	Mute = Operation[MuteRequest, Nothing]{"mute"}
)

// These deal with stopping and resuming.
var (
	// Pause stops the program at its next hit, or sends an interrupt that does not wait.
	Pause = Operation[PauseRequest, Nothing]{"pause"}
	// CallOffPause undoes what Pause left in place.
	CallOffPause = Operation[Nothing, Nothing]{"callOffPause"}
	// Moment gives a text that changes whenever the program resumes, sooner than the adapter says so.
	Moment = Operation[Nothing, MomentAnswer]{"moment"}
	// Select makes a frame LLDB's selected one.
	Select = Operation[Frame, Nothing]{"select"}
)

// Rule is what a breakpoint does when it is reached. Its JSON is also stored, as a note, with the editor's breakpoints.
type Rule struct {
	// At names the place, under which hits are counted.
	At        string `json:"at,omitempty"`
	Condition string `json:"when,omitempty"`
	// HitCondition is N, >=N or %N.
	HitCondition string `json:"count,omitempty"`
	LogMessage   string `json:"log,omitempty"`
}

// AlwaysStops reports whether the rule is that of a plain breakpoint.
func (r Rule) AlwaysStops() bool { return r == Rule{At: r.At} }

// AttachRulesRequest holds the rules that have changed.
type AttachRulesRequest struct {
	Breakpoints []AttachedRule `json:"breakpoints"`
}

// AttachedRule is the rule of one of the adapter's breakpoints. With none, it always stops.
type AttachedRule struct {
	ID   int  `json:"id"`
	Rule Rule `json:"rule,omitzero"`
}

// DescribeBreakpointsRequest names some of the adapter's breakpoints.
type DescribeBreakpointsRequest struct {
	Breakpoints []NamedBreakpoint `json:"breakpoints"`
}

// NamedBreakpoint is an adapter's id, with the place of its rule.
type NamedBreakpoint struct {
	ID int    `json:"id"`
	At string `json:"at"`
}

// DescribeBreakpointsAnswer is in the order of the request.
type DescribeBreakpointsAnswer struct {
	Breakpoints []BreakpointDetails `json:"breakpoints"`
}

// FunctionNames are as breakpoints have them.
type FunctionNames struct {
	Names []string `json:"names"`
}

// Spellings are paths of one file.
type Spellings struct {
	Paths []string `json:"paths"`
}

// SkipProloguesRequest turns LLDB's setting on or off.
type SkipProloguesRequest struct {
	Skip bool `json:"skip"`
}

// BreakpointDetails describes a breakpoint by its first location.
type BreakpointDetails struct {
	Stale     *Staleness `json:"stale,omitempty"`
	Path      string     `json:"path"`
	Line      int        `json:"line"`
	Locations int        `json:"locations"`
	// Hits counts the passes at which its condition held.
	Hits int `json:"hits"`
}

// CheckRequest holds the expressions to parse.
type CheckRequest struct {
	Expressions []string `json:"expressions"`
}

// ForgetHitsRequest names a place as a rule does.
type ForgetHitsRequest struct {
	At string `json:"at"`
}

// FrequentHitsAnswer is the answer of FrequentHits.
type FrequentHitsAnswer struct {
	Frequent bool       `json:"frequent"`
	Slowest  *SlowPlace `json:"slowest,omitempty"`
}

// SlowPlace is one at which the program keeps stopping, as no gate decides its hits.
type SlowPlace struct {
	Function string `json:"function"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	// Hits are those since the program was resumed, and Seconds the time since the first.
	Hits    int     `json:"hits"`
	Seconds float64 `json:"seconds"`
	// Why completes "because", and says what would be faster.
	Why string `json:"why"`
}

// Place is a function, or a line of a file under each of its spellings.
type Place struct {
	Function  string   `json:"function,omitempty"`
	Paths     []string `json:"paths"`
	Line      int      `json:"line"`
	Condition string   `json:"when"`
}

// RunToRequest describes an until location.
type RunToRequest struct {
	Owner string `json:"owner"`
	Place Place  `json:"place"`
	Rule  Rule   `json:"rule,omitzero"`
}

// RunToAnswer says whether the program has code there.
type RunToAnswer struct {
	Bound bool `json:"bound"`
}

// AccessKind is the kind of access that a watchpoint stops at.
type AccessKind string

// The kinds of access.
const (
	AccessWrite     AccessKind = "write"
	AccessRead      AccessKind = "read"
	AccessReadWrite AccessKind = "readWrite"
)

// WatchRequest names memory by an expression in a frame.
type WatchRequest struct {
	Frame
	Owner      string     `json:"owner"`
	Expression string     `json:"expression"`
	Access     AccessKind `json:"access"`
	Condition  string     `json:"condition,omitempty"`
}

// WatchAnswer describes the watched memory.
type WatchAnswer struct {
	Text    string `json:"text"`
	Address string `json:"address"`
	Size    int    `json:"size"`
	// EndsWith names the function whose local it is.
	EndsWith string `json:"endsWith"`
}

// CodePlace is a place in the code.
type CodePlace struct {
	Function string `json:"function"`
	Path     string `json:"path,omitempty"`
	Line     int    `json:"line,omitempty"`
	// Stale is set when the source was edited after the build.
	Stale bool `json:"stale,omitempty"`
	// Inside names the library function that did the work for this line.
	Inside string `json:"inside,omitempty"`
}

// Access is the read or write at which a watchpoint stopped.
type Access struct {
	Owner   string    `json:"owner"`
	Changed bool      `json:"changed"`
	Old     string    `json:"old"`
	New     string    `json:"new"`
	By      CodePlace `json:"by"`
}

// OwnerRequest names the hidden breakpoints of every owner that begins as given.
type OwnerRequest struct {
	Owner string `json:"owner"`
	// Stopped is set when the program is known to be stopped.
	Stopped bool `json:"stopped,omitempty"`
}

// MuteRequest names the owner in full.
type MuteRequest struct {
	Owner string `json:"owner"`
	Muted bool   `json:"muted"`
}

// RearmAnswer lists the watchpoints that have ended.
type RearmAnswer struct {
	Ended []EndedWatch `json:"ended"`
}

// EndedWatch is a watchpoint that has ended.
type EndedWatch struct {
	Owner string `json:"owner"`
	// Returned names the function whose return ended it. Without one, the person's took its slot.
	Returned string `json:"returned,omitempty"`
}

// Landmark says what a hidden breakpoint is for.
type Landmark string

// The landmarks.
const (
	AtEntry Landmark = "entry"
	AtUntil Landmark = "until"
	AtThrow Landmark = "throw"
	AtPanic Landmark = "panic"
	AtTrace Landmark = "trace"
	// AtTest is the first line of a test.
	AtTest Landmark = "test"
	// AtFailure is a test's failed assertion.
	AtFailure Landmark = "failure"
	// AtRace is ThreadSanitizer's report of a data race or, in LLDB 18, any sanitizer's report.
	AtRace Landmark = "race"
	// AtSameStop is where a second run is as the first one was.
	AtSameStop Landmark = "same"
)

// IsForOneStop reports whether its breakpoint goes at the first stop.
func (l Landmark) IsForOneStop() bool { return l == AtUntil || l == AtTrace || l == AtSameStop }

// PauseRequest is sent again, with Insist, until the program has stopped.
type PauseRequest struct {
	Insist bool `json:"insist,omitempty"`
}

// MomentAnswer is the answer of Moment.
type MomentAnswer struct {
	Moment string `json:"moment"`
}
