package moves

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A line is one line of a program, with what a debugger may do there.
type line struct {
	text string
	// breakable is set if a breakpoint here is met once in each pass, before the pass is logged.
	// A for header is not, nor a line that the compiler also gives to a landing pad.
	breakable bool
	function  string // the function whose breakpoint binds here
	landing   int    // on a handler's first line: the line of its catch or setjmp
	blocks    bool   // it waits for other threads
	together  bool   // threads reach it together
}

// A program is a generated source file.
type program struct {
	isCpp, isClang bool
	workers        int
	timer          int // its interval in microseconds, or 0
	escapes        bool
	lines          []line // from 1
}

func (p *program) file() string {
	if p.isCpp {
		return "main.cpp"
	}
	return "main.c"
}

func (p *program) source() string {
	var text strings.Builder
	for _, l := range p.lines[1:] {
		text.WriteString(l.text + "\n")
	}
	return text.String()
}

// A callee is a function that later ones may call.
type callee struct {
	name string
	cost int // the most passes that a call logs
}

// A scope is where a statement goes.
type scope struct {
	nesting int
	out     string // the catcher, as an expression
	prints  bool
}

func (s scope) inner() scope {
	s.nesting++
	return s
}

// A generator keeps each closing brace on the line of a plain statement, as compilers differ on which braces have code.
type generator struct {
	*program
	random  *rand.Rand
	callees []callee
	hasTry  bool // in the function being written
}

const (
	parameters     = "(struct thread *me, int depth, void *out)"
	deepestNesting = 3
	deepestRecurse = 3
)

// generate writes a program. It has none of the features in without: threads, timers or escapes.
func generate(seed uint64, without []string) *program {
	r := rand.New(rand.NewPCG(seed, 0))
	p := &program{isCpp: r.IntN(2) == 0, isClang: r.IntN(3) == 0, lines: []line{{}}}
	has := func(feature string, percent int) bool {
		return r.IntN(100) < percent && !slices.Contains(without, feature)
	}
	if workers := pick(r, 1, 2, 2, 3, 4, 8); has("threads", 45) {
		p.workers = workers
	}
	if interval := pick(r, 1, 1, 2, 5, 10, 20, 50); has("timers", 45) {
		p.timer = 1000 * interval
	}
	p.escapes = has("escapes", 60)
	g := &generator{program: p, random: r}
	g.write(0, `#include "runtime.h"`)
	g.write(0, "void tick(int number) { shared->ticks++; }")
	g.write(0, "int probe(int value) { shared->calls++; return 2 * value + 1; }")
	for i := range 2 + r.IntN(3) {
		g.function(fmt.Sprint("f", i), 6+7*i)
	}
	if p.workers > 0 {
		g.worker()
	}
	g.main()
	return p
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func (g *generator) write(nesting int, format string, values ...any) *line {
	g.lines = append(g.lines, line{text: strings.Repeat("  ", nesting) + fmt.Sprintf(format, values...)})
	return &g.lines[len(g.lines)-1]
}

// logged writes a line that takes a breakpoint.
func (g *generator) logged(s scope, format string, values ...any) *line {
	l := g.write(s.nesting+1, "PASS; "+format, values...)
	l.breakable = true
	return l
}

func (g *generator) plain(s scope, end string) *line {
	return g.logged(s, "me->x = me->x * 31 + %d;%s", g.random.IntN(100), end)
}

func (g *generator) chance() string {
	return fmt.Sprintf("me->x %% %d < %d", pick(g.random, 5, 7), 2+g.random.IntN(3))
}

// closeFunction ends a function. Clang gives its landing pads the line of that brace.
func (g *generator) closeFunction(last *line) {
	last.breakable, g.hasTry = !g.hasTry, false
}

func (g *generator) function(name string, budget int) {
	s, end := scope{out: "out"}, " }"
	if g.isCpp && g.random.IntN(3) == 0 {
		g.write(0, "static auto %s = []%s {", name, parameters)
		g.plain(s, "")
		g.callees = append(g.callees, callee{name, 2 + g.statements(s, budget)})
		g.closeFunction(g.plain(s, end+";"))
		return
	}
	g.write(0, "void %s%s {", name, parameters)
	g.plain(s, "").function = name
	cost := 2
	if g.random.IntN(3) == 0 {
		cost += g.statements(s, budget/deepestRecurse) + 2
		g.logged(s, "if (depth < %d) { %s(me, depth + 1, out); BACK; }", deepestRecurse, name)
		cost *= deepestRecurse
	} else {
		cost += g.statements(s, budget)
	}
	if g.escapes && g.random.IntN(2) == 0 {
		cost += g.escape(s)
	}
	g.closeFunction(g.plain(s, end))
	if g.random.IntN(3) == 0 {
		g.write(0, "function *to_%s = %[1]s;", name)
		name = "to_" + name
	}
	g.callees = append(g.callees, callee{name, cost})
}

func (g *generator) worker() {
	s := scope{out: "out"}
	g.write(0, "void work%s {", parameters)
	g.plain(s, "").function = "work"
	g.write(1, "for (int round = 0; PASS, round < %d; round++) {", 1+g.random.IntN(3))
	if g.random.IntN(4) > 0 {
		g.logged(s.inner(), "meet();").blocks = true
		g.plain(s.inner(), "").together = true
	}
	g.block(s, 60/(g.workers+1))
	g.closeFunction(g.plain(s, " }"))
}

func (g *generator) main() {
	s := scope{out: "out", prints: true}
	g.write(0, "int main(void) {")
	g.write(1, "struct thread *me = shared->threads; int depth = 0; void *out = 0; PASS;")
	if g.timer > 0 {
		g.logged(s, "start_timer(tick, %d);", g.timer)
	}
	if g.workers > 0 {
		g.logged(s, "spawn(work, %d);", g.workers)
		g.statements(s, 20)
		g.logged(s, "join();").blocks = true
		g.statements(s, 10)
	} else {
		for range 3 {
			g.statements(s, 60)
		}
	}
	g.logged(s, `printf("ends with %%u\n", me->x);`)
	g.closeFunction(g.logged(s, "return me->x %% 100; }"))
}

// statements writes a few, and returns the most passes that they log, which is not far over the budget.
func (g *generator) statements(s scope, budget int) (cost int) {
	for range 2 + g.random.IntN(2) {
		if cost < budget {
			cost += g.statement(s, budget-cost)
		}
	}
	return cost
}

// block writes the inside of a brace, and closes it.
func (g *generator) block(s scope, budget int) int {
	cost := g.statements(s.inner(), budget-1)
	g.plain(s.inner(), " }")
	return cost + 1
}

func (g *generator) statement(s scope, budget int) int {
	nests := s.nesting < deepestNesting && budget > 5
	switch kind := g.random.IntN(12); {
	case kind < 2 && nests:
		rounds := 2 + g.random.IntN(3)
		g.write(s.nesting+1, "for (int i%d = 0; PASS, i%[1]d < %d; i%[1]d++) {", s.nesting, rounds)
		return rounds*(1+g.block(s, budget/rounds-1)) + 1
	case kind == 2 && nests:
		g.logged(s, "if (%s) {", g.chance())
		return 1 + g.block(s, budget-1)
	case kind < 6 && nests && g.escapes:
		return g.guard(s, budget)
	case kind == 6 && g.escapes:
		return g.escape(s)
	case kind == 7 && s.prints:
		g.logged(s, `printf("has %%u\n", me->x);`)
		return 1
	}
	return g.call(s, budget)
}

// call writes a plain statement if no function fits the budget.
func (g *generator) call(s scope, budget int) int {
	fitting := slices.DeleteFunc(slices.Clone(g.callees), func(c callee) bool { return c.cost > budget+4 })
	if len(fitting) == 0 {
		g.plain(s, "")
		return 1
	}
	c := pick(g.random, fitting...)
	g.logged(s, "%s(me, depth + 1, %s); BACK;", c.name, s.out)
	return c.cost + 2
}

func (g *generator) escape(s scope) int {
	leave := fmt.Sprintf("longjmp(*(jmp_buf *)%s, 1)", s.out)
	if g.isCpp {
		leave = "throw 7"
	}
	g.logged(s, "if (%s && %s) %s;", s.out, g.chance(), leave)
	return 1
}

// guard writes a block that catches what escapes from it, and its handler.
func (g *generator) guard(s scope, budget int) int {
	inside, landing := s, len(g.lines)
	if g.isCpp {
		inside.out, g.hasTry = "me", true
		g.write(s.nesting+1, "try { PASS;")
	} else {
		inside.out = fmt.Sprintf("catchers[me->id][depth][%d]", s.nesting)
		g.logged(s, "if (setjmp(%s) == 0) {", inside.out)
	}
	cost := g.call(inside.inner(), budget-4)
	cost += g.block(inside, budget-4-cost)
	if g.isCpp {
		g.lines[len(g.lines)-1].breakable, landing = false, len(g.lines)
		g.write(s.nesting+1, "catch (int) {")
	} else {
		g.write(s.nesting+1, "else {")
	}
	g.plain(s.inner(), "").landing = landing
	g.plain(s.inner(), " }").breakable = !g.isCpp
	return cost + 3
}
