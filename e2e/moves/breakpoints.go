package moves

import (
	"fmt"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A logpoint outlives its rule, as its lines are read at the end.
type logpoint struct {
	*rule
	removedAt *runLog
}

// reach is how many passes ahead a place is chosen.
const reach = 16

func (g *game) ruleAt(line int) *rule {
	if i := slices.IndexFunc(g.rules, func(r *rule) bool { return r.line == line }); i >= 0 {
		return g.rules[i]
	}
	return nil
}

// firstToCome is a thread's first pass that a new breakpoint applies to. The reported thread has begun the one that it is at.
func (g *game) firstToCome(thread int) int {
	if thread == g.thread && !g.at.isLanding {
		return g.at.pass + 1
	}
	return g.log.next(thread)
}

// newRule chooses a line that some thread is at or will soon run, and returns that pass. The rule is nil if no line will do.
func (g *game) newRule(accepts func(line int) bool) (*rule, hit) {
	var choices []hit
	for thread, p := range g.paths {
		next := g.log.next(thread)
		for i := next; i < min(next+reach, len(p)); i++ {
			if l := g.lines[p[i].line]; l.breakable && accepts(p[i].line) && !g.isInDoubt(p[i].line) {
				weight := 1
				if l.together || thread == g.thread && i < next+3 { // so that threads collide, and steps end on breakpoints
					weight = 4
				}
				choices = append(choices, slices.Repeat([]hit{{thread, i}}, weight)...)
			}
		}
	}
	if len(choices) == 0 {
		return nil, hit{}
	}
	h := pick(g.random, choices...)
	return &rule{line: g.paths[h.thread][h.pass].line}, h
}

// isInDoubt reports whether another thread may be just before the start of a line, or just after it.
func (g *game) isInDoubt(line int) bool {
	for thread, p := range g.paths {
		if next := g.log.next(thread); thread != g.thread && g.log.Threads[thread].TID != 0 && next < len(p) && p[next].line == line {
			return true
		}
	}
	return false
}

func (g *game) location(line int) string {
	if name := g.lines[line].function; name != "" && g.random.IntN(2) == 0 {
		return name
	}
	return fmt.Sprintf("%s:%d", g.sourcePath(), line)
}

func (g *game) addBreakpoint() error {
	r, like := g.newRule(func(line int) bool { return g.ruleAt(line) == nil })
	if r == nil {
		return nil
	}
	tool, args := "add_breakpoint", harness.Args{"fileFullPath": g.sourcePath(), "line": r.line}
	switch kind, name := g.random.IntN(8), g.lines[r.line].function; {
	case kind < 2:
		tool, r.logs = "add_logpoint", true
		args["logMessage"] = fmt.Sprintf("@%d {me->id} {me->n}", len(g.logpoints))
		g.logpoints = append(g.logpoints, &logpoint{rule: r})
	case kind < 4:
		r.hitCondition = pick(g.random, "1", "2", "3", ">=2", ">=3", "%2", "%3")
		args["hitCondition"] = r.hitCondition
	case kind < 6 && name != "":
		args = harness.Args{"function": name}
	}
	if g.random.IntN(3) == 0 {
		r.condition = randomCondition(g.random, like, g.paths[like.thread][like.pass].depth)
		args["condition"] = r.condition.text
	}
	reply, err := g.call(tool, args)
	if err != nil {
		return err
	}
	found := breakpointID.FindStringSubmatch(reply)
	if found == nil {
		return faultf("refused", "the reply gives no id")
	}
	r.id = number(found[1])
	r.count(g.paths, g.firstToCome)
	g.rules = append(g.rules, r)
	return nil
}

func (g *game) removeBreakpoint() error {
	if len(g.rules) == 0 {
		return nil
	}
	return g.remove(pick(g.random, g.rules...))
}

func (g *game) remove(r *rule) error {
	g.rules = slices.DeleteFunc(g.rules, func(other *rule) bool { return other == r })
	for _, l := range g.logpoints {
		if l.rule == r {
			l.removedAt = g.log
		}
	}
	_, err := g.call("remove_breakpoint", harness.Args{"id": r.id})
	return err
}

func (g *game) listBreakpoints() error {
	reply, err := g.call("list_breakpoints", harness.Args{})
	if err != nil {
		return err
	}
	listed := map[int]int{}
	for _, found := range listedLine.FindAllStringSubmatch(reply, -1) {
		listed[number(found[1])] = number(found[2])
	}
	for _, r := range g.rules {
		sure, perhaps := r.made(g.log)
		least, most := len(sure), len(sure)+len(perhaps)
		if !r.logs { // a breakpoint lists its stops, which may include those that wait to be reported
			least, most = len(r.reported), len(r.reported)+r.unseen+len(perhaps)
		}
		if hits, ok := listed[r.id]; !ok || hits < least || hits > most {
			return faultf("wrong listing", "%s lists %d hits, want %d to %d", r, hits, least, most)
		}
	}
	return nil
}
