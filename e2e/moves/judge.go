package moves

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// An expectation says what may end a move, besides a breakpoint.
type expectation struct {
	stepper int
	ends    []position // of a step, in order
	until   *rule
	traced  []*rule
	maxHits int
}

// catchUp reads the log, which must be the start of the one that the program wrote alone.
func (g *game) catchUp() (err error) {
	if g.log, err = readLog(g.logFile); err != nil {
		return err
	}
	var places []string
	for thread, p := range g.paths {
		next := g.log.next(thread)
		if next > len(p) || !slices.Equal(g.log.path(thread), p[:next]) {
			return faultf("changed program", "thread %d ran %v; alone it ran %v", thread, g.log.path(thread), p)
		}
		if tid := g.log.Threads[thread].TID; tid != 0 && next < len(p) {
			places = append(places, fmt.Sprintf("thread %d [%d]: pass %d, line %d", thread, tid, next, p[next].line))
		}
	}
	g.note("to log next: %s", cmp.Or(strings.Join(places, "; "), "nothing"))
	return nil
}

// judge holds a move's report to the log.
func (g *game) judge(r report, e expectation) error {
	if err := g.judgeOvershoot(e); err != nil {
		return err
	}
	rules := g.rules
	if e.until != nil {
		rules = append(slices.Clone(rules), e.until)
	}
	if g.hasExited = r.hasExited; r.hasExited {
		return cmp.Or(g.judgeMissed(rules), g.judgeExit(r))
	}
	if err := g.judgePlace(r); err != nil {
		return err
	}
	isHit, err := g.judgeHits(r, rules)
	if err = cmp.Or(err, g.judgeMissed(rules)); err != nil || isHit {
		return err
	}
	here := hit{g.thread, g.at.pass}
	switch {
	case r.endsTrace() && !g.at.isLanding && slices.ContainsFunc(e.traced, func(t *rule) bool { return slices.Contains(t.counted, here) }):
		return nil
	case e.ends == nil || g.thread != e.stepper:
		return faultf("stop with no cause", "nothing stops at %s, line %d", here, r.line)
	case !slices.Contains(e.ends, g.at):
		return faultf("step ended short", "it is at %s, line %d; want %s", here, r.line, g.describe(e))
	}
	return nil
}

func (g *game) describe(e expectation) string {
	var ends []string
	for _, end := range e.ends {
		ends = append(ends, fmt.Sprintf("pass %d, line %d", end.pass, g.paths[e.stepper].line(g.lines, end)))
	}
	return strings.Join(ends, " or ")
}

// judgeOvershoot checks that a stepped thread has not passed its step's end, whatever stopped the program.
func (g *game) judgeOvershoot(e expectation) error {
	if next := g.log.next(e.stepper); e.ends != nil && next > e.ends[len(e.ends)-1].pass {
		return faultf("step ran away", "thread %d has reached pass %d; want %s", e.stepper, next, g.describe(e))
	}
	return nil
}

// judgePlace checks that the reported thread is on the reported line, and takes that as the current position.
func (g *game) judgePlace(r report) error {
	if r.line == 0 && r.tid == 0 {
		return faultf("no stop", "the reply has neither a stop nor an exit")
	}
	if r.tid != 0 {
		g.thread = g.log.thread(r.tid)
	}
	if g.thread >= 0 && g.log.next(g.thread) < len(g.paths[g.thread]) {
		for _, isLanding := range []bool{false, true} {
			g.at = position{g.log.next(g.thread), isLanding}
			if r.line != 0 && g.paths[g.thread].line(g.lines, g.at) == r.line {
				return nil
			}
		}
	}
	return faultf("wrong place", "the stop is not at the line that thread %d logs next", g.thread)
}

// judgeHits checks that a stop names the breakpoints that hold there, and no others.
func (g *game) judgeHits(r report, rules []*rule) (isHit bool, err error) {
	here := hit{g.thread, g.at.pass}
	for _, id := range r.breakpoints {
		if !slices.ContainsFunc(rules, func(b *rule) bool { return b.id == id }) {
			return false, faultf("false hit", "breakpoint %d is not set", id)
		}
	}
	for _, b := range rules {
		may, must := b.stopsAt(here)
		if g.at.isLanding {
			may, must = false, false
		}
		switch named := slices.Contains(r.breakpoints, b.id) || b.id == 0 && r.reachedUntil(); {
		case named && b.reported[here]:
			return false, faultf("repeated hit", "%s has stopped at %s before", b, here)
		case named && !may:
			return false, faultf("false hit", "%s does not stop at %s", b, here)
		case named || must && r.endsTrace(): // a trace's end gives no other cause
			b.reported[here], isHit = true, true
		case must:
			return false, faultf("unnamed hit", "%s holds at %s, and the stop does not say so", b, here)
		case may && r.endsTrace():
			b.unseen++
		}
	}
	return isHit, nil
}

// judgeMissed checks that no thread has gone past a hit that was not reported.
func (g *game) judgeMissed(rules []*rule) error {
	for _, b := range rules {
		sure, perhaps := b.made(g.log)
		for _, h := range sure {
			if _, must := b.stopsAt(h); must {
				return faultf("missed hit", "%s did not stop at %s", b, h)
			}
		}
		// Each thread that may be at the breakpoint may hold a stop that is still to be reported.
		if stops := len(b.reported); stops > b.dueAmong(len(sure)+len(perhaps)) || stops+b.unseen+len(perhaps) < b.dueAmong(len(sure)) {
			return faultf("wrong count", "%s, on hit %s, stopped %d times in %v, and perhaps %v", b, b.hitCondition, stops, sure, perhaps)
		}
	}
	return nil
}

func (g *game) judgeExit(r report) error {
	for thread, p := range g.paths {
		if g.log.next(thread) != len(p) {
			return faultf("changed program", "thread %d ended after %d of %d passes", thread, g.log.next(thread), len(p))
		}
	}
	if r.exitCode != g.exitCode {
		return faultf("changed program", "it exited with %d, and alone with %d", r.exitCode, g.exitCode)
	}
	if g.log.Ticks < g.ticksOwed {
		return faultf("lost signal", "a signal that was pending never reached its handler")
	}
	return nil
}

func (g *game) judgeTrace(reply string, e expectation) error {
	var sure, perhaps []hit
	for _, place := range e.traced {
		place.reported[hit{g.thread, g.at.pass}] = !g.hasExited // the stop's own pass has its row
		s, p := place.made(g.log)
		sure, perhaps = append(sure, s...), append(perhaps, p...)
	}
	rows := parseRows(reply)
	if !agree(rows, sure, perhaps) {
		return faultf("wrong trace", "it has %v; the log has %v, and perhaps %v", rows, sure, perhaps)
	}
	// Threads that meet the last hit together each add their row.
	if ended := parseReport(reply).endsTrace(); ended && len(rows) < e.maxHits || len(rows) > e.maxHits+g.workers {
		return faultf("wrong trace", "it has %d rows, and maxHits is %d", len(rows), e.maxHits)
	}
	return nil
}

func (g *game) wholeOutput() (text string, err error) {
	for more := []string{"", "0"}; more != nil; {
		reply, err := g.call("get_output", harness.Args{"start": number(more[1]), "count": 200})
		if err != nil {
			return "", err
		}
		text, more = text+reply+"\n", nextPage.FindStringSubmatch(reply)
	}
	return text, nil
}

// judgeOutput checks the program's own lines and each logpoint's.
func (g *game) judgeOutput() error {
	text, err := g.wholeOutput()
	if err != nil {
		return err
	}
	own, logged := parseOutput(text)
	if own != g.output {
		return faultf("changed output", "it printed %q, and alone %q", own, g.output)
	}
	for tag, l := range g.logpoints {
		if sure, perhaps := l.made(cmp.Or(l.removedAt, g.log)); !agree(logged[tag], sure, perhaps) {
			return faultf("wrong logpoint", "%s logged %v; the log has %v, and perhaps %v", l.rule, logged[tag], sure, perhaps)
		}
	}
	return nil
}

// agree reports whether got has each sure pass, none but those and the doubtful ones, and each thread's once and in order.
func agree(got, sure, perhaps []hit) bool {
	next := map[int]int{}
	for _, h := range got {
		if h.pass < next[h.thread] || !slices.Contains(sure, h) && !slices.Contains(perhaps, h) {
			return false
		}
		next[h.thread] = h.pass + 1
	}
	return !slices.ContainsFunc(sure, func(h hit) bool { return !slices.Contains(got, h) })
}
