package moves

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// A hit is a thread's pass, by their numbers.
type hit struct{ thread, pass int }

func (h hit) String() string { return fmt.Sprintf("pass %d of thread %d", h.pass, h.thread) }

// A condition is an expression for the debugger, and the same in Go. The zero value always holds.
type condition struct {
	text  string
	holds func(hit, pass) bool
}

func randomCondition(r *rand.Rand, like hit, depth int) condition {
	switch divisor := 2 + r.IntN(2); r.IntN(5) {
	case 0:
		return condition{"me->n < 0", func(hit, pass) bool { return false }}
	case 1:
		return condition{fmt.Sprint("me->id == ", like.thread), func(h hit, _ pass) bool { return h.thread == like.thread }}
	case 2:
		return condition{fmt.Sprintf("depth == %d && me->n > %d", depth, like.pass), func(h hit, p pass) bool { return p.depth == depth && h.pass > like.pass }}
	default:
		rest := r.IntN(divisor)
		return condition{fmt.Sprintf("me->n %% %d == %d", divisor, rest), func(h hit, _ pass) bool { return h.pass%divisor == rest }}
	}
}

// A rule is a breakpoint, a logpoint, an until or a traced place.
type rule struct {
	id, line     int
	condition    condition
	hitCondition string
	logs         bool
	// counted has the passes, from when it was set to the program's end, that are on its line and meet its condition.
	counted []hit
	// reported has those at which it has stopped the program.
	reported map[hit]bool
	// unseen counts the stops that may have been its own, where the end of a trace was given as the cause.
	unseen int
}

func (r *rule) String() string {
	if r.id == 0 {
		return fmt.Sprint("the location at line ", r.line)
	}
	return fmt.Sprintf("breakpoint %d at line %d", r.id, r.line)
}

// count fills in the passes to come, given the first of each thread.
func (r *rule) count(paths []path, first func(thread int) int) {
	r.reported = map[hit]bool{}
	for thread, p := range paths {
		for i := first(thread); i < len(p); i++ {
			if h := (hit{thread, i}); p[i].line == r.line && !p[i].isBack && (r.condition.holds == nil || r.condition.holds(h, p[i])) {
				r.counted = append(r.counted, h)
			}
		}
	}
}

// isRaced reports whether the threads' order decides which passes stop, so that only their number is known.
func (r *rule) isRaced() bool {
	return r.hitCondition != "" && len(r.counted) > 0 && r.counted[0].thread != r.counted[len(r.counted)-1].thread
}

// isDue reports whether the nth counted pass, from 1, stops.
func (r *rule) isDue(nth int) bool {
	n, _ := strconv.Atoi(strings.TrimLeft(r.hitCondition, ">=%"))
	switch {
	case r.hitCondition == "" || r.logs:
		return !r.logs
	case r.hitCondition[0] == '>':
		return nth >= n
	case r.hitCondition[0] == '%':
		return nth%n == 0
	}
	return nth == n
}

// dueAmong is how many of the first passes stop.
func (r *rule) dueAmong(passes int) (due int) {
	for nth := 1; nth <= passes; nth++ {
		if r.isDue(nth) {
			due++
		}
	}
	return due
}

// stopsAt reports whether a pass may stop, and whether it must.
func (r *rule) stopsAt(h hit) (may, must bool) {
	for i, counted := range r.counted {
		if counted == h && !r.reported[h] {
			return r.isRaced() || r.isDue(i+1), !r.isRaced() && r.isDue(i+1)
		}
	}
	return false, false
}

// made splits the passes so far. The log cannot tell if a thread has met the breakpoint of the pass that it logs next.
func (r *rule) made(log *runLog) (sure, perhaps []hit) {
	for _, h := range r.counted {
		if next := log.next(h.thread); h.pass < next || r.reported[h] {
			sure = append(sure, h)
		} else if h.pass == next {
			perhaps = append(perhaps, h)
		}
	}
	return sure, perhaps
}
