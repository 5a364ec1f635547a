package debugger

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Cause is why the program stopped.
type Cause int

// The causes.
const (
	// CauseOther is one that only the adapter's words describe, such as an exec.
	CauseOther Cause = iota
	CauseStep
	CauseBreakpoint
	CauseWatchpoint
	// CauseException is also a signal, or a sanitizer's report.
	CauseException
	CausePause
	CauseAttach
)

// reasons spells each cause as DAP does.
var reasons = map[Cause]string{
	CauseStep: "step", CauseBreakpoint: "breakpoint", CauseWatchpoint: "data breakpoint", CauseException: "exception", CausePause: "pause", CauseAttach: "attach",
}

// Outcome is why, and in which thread, a run ended.
type Outcome struct {
	Cause Cause
	// Reason and Description are the adapter's words, where those are right.
	Reason, Description string
	ThreadID            int
	// Hit holds the adapter's ids of the breakpoints that stopped that thread.
	Hit []int
	// Landmark names the hidden breakpoint that did.
	Landmark indebugger.Landmark
	// Event says what ended a step, if that was no ordinary flow, and Caveat is a note for its report.
	Event, Caveat string
	// Loop is set at a pause, once the call that does not return is known.
	Loop *indebugger.Loop
}

func outcome(cause Cause, thread int) Outcome {
	return Outcome{Cause: cause, Reason: reasons[cause], ThreadID: thread}
}

// facts are all that is known of a stop, apart from the run that led to it.
type facts struct {
	event  StopEvent
	origin Origin
	// stopsAtMain is set when the launch was to stop there.
	stopsAtMain bool
	// remote is set for a stub's program, and arrival once its first stop has been looked into.
	remote  bool
	arrival *indebugger.ArriveAnswer
	// threads and listed are set once a stop in doubt has been looked into. Only LLDB tells of its threads.
	threads *indebugger.CausesAnswer
	listed  []breakpoints.Breakpoint
}

// mayBeArrival reports whether the stop may be the one in which a stub held its program for us.
// CodeLLDB can tell of that one twice.
func (f facts) mayBeArrival(r run) bool {
	return f.remote && r.by != theAgent && !r.begun && causeOf(f.event.Reason) != CauseBreakpoint
}

// action is what to do at a stop.
type action int

const (
	report action = iota
	// resume passes over a stop that nobody wants.
	resume
	// keepStepping passes over one that came in the middle of a step, which the debugger still has.
	keepStepping
)

type verdict struct {
	Outcome
	next action
	// hits holds the adapter's ids of the breakpoints that any thread really stopped at, once for each thread.
	hits []int
	// waiting holds the outcomes of the other threads that would have stopped the program.
	waiting []Outcome
	// abandonStep is set when the stop has cut a step short.
	abandonStep bool
	// inDoubt is set when more facts could change the verdict.
	inDoubt bool
}

// classify decides why the program stopped, and what to do about it. Nothing else does.
func classify(r run, f facts) verdict {
	if f.arrival != nil && f.arrival.Held {
		v := verdict{Outcome: outcome(CauseAttach, f.event.ThreadID)}
		if f.arrival.RunsOn {
			v.next = resume
		}
		return v
	}
	v := byAdapter(r, f)
	v.inDoubt = v.inDoubt || f.mayBeArrival(r)
	midStep := f.threads != nil && f.threads.MidStep
	if f.threads != nil && !isProgramsFault(f) {
		v = byThreads(r, f, v.Outcome)
	}
	switch {
	case v.Cause != CauseStep:
		v.abandonStep = midStep
	case midStep:
		v.next = keepStepping
	case r.by == theAgent && r.continues():
		v.next = resume // it is the end of an old step, which a pause or a breakpoint had interrupted
	case f.threads == nil:
	case isUnwanted(r, f) && r.continues() && firstThread(f, indebugger.ReasonStepped) == 0:
		v.next = resume
	}
	return v
}

// isUnwanted reports whether a stop with no other cause is explained: by a signal that passes,
// or by a hit that came while its breakpoint was being set or removed.
func isUnwanted(r run, f facts) bool {
	return r.changed != nil || f.threads.Incidental || firstThread(f, indebugger.ReasonRemovedTrap) != 0
}

// byAdapter goes by the adapter's account, and what the run was for.
func byAdapter(r run, f facts) verdict {
	e := f.event
	told := Outcome{Cause: causeOf(e.Reason), Reason: e.Reason, Description: e.Description, ThreadID: e.ThreadID, Hit: e.Hit}
	interrupted := inspect.IsInterrupt(e.Description) || (f.remote && strings.Contains(e.Description, "SIGINT"))
	// LLDB's own breakpoints have negative numbers.
	caughtInDebugger := told.Cause == CauseStep || strings.HasPrefix(e.Description, "breakpoint -")
	switch {
	case told.Cause == CausePause:
	case r.by == theStart && f.origin == Attached && !f.remote && (e.Reason == "entry" || interrupted):
		return verdict{Outcome: outcome(CauseAttach, e.ThreadID)}
	case r.pauseRequested && (interrupted || caughtInDebugger):
		told.Cause, told.Reason, told.Hit = CausePause, reasons[CausePause], nil
	case told.Cause == CauseStep:
		told.Hit = nil // gdb lists one whose rule did not stop the program
		return verdict{Outcome: told, inDoubt: r.by == theAgent}
	default:
		told.Landmark = visibleLandmark(r, f, told.Cause)
		mayPass := told.Cause == CauseBreakpoint || told.Cause == CauseWatchpoint || (strings.Contains(e.Description, "SIG") && !crashes.MatchString(e.Description))
		mayBeOld := strings.Contains(e.Description, "SIGSTOP") && r.by == theAgent && !f.remote // a thread that has not run since a pause keeps its signal
		mayBeOurs := faults.MatchString(e.Description) && !f.remote && f.threads == nil
		return verdict{Outcome: told, hits: e.Hit, inDoubt: (mayPass || mayBeOld || mayBeOurs) && f.origin != CoreFile}
	}
	return verdict{Outcome: told}
}

// crashes are the signals that always stop a program.
var crashes = regexp.MustCompile(`SIG(SEGV|BUS|FPE|ILL|ABRT|SYS|STOP)`)

// faults are those that a gate or a probe can cause. The script undoes them, but the adapter may name one as the cause of a stop.
var faults = regexp.MustCompile(`SIG(SEGV|BUS|ILL)`)

func isProgramsFault(f facts) bool {
	return faults.MatchString(f.event.Description) && !slices.ContainsFunc(f.threads.Threads, func(thread indebugger.ThreadReason) bool {
		return thread.ID == f.event.ThreadID && thread.Kind != indebugger.ReasonOther
	})
}

func causeOf(reason string) Cause {
	for cause, spelled := range reasons {
		if reason == spelled {
			return cause
		}
	}
	if strings.HasSuffix(reason, " breakpoint") {
		return CauseBreakpoint
	}
	return CauseOther
}

// visibleLandmark recognises the stops that, with no hidden breakpoints, the adapter makes for us.
func visibleLandmark(r run, f facts, cause Cause) indebugger.Landmark {
	hit := func(owners ...breakpoints.Owner) bool {
		return slices.ContainsFunc(f.listed, func(b breakpoints.Breakpoint) bool { return slices.Contains(owners, b.Owner) && b.IsAmong(f.event.Hit) })
	}
	switch first := r.by == theStart; {
	case first && f.stopsAtMain && f.event.Reason == "entry":
		return indebugger.AtEntry
	case first && f.stopsAtMain && cause == CauseBreakpoint && f.event.Description == "" && !hit(breakpoints.Agent, breakpoints.Person):
		return indebugger.AtEntry
	case !first && hit(breakpoints.Engine):
		return indebugger.AtUntil
	}
	return ""
}

// How surely a thread stopped the program.
const (
	noCause = iota
	possibleCause
	sureCause
)

// byThreads finds the threads that really stopped the program. First comes the one that
// the run was for, or else the adapter's choice.
func byThreads(r run, f facts, told Outcome) (v verdict) {
	paused := r.pauseRequested || f.threads.HeededPause
	var causes [sureCause + 1][]Outcome
	reacher := 0
	for _, thread := range f.threads.Threads {
		own, weight := threadOutcome(r, paused, thread, f)
		isTold := thread.ID == told.ThreadID
		if thread.Kind == indebugger.ReasonDeleted && r.changed == nil && isTold && (r.stepper == 0 || r.stepper == thread.ID) {
			own.Hit, weight = told.Hit, possibleCause // it may have gone since the stop
		}
		if isTold && !thread.Placed {
			own.Cause, own.Reason, own.Description = told.Cause, told.Reason, told.Description
			if thread.Kind == indebugger.ReasonWatchpoint {
				own.Hit = told.Hit
			}
		}
		if weight == sureCause {
			v.hits = append(v.hits, own.Hit...)
		}
		if own.Landmark.IsForOneStop() && weight == sureCause {
			reacher = cmp.Or(reacher, thread.ID)
		}
		causes[weight] = append(causes[weight], own)
	}
	sure, possible := putFirst(causes[sureCause], r.stepper, reacher, told.ThreadID), putFirst(causes[possibleCause], told.ThreadID)
	hasStepped := f.threads.StepperLives && !f.threads.MidStep
	switch stepped := firstThread(f, indebugger.ReasonStepped); {
	case len(sure) > 0 && (!hasStepped || sure[0].ThreadID == r.stepper):
		v.Outcome, v.waiting = sure[0], sure[1:]
	case paused && len(sure) == 0:
		v.Outcome = outcome(CausePause, told.ThreadID)
	case len(possible) > 0 && !hasStepped:
		v.Outcome, v.hits = possible[0], possible[0].Hit
	case f.threads.StepperLives:
		v.Outcome, v.waiting = outcome(CauseStep, r.stepper), sure
	case told.Cause == CauseStep || stepped != 0 || isUnwanted(r, f):
		v.Outcome = outcome(CauseStep, cmp.Or(stepped, told.ThreadID))
	default:
		// Nothing explains it away. A breakpoint that has gone or been disabled since leaves no trace.
		v.Outcome = Outcome{Cause: told.Cause, Reason: told.Reason, Description: told.Description, ThreadID: told.ThreadID}
	}
	if v.ThreadID == r.stepper {
		v.Event, v.Caveat = f.threads.Event, f.threads.Caveat
	}
	return v
}

// putFirst moves the outcome of the first of these threads that has one to the front.
func putFirst(outcomes []Outcome, threads ...int) []Outcome {
	for _, thread := range threads {
		if at := slices.IndexFunc(outcomes, func(o Outcome) bool { return o.ThreadID == thread }); at >= 0 {
			return slices.Concat(outcomes[at:at+1], outcomes[:at], outcomes[at+1:])
		}
	}
	return outcomes
}

// firstThread returns one with that kind of reason, or 0.
func firstThread(f facts, kind indebugger.ReasonKind) int {
	for _, thread := range f.threads.Threads {
		if thread.Kind == kind {
			return thread.ID
		}
	}
	return 0
}

func threadOutcome(r run, paused bool, thread indebugger.ThreadReason, f facts) (own Outcome, weight int) {
	cause, hit := CauseBreakpoint, []int(nil)
	for _, id := range thread.Hit {
		if one := weighHit(r, paused, thread, id, f.listed); one != noCause {
			hit, weight = append(hit, id), max(weight, one)
		}
	}
	switch thread.Kind {
	case indebugger.ReasonReached:
		weight, thread.Held = sureCause, false
	case indebugger.ReasonWatchpoint:
		cause, weight = CauseWatchpoint, sureCause
	case indebugger.ReasonOther:
		if cause, weight = CauseException, sureCause; inspect.IsInterrupt(thread.Description) {
			weight = possibleCause
		}
	default:
	}
	if thread.Held && (r.stepper != 0 || f.threads.Incidental) {
		weight = noCause
	} else if thread.Held {
		weight = min(weight, possibleCause)
	}
	own = outcome(cause, thread.ID)
	own.Description, own.Hit, own.Landmark = thread.Description, hit, thread.Reached
	return own, weight
}

func weighHit(r run, paused bool, thread indebugger.ThreadReason, id int, listed []breakpoints.Breakpoint) int {
	at := slices.IndexFunc(listed, func(b breakpoints.Breakpoint) bool { return b.Data == "" && slices.Contains(b.AdapterIDs, id) })
	if at < 0 {
		return sureCause
	}
	b, rule := listed[at], listed[at].Rule()
	saidStop := func(v indebugger.Verdict) bool {
		v.At = rule.At // an edit of the source moves a breakpoint, and the script keeps the old place
		return v.Stop && v.Rule == rule
	}
	switch {
	case rule.AlwaysStops() || slices.ContainsFunc(thread.Verdicts, saidStop):
		return sureCause
	case slices.Contains(thread.Verdicts, indebugger.Verdict{Rule: rule}):
		return noCause
	case paused || (b.Owner != breakpoints.Person && slices.Contains(r.changed, b.Target)):
		return noCause // LLDB applies no rule to a hit that meets a pause, or a change of its breakpoint
	default:
		return possibleCause // the adapter decides the person's rules, and does not say how
	}
}
