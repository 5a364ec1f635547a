package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

const (
	stepsInTurn  = 30
	startsInTurn = 5
	noTarget     = 0
	traceHits    = 2000
	// endless is more rounds than any row steps through.
	endless        = math.MaxInt32
	memoryTarget   = 30 << 10 // KiB
	stepsInSession = 100
)

var speedTable = table{
	columns: []string{"ours", "baseline", "ratio", "target", "holds"},
	rows: []row{
		{"step", bothAdapters, (*lab).stepRow},
		{"editor", []string{"codelldb"}, (*lab).editorRow},
		{"first-launch", bothAdapters, (*lab).firstLaunchRow},
		{"later-launch", bothAdapters, (*lab).laterLaunchRow},
		{"restart", bothAdapters, (*lab).restartRow},
		{"trace", bothAdapters, (*lab).traceRow},
		{"initialize", []string{noAdapter}, (*lab).initializeRow},
		{"peak-memory", bothAdapters, (*lab).peakMemoryRow},
	},
}

// A side takes one turn at a row's work, and returns the times of that turn.
type side func() ([]time.Duration, error)

// interleave has two sides take turns, each going first in every other round, and returns their times.
func interleave(rounds int, first, second side) (samples [2][]time.Duration, err error) {
	sides := [2]side{first, second}
	for round := range rounds {
		for _, which := range []int{round % 2, 1 - round%2} {
			settle()
			took, err := sides[which]()
			if err != nil {
				return samples, err
			}
			samples[which] = append(samples[which], took...)
		}
	}
	return samples, nil
}

func (l *lab) compare(work string, target float64, ours, baseline side) ([]line, error) {
	samples, err := interleave(l.rounds, ours, baseline)
	if err != nil {
		return nil, err
	}
	ourTime, baseTime := median(samples[0]), median(samples[1])
	ratio := float64(ourTime) / float64(baseTime)
	cells := []string{milliseconds(ourTime), milliseconds(baseTime), times(ratio)}
	if target != noTarget {
		cells = append(cells, times(target), verdict(ratio <= target))
	}
	return []line{{work, cells}}, nil
}

// repeated makes a side whose turn is count answers.
func repeated(count int, work func() (answer, error)) side {
	return func() (took []time.Duration, err error) {
		for range count {
			a, err := work()
			if err != nil {
				return nil, err
			}
			took = append(took, a.took)
		}
		return took, nil
	}
}

func timed(work func() error) (answer, error) {
	began := time.Now()
	err := work()
	return answer{took: time.Since(began)}, err
}

// loopLines returns a function that gives the line of each next step from the start of bench.c's loop.
func (b *bench) loopLines() func() int {
	steps := -1
	return func() int {
		steps++
		return b.basket.lines[[]string{"loop", "pick", "add"}[steps%3]]
	}
}

// tracedValues is what i and total are in that round of bench.c, where every item costs 6.
func tracedValues(round int) string { return fmt.Sprintf("%d | %d", round, 6*round) }

// launched returns a new sidecar at the start of a loop of that many rounds.
func (l *lab) launched(rounds int) (*sidecar, error) {
	s, err := l.startSidecar()
	if err == nil {
		_, err = s.launch(rounds)
	}
	return s, err
}

func (l *lab) bothLaunched(rounds int) (*sidecar, *bare, error) {
	b, err := l.launchBare(l.basket, strconv.Itoa(rounds))
	if err != nil {
		return nil, nil, err
	}
	l.atEnd(b.close)
	s, err := l.launched(rounds)
	return s, b, err
}

// steps is a side that steps on through the loop.
func (s *sidecar) steps(count int) side {
	next := s.lab.loopLines()
	return repeated(count, func() (answer, error) { return s.step(next()) })
}

func (l *lab) stepRow() ([]line, error) {
	s, b, err := l.bothLaunched(endless)
	if err != nil {
		return nil, err
	}
	next := l.loopLines()
	return l.compare("a step with its report", 1.25, s.steps(l.sized(stepsInTurn)),
		repeated(l.sized(stepsInTurn), func() (answer, error) { return timed(func() error { return b.step(next()) }) }))
}

func (l *lab) coldLaunch() ([]time.Duration, error) {
	began := time.Now()
	b, err := l.launchBare(l.basket, strconv.Itoa(endless))
	if err != nil {
		return nil, err
	}
	took := time.Since(began)
	return []time.Duration{took}, b.close()
}

func (l *lab) firstLaunch() ([]time.Duration, error) {
	s, err := l.startSidecar()
	if err != nil {
		return nil, err
	}
	a, err := s.launch(endless)
	return []time.Duration{a.took}, errors.Join(err, s.close())
}

func (l *lab) firstLaunchRow() ([]line, error) {
	return l.compare("the first launch to a breakpoint", 1.1, l.firstLaunch, l.coldLaunch)
}

func (l *lab) laterLaunchRow() ([]line, error) {
	s, err := l.launched(endless)
	if err != nil {
		return nil, err
	}
	return l.compare("a later launch", 0.6, repeated(1, func() (answer, error) {
		if err := s.stop(); err != nil {
			return answer{}, err
		}
		settle()
		return s.launch(endless)
	}), l.coldLaunch)
}

// restart begins inside the endless loop, from where only a new run gets back to its start.
func (s *sidecar) restart() (answer, error) {
	if _, err := s.step(s.lab.basket.lines["loop"]); err != nil {
		return answer{}, err
	}
	return s.ask("restart_debugging", nil, s.lab.atStart()...)
}

func (l *lab) restartRow() ([]line, error) {
	s, err := l.launched(endless)
	if err != nil {
		return nil, err
	}
	return l.compare("`restart_debugging`", 0.6, repeated(1, s.restart), l.coldLaunch)
}

func (l *lab) traceRow() ([]line, error) {
	hits := l.sized(traceHits)
	s, b, err := l.bothLaunched(hits)
	if err != nil {
		return nil, err
	}
	return l.compare(fmt.Sprintf("`trace_execution`, %d hits", hits), 1.25,
		repeated(1, func() (answer, error) { return s.trace(hits) }),
		repeated(1, func() (answer, error) { return timed(func() error { return b.trace(hits) }) }))
}

func (l *lab) initializeRow() ([]line, error) {
	oneTool, err := l.build("./e2e/cmd/bench/onetool")
	if err != nil {
		return nil, err
	}
	starts := func(binary string) side {
		return repeated(l.sized(startsInTurn), func() (answer, error) { return l.initialize(binary) })
	}
	return l.compare("process start to the `initialize` answer", 2, starts(l.binary), starts(oneTool))
}

// lastWithInitialize is the newest version of MCP whose handshake is initialize.
const lastWithInitialize = "2025-11-25"

func (l *lab) initialize(binary string) (answer, error) {
	cmd, err := harness.AgentOptions{Home: l.home, Binary: binary}.Command(l.ctx)
	if err != nil {
		return answer{}, err
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1.0.0"}, nil)
	var session *mcp.ClientSession
	a, err := timed(func() (err error) {
		session, err = client.Connect(l.ctx, &mcp.CommandTransport{Command: cmd}, &mcp.ClientSessionOptions{ProtocolVersion: lastWithInitialize})
		return err
	})
	if err != nil {
		return a, err
	}
	if session.InitializeResult().Capabilities.Tools == nil {
		err = fmt.Errorf("%s offers no tools", binary)
	}
	return a, errors.Join(err, session.Close())
}

func (l *lab) peakMemoryRow() ([]line, error) {
	hits := l.sized(traceHits)
	s, err := l.launched(hits)
	if err != nil {
		return nil, err
	}
	if _, err := s.Session.ListTools(l.ctx, nil); err != nil {
		return nil, err
	}
	if _, err := s.trace(hits); err != nil {
		return nil, err
	}
	if _, err := s.steps(l.sized(stepsInSession))(); err != nil {
		return nil, err
	}
	self := process(s.Process.Pid)
	peak, err := self.kibibytes("status", "VmHWM")
	if err != nil {
		return nil, err
	}
	lines := []line{{"the sidecar's peak memory, one session", []string{mebibytes(peak), "", "", mebibytes(memoryTarget), verdict(peak <= memoryTarget)}}}
	for _, watchdog := range self.descendants() {
		if watchdog.runs(l.binary) {
			share, err := watchdog.kibibytes("smaps_rollup", "Pss")
			if err != nil {
				return nil, err
			}
			lines = append(lines, line{"its watchdog's memory (PSS)", []string{mebibytes(share)}})
		}
	}
	return lines, nil
}
