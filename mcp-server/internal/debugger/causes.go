package debugger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// Several threads can have a reason at one stop, and LLDB's adapters name any of
// them, even one whose breakpoint's rule said not to stop. This file finds the real one.

// stopParts is the script's account of the threads that have a reason, and of the one that the agent was stepping.
type stopParts struct {
	Threads               []threadsPart
	StepperLives, MidStep bool
	// HeededPause is set when the script stopped the program because a pause was asked for.
	HeededPause bool
}

type threadsPart struct {
	ID int
	// Kind is breakpoint, reached, deleted, watchpoint, stepped, removedTrap, other or none.
	Kind, Description string
	Hit               []int
	Verdicts          []verdict
	// Held is set when it seems not to have moved since the last stop.
	Held bool
}

type verdict struct {
	adapter.Rule
	Stop bool
}

// circumstances are what led to a stop.
type circumstances struct {
	// stepper is the thread that the agent stepped. continued is set when no one stepped any.
	stepper   int
	continued bool
	// LLDB applies no rule to a hit that meets a pause, or a change of its breakpoint.
	paused  bool
	changed []Place
}

// How surely a thread stopped the program.
const (
	noCause = iota
	possibleCause
	sureCause
)

// cause prefers the adapter's own choice among the threads that stopped the program.
func (p stopParts) cause(told StopEvent, led circumstances, listed []Breakpoint) StopEvent {
	led.paused = led.paused || p.HeededPause
	event, best := StopEvent{}, noCause
	for _, thread := range p.Threads {
		own, weight := thread.event(led, listed)
		if thread.Kind == "deleted" && led.changed == nil && thread.ID == told.ThreadID && (led.stepper == 0 || led.stepper == thread.ID) {
			own.Hit, weight = told.Hit, possibleCause // it may have gone since the stop
		}
		if weight == noCause || weight < best || (weight == best && thread.ID != told.ThreadID) {
			continue
		}
		if event, best = own, weight; thread.ID == told.ThreadID {
			event.Reason, event.Description = told.Reason, told.Description
			if thread.Kind == "watchpoint" {
				event.Hit = told.Hit
			}
		}
	}
	switch {
	case led.paused && best < sureCause:
		return StopEvent{Reason: "pause", ThreadID: told.ThreadID}
	case best != noCause:
		return event
	case p.StepperLives:
		return StopEvent{Reason: "step", ThreadID: led.stepper}
	case told.Reason == "step" || led.changed != nil || p.first("stepped") != 0 || p.first("removedTrap") != 0:
		return StopEvent{Reason: "step", ThreadID: cmp.Or(p.first("stepped"), told.ThreadID)}
	default:
		// Nothing explains it away. A breakpoint that has gone or been disabled since leaves no trace.
		return StopEvent{Reason: told.Reason, Description: told.Description, ThreadID: told.ThreadID}
	}
}

// first returns a thread of that kind, or 0.
func (p stopParts) first(kind string) int {
	for _, thread := range p.Threads {
		if thread.Kind == kind {
			return thread.ID
		}
	}
	return 0
}

func (t threadsPart) event(led circumstances, listed []Breakpoint) (event StopEvent, weight int) {
	event = StopEvent{Reason: "breakpoint", Description: t.Description, ThreadID: t.ID}
	for _, id := range t.Hit {
		if own := t.weigh(id, led, listed); own != noCause {
			event.Hit, weight = append(event.Hit, id), max(weight, own)
		}
	}
	switch t.Kind {
	case "reached":
		return event, sureCause
	case "watchpoint":
		event.Reason, weight = "data breakpoint", sureCause
	case "other":
		if event.Reason, weight = "exception", sureCause; strings.Contains(t.Description, "SIGSTOP") {
			weight = possibleCause
		}
	}
	if t.Held && led.stepper != 0 && led.stepper != t.ID {
		return event, noCause
	} else if t.Held {
		return event, min(weight, possibleCause)
	}
	return event, weight
}

func (t threadsPart) weigh(hit int, led circumstances, listed []Breakpoint) int {
	at := slices.IndexFunc(listed, func(b Breakpoint) bool { return b.Data == "" && slices.Contains(b.AdapterIDs, hit) })
	if at < 0 {
		return sureCause
	}
	rule := listed[at].Rule()
	saidStop := func(v verdict) bool {
		v.At = rule.At // an edit of the source moves a breakpoint, and the script keeps the old place
		return v == verdict{rule, true}
	}
	switch {
	case rule.AlwaysStops() || slices.ContainsFunc(t.Verdicts, saidStop):
		return sureCause
	case led.paused || (slices.Contains(led.changed, listed[at].Place) && !listed[at].Persons) || slices.Contains(t.Verdicts, verdict{rule, false}):
		return noCause
	default:
		return possibleCause // the adapter decides the person's rules, and does not say how
	}
}
