package moves

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func (g *game) start() error {
	args := harness.Args{"fileFullPath": g.executable(), "args": []string{g.logFile}, "stopOnEntry": true}
	reply, err := g.call("start_debugging", args)
	if err != nil {
		return err
	}
	if want := g.paths[0][0].line; parseReport(reply).line != want {
		return faultf("wrong stop", "the start is not at line %d", want)
	}
	return g.catchUp()
}

// move makes a call that resumes the program, and judges the stop.
func (g *game) move(tool string, args harness.Args, e expectation) (string, error) {
	args["timeoutSeconds"] = g.seconds
	reply, err := g.call(tool, args)
	if err != nil {
		return "", err
	}
	if err := g.catchUp(); err != nil {
		return "", err
	}
	return reply, g.judge(parseReport(reply), e)
}

// resume continues if a breakpoint is still to come, so that few games end early.
func (g *game) resume() error {
	for _, r := range g.rules {
		if slices.ContainsFunc(r.counted, func(h hit) bool { may, _ := r.stopsAt(h); return may }) {
			_, err := g.move("continue_execution", harness.Args{}, expectation{})
			return err
		}
	}
	return g.addBreakpoint()
}

func (g *game) runUntil() error {
	r, like := g.newRule(func(int) bool { return true })
	if r == nil {
		return nil
	}
	until := g.location(r.line)
	if g.random.IntN(3) == 0 {
		r.condition = condition{fmt.Sprint("me->n >= ", like.pass), func(h hit, _ pass) bool { return h.pass >= like.pass }}
		until += " if " + r.condition.text
	}
	r.count(g.paths, g.firstToCome)
	_, err := g.move("continue_execution", harness.Args{"until": until}, expectation{until: r})
	return err
}

func (g *game) step() error {
	thread, from, args := g.thread, g.at, harness.Args{}
	if other := g.random.IntN(len(g.paths)); other != thread && g.random.IntN(2) == 0 {
		at, isKnown, err := g.locate(other)
		if err != nil {
			return err
		}
		if isKnown {
			thread, from, args["threadId"] = other, at, g.log.Threads[other].TID
		}
	}
	tool, count := pick(g.random, "step_over", "step_over", "step_into", "step_into", "step_out"), pick(g.random, 1, 1, 1, 2, 3)
	ends := g.paths[thread].ends(g.lines, tool, from, count)
	if len(ends) == 0 {
		tool, count = "step_into", 1
		ends = g.paths[thread].ends(g.lines, tool, from, count)
	}
	if len(ends) == 0 {
		return g.resume()
	}
	if count > 1 {
		args["count"] = count
	}
	for fewer := count - 1; fewer > 0; fewer-- { // a landing ends a series of steps
		p := g.paths[thread]
		landings := slices.DeleteFunc(p.ends(g.lines, tool, from, fewer), func(end position) bool { return g.lines[p[end.pass].line].landing == 0 })
		ends = append(landings, ends...)
	}
	_, err := g.move(tool, args, expectation{stepper: thread, ends: ends})
	return err
}

// locate finds a thread that stopped wherever it happened to be. The log leaves two passes, and its stack says which.
// It gives up on a thread that is in a prologue, a signal handler, a throw or the like.
func (g *game) locate(thread int) (at position, isKnown bool, err error) {
	p, next := g.paths[thread], g.log.next(thread)
	if next == 0 || next == len(p) || g.lines[p[next].line].landing > 0 {
		return at, false, nil
	}
	reply, err := g.call("debugger_listStackFrames", harness.Args{"threadId": g.log.Threads[thread].TID})
	switch frame, line := userFrame(reply); {
	case line == p[next].line && frame == 0:
		return position{pass: next}, true, err
	case line == p[next-1].line && (frame == 0 || g.lines[line].blocks):
		return position{pass: next - 1}, true, err
	}
	return at, false, err
}

func (g *game) trace() error {
	var places []*rule
	var locations []string
	var when condition
	for range 1 + g.random.IntN(2) {
		// A trace suspends a plain breakpoint on its line.
		r, like := g.newRule(func(line int) bool {
			b := g.ruleAt(line)
			return (b == nil || b.logs || b.condition.text != "") && !slices.ContainsFunc(places, func(r *rule) bool { return r.line == line })
		})
		if r == nil {
			return nil
		}
		if len(places) == 0 && g.random.IntN(4) == 0 {
			when = randomCondition(g.random, like, g.paths[like.thread][like.pass].depth)
		}
		r.condition = when
		r.count(g.paths, g.firstToCome)
		places, locations = append(places, r), append(locations, g.location(r.line))
	}
	// Mostly no more than are to come, or the trace would run to the exit.
	e := expectation{traced: places, maxHits: 1 + g.random.IntN(min(len(places[0].counted), 10)+1)}
	if len(places[0].counted) < e.maxHits && g.random.IntN(4) > 0 {
		return nil
	}
	args := harness.Args{"locations": locations, "expressions": []string{"me->id", "me->n"}, "maxHits": e.maxHits}
	if when.text != "" {
		args["condition"] = when.text
	}
	reply, err := g.move("trace_execution", args, e)
	if err != nil {
		return err
	}
	return g.judgeTrace(reply, e)
}

// callFunction calls into the program, which must happen once and leave the thread where it is.
func (g *game) callFunction() error {
	before, value := g.log, g.random.IntN(1000)
	expression := fmt.Sprintf("probe(%d)", value)
	reply, err := g.call("evaluate_expression", harness.Args{"expression": expression, "timeoutSeconds": g.seconds})
	if err != nil {
		return err
	}
	if err := g.catchUp(); err != nil {
		return err
	}
	want := fmt.Sprintf("%s = %d", expression, 2*value+1)
	if calls := g.log.Calls - before.Calls; calls != 1 || !slices.Contains(strings.Split(reply, "\n"), want) || g.log.next(g.thread) != g.at.pass {
		return faultf("wrong call", "want %s from one call, with the thread still at pass %d; it ran %d times", want, g.at.pass, calls)
	}
	return g.judgeMissed(g.rules)
}

// awaitSignal idles, as an agent does between calls, until the timer's signal is pending.
func (g *game) awaitSignal() error {
	if g.log.next(0) < 2 { // main's pass 1 starts the timer
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(g.seconds)*time.Second)
	defer cancel()
	if err := harness.AwaitSignal(ctx, int(g.log.PID)); err != nil {
		return faultf("lost signal", "%v", err)
	}
	g.ticksOwed = g.log.Ticks + 1
	g.note("waited until SIGALRM was pending")
	return nil
}
