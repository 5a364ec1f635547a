package indebugger

// These come before and after each run of the program.
var (
	// BeginRun prepares a step or a continue, which the adapter is then asked for.
	BeginRun = Operation[BeginRunRequest, BeginRunAnswer]{"beginRun"}
	// Causes says what each thread has to do with the stop.
	Causes = Operation[CausesRequest, CausesAnswer]{"causes"}
	// ClearGates gives the program its own code again after a pause, at which LLDB calls nothing of ours. It also drops stale frames.
	ClearGates = Operation[Nothing, Nothing]{"clearGates"}
	// AbandonStep drops an interrupted step, whose end would stop some later move.
	AbandonStep = Operation[Nothing, Nothing]{"abandonStep"}
)

// StepKind says how far a step goes.
type StepKind string

// The kinds of step.
const (
	StepOver StepKind = "over"
	StepInto StepKind = "into"
	StepOut  StepKind = "out"
)

// BeginRunRequest is for a continue, unless it has a Step.
type BeginRunRequest struct {
	Thread int      `json:"thread"`
	Step   StepKind `json:"step,omitempty"`
	// Target names the function that a step into is to enter.
	Target string `json:"target,omitempty"`
	// GoesOn is set when a stop is passed over, so that any step goes on.
	GoesOn bool `json:"goesOn,omitempty"`
	// Gates is for a session that Prepare had no part in.
	Gates string `json:"gates,omitempty"`
}

// BeginRunAnswer says which request the adapter needs.
type BeginRunAnswer struct {
	// ByBreakpoints is set when the step has a breakpoint wherever it may end, so that a continue makes it.
	ByBreakpoints bool `json:"byBreakpoints"`
}

// CausesRequest names the thread that was being stepped, or 0.
type CausesRequest struct {
	Stepper int `json:"stepper"`
	// Report is answered too if the step has plainly ended, which saves a round trip.
	Report *StopRequest `json:"report,omitempty"`
}

// CausesAnswer lists the threads that LLDB gives a reason.
type CausesAnswer struct {
	Threads []ThreadReason `json:"threads"`
	// HeededPause is set when the script stopped the program because a pause was asked for.
	HeededPause bool `json:"heededPause"`
	// Incidental is set when a signal that passes, or a hit that was counted already, would explain the stop.
	Incidental bool `json:"incidental"`
	// StepperLives is set when the stepped thread exists, and MidStep when its step is not over.
	StepperLives bool `json:"stepperLives"`
	MidStep      bool `json:"midStep"`
	// Event says what ended a step, if that was no ordinary flow. Caveat is a note for its report.
	Event  string `json:"event,omitempty"`
	Caveat string `json:"caveat,omitempty"`

	Report *StopAnswer `json:"report,omitempty"`
}

// ReasonKind is what a thread met.
type ReasonKind string

// The kinds of reason.
const (
	// ReasonBreakpoint is one of the adapter's breakpoints, whatever its rule said.
	ReasonBreakpoint ReasonKind = "breakpoint"
	// ReasonReached is a hidden or one-shot breakpoint that said to stop.
	ReasonReached ReasonKind = "reached"
	// ReasonDeleted is a breakpoint that no longer exists.
	ReasonDeleted    ReasonKind = "deleted"
	ReasonWatchpoint ReasonKind = "watchpoint"
	ReasonStepped    ReasonKind = "stepped"
	// ReasonRemovedTrap is the trap of a breakpoint that was taken out just before.
	ReasonRemovedTrap ReasonKind = "removedTrap"
	// ReasonOther is a signal, an exception or anything else that stops a program.
	ReasonOther ReasonKind = "other"
	// ReasonNone is something that does not stop a program.
	ReasonNone ReasonKind = "none"
)

// ThreadReason is one thread's part in a stop.
type ThreadReason struct {
	ID          int        `json:"id"`
	Kind        ReasonKind `json:"kind"`
	Description string     `json:"description"`
	Reached     Landmark   `json:"reached,omitempty"`
	// Hit holds the ids of the adapter's breakpoints that it stands at.
	Hit      []int     `json:"hit,omitempty"`
	Verdicts []Verdict `json:"verdicts,omitempty"`
	// Held is set when it seems not to have moved since the last stop.
	Held bool `json:"held,omitempty"`
	// Placed is set when it was taken out of a gate, so that what the adapter says of it is untrue.
	Placed bool `json:"placed,omitempty"`
}

// Verdict is what a rule said at a hit.
type Verdict struct {
	Rule
	Stop bool `json:"stop"`
}
