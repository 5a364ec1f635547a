package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/protocol"
)

var growthTable = table{
	columns: []string{"usual size", "ten times that", "ratio"},
	rows: []row{
		growthRow("frames", 5000, stackProbes),
		growthRow("threads", 100, threadProbes),
		growthRow("elements", 100_000, containerProbes),
		growthRow("breakpoints", protocol.MaxBreakpoints/10, breakpointProbes),
		growthRow("output", 10_000_000, outputProbes),
	},
}

// large is growth.cpp at one size, under a sidecar.
type large struct {
	*sidecar
	twin    *bare
	kind    string
	program *fixture
	size    int
	// variables is the last reply of get_variables_values, for its references.
	variables string
}

func (g *large) atStart() string { return "at " + g.program.place(g.program.lines["start"]) + "\n" }

// filler is a source file with a line for every breakpoint. The program never runs them.
const filler = "filler.cpp"

func (l *lab) compileGrowth() (*fixture, error) {
	path := filepath.Join(l.workspace.Dir, filler)
	text := "void filler(volatile int n) {\n" + strings.Repeat("    n = n + 1;\n", protocol.MaxBreakpoints) + "}\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return nil, err
	}
	return l.compile("growth.cpp", []string{"start", "next"}, "-pthread", path)
}

func (g *large) args() []string { return []string{g.kind, strconv.Itoa(g.size)} }

// fillerLines are the breakpoints that are there from the start. With the one in work,
// and the one that a probe adds at line 2, they make up the size.
func (g *large) fillerLines() (lines []int) {
	for line := 3; g.kind == "breakpoints" && line <= g.size; line++ {
		lines = append(lines, line)
	}
	return lines
}

// launchLarge also returns the first stop, whose time includes the program's own work.
func (l *lab) launchLarge(program *fixture, kind string, size int) (g *large, first answer, err error) {
	g = &large{program: program, kind: kind, size: size}
	places := []string{program.place(program.lines["start"])}
	for _, line := range g.fillerLines() {
		places = append(places, fmt.Sprintf("%s:%d", filler, line))
	}
	if g.sidecar, err = l.startSidecar(); err != nil {
		return nil, first, err
	}
	settle()
	first, err = g.start(object{"fileFullPath": program.Path, "args": g.args(), "breakpoints": places}, g.atStart())
	return g, first, err
}

// launchTwin runs the same program with the same breakpoints under a bare adapter.
func (g *large) launchTwin() (err error) {
	if g.twin, err = g.lab.launchBare(g.program, g.args()...); err != nil {
		return err
	}
	g.lab.atEnd(g.twin.close)
	return g.breakTwin()
}

// breakTwin sends the filler's whole list of breakpoints, as DAP has no smaller change.
func (g *large) breakTwin(more ...int) error {
	lines := []object{}
	for _, line := range append(g.fillerLines(), more...) {
		lines = append(lines, object{"line": line})
	}
	return g.twin.call("setBreakpoints", object{"source": object{"path": filepath.Join(g.lab.workspace.Dir, filler)}, "breakpoints": lines}, nil)
}

func growthRow(kind string, usual int, probes []probe) row {
	return row{"grow-" + kind, bothAdapters, func(l *lab) ([]line, error) {
		program, err := l.compileGrowth()
		if err != nil {
			return nil, err
		}
		size := max(l.sized(usual), 2)
		small, smallFirst, err := l.launchLarge(program, kind, size)
		if err != nil {
			return nil, err
		}
		big, bigFirst, err := l.launchLarge(program, kind, 10*size)
		if err != nil {
			return nil, err
		}
		lines, err := l.probeBoth(small, big, slices.Concat(everyRowsProbes, probes))
		lines = slices.Insert(lines, 0, costs("the launch (once)", smallFirst, bigFirst))
		for i := range lines {
			lines[i].work = fmt.Sprintf("%d %s: %s", size, strings.Replace(kind, "output", "bytes of output", 1), lines[i].work)
		}
		return lines, err
	}}
}

func (l *lab) probeBoth(small, big *large, probes []probe) (lines []line, err error) {
	samples := make([][2][]answer, len(probes))
	turn := func(which int, g *large) side {
		return func() ([]time.Duration, error) {
			for i, p := range probes {
				a, err := p.ask(g)
				if err != nil {
					return nil, err
				}
				samples[i][which] = append(samples[i][which], a)
			}
			return nil, nil
		}
	}
	if _, err := interleave(l.rounds, turn(0, small), turn(1, big)); err != nil {
		return nil, err
	}
	for i, p := range probes {
		lines = append(lines, costs(p.work, typical(samples[i][0]), typical(samples[i][1])))
	}
	smallOwn, smallAdapter, err := small.resident()
	if err != nil {
		return nil, err
	}
	bigOwn, bigAdapter, err := big.resident()
	return append(lines,
		beside("the sidecar's memory", smallOwn, bigOwn, mebibytes),
		beside("the adapter's memory", smallAdapter, bigAdapter, mebibytes)), err
}

// typical is the last reply, with the median time.
func typical(answers []answer) answer {
	var took []time.Duration
	for _, a := range answers {
		took = append(took, a.took)
	}
	return answer{answers[len(answers)-1].text, median(took)}
}

func costs(work string, small, big answer) line {
	result := beside(work, small.took, big.took, milliseconds)
	for i, a := range []answer{small, big} {
		if a.text != "" {
			result.cells[i] += fmt.Sprintf(", %d B", len(a.text))
		}
	}
	return result
}
