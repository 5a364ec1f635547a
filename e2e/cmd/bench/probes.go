package main

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
)

// A probe is a reply whose cost should not grow with the program.
type probe struct {
	work string
	ask  func(*large) (answer, error)
}

// everyRowsProbes lead to a new stop, so that no later probe is answered from a cache.
var everyRowsProbes = []probe{
	{"a stop report", func(g *large) (answer, error) {
		return g.ask("continue_execution", object{"timeoutSeconds": longestWait}, g.atStart())
	}},
	{"a step", func(g *large) (answer, error) {
		return g.ask("step_over", object{"timeoutSeconds": longestWait}, g.program.place(g.program.lines["next"])+" in work")
	}},
}

// bareStep shows how much of a step's growth is the debugger's own.
var bareStep = probe{"a bare step", func(g *large) (answer, error) {
	if g.twin == nil {
		if err := g.launchTwin(); err != nil {
			return answer{}, err
		}
	}
	if err := g.twin.continueToStart(); err != nil {
		return answer{}, err
	}
	return timed(func() error { return g.twin.step(g.program.lines["next"]) })
}}

var stackProbes = []probe{
	bareStep,
	{"the stack's first page", func(g *large) (answer, error) {
		return g.ask("debugger_listStackFrames", nil, "#0 work", "#1 descend")
	}},
}

var threadProbes = []probe{
	bareStep,
	{"`list_threads`", func(g *large) (answer, error) {
		return g.ask("list_threads", nil, fmt.Sprintf("%d threads\n", g.size), "idle")
	}},
}

var containerProbes = []probe{
	bareStep,
	{"`get_variables_values`", func(g *large) (a answer, err error) {
		a, err = g.ask("get_variables_values", nil, fmt.Sprintf("len %d", g.size))
		g.variables = a.text
		return a, err
	}},
	{"a vector's first page", func(g *large) (answer, error) { return g.firstPage("numbers", "= 9\n") }},
	{"a map's first page", func(g *large) (answer, error) { return g.firstPage("doubles", "= 18\n") }},
}

func (g *large) firstPage(local, want string) (answer, error) {
	match := regexp.MustCompile(`(?m)^` + local + `\b.*\[ref (\d+)\]`).FindStringSubmatch(g.variables)
	if match == nil {
		return answer{}, fmt.Errorf("%s has no reference in:\n%s", local, g.variables)
	}
	reference, _ := strconv.Atoi(match[1])
	return g.ask("debugger_listVariables", object{"variablesReference": reference}, want)
}

var breakpointProbes = []probe{
	bareStep,
	{"adding the last", func(g *large) (answer, error) {
		return g.ask("add_breakpoint", object{"fileFullPath": filler, "line": 2}, filler+":2: bound")
	}},
	{"adding it bare", func(g *large) (answer, error) {
		a, err := timed(func() error { return g.breakTwin(2) })
		return a, errors.Join(err, g.breakTwin())
	}},
	{"`list_breakpoints`", func(g *large) (answer, error) { return g.ask("list_breakpoints", nil, "Breakpoint 1 at", "bound") }},
	{"removing one", func(g *large) (answer, error) {
		return g.ask("remove_breakpoint", object{"fileFullPath": filler, "line": 2}, "Removed")
	}},
}

// lastLine is how the last of the program's lines of 100 bytes begins.
func (g *large) lastLine() string { return fmt.Sprintf("line %09d ", g.size/100) }

var outputProbes = []probe{
	{"`get_output`", func(g *large) (answer, error) { return g.ask("get_output", nil, "line 000000001 ") }},
	{"`get_output` with a filter", func(g *large) (answer, error) {
		return g.ask("get_output", object{"filter": g.lastLine()}, g.lastLine()+"000")
	}},
}
