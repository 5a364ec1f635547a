package debugger

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

var (
	modelSeeds = flag.Uint64("model.seeds", 120, "how many seeds the model test plays")
	modelFirst = flag.Uint64("model.first", 1, "the first of them")
)

const (
	// callLimit is the tools' own.
	callLimit      = 48 * time.Second
	actionsPerSeed = 60
)

// TestModel drives the engine through random orders of calls, events and faults, on a
// virtual clock, and holds each answer against what the simulated program really did.
// The bubble fails if a goroutine is left.
func TestModel(t *testing.T) {
	home := t.TempDir()
	silenceLog(t)
	for seed := *modelFirst; seed < *modelFirst+*modelSeeds && !t.Failed(); seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { playModel(t, seed, filepath.Join(home, "program")) })
		})
	}
}

// A model is an agent, and perhaps a person, at one simulated session.
type model struct {
	*simulation
	calls sync.WaitGroup

	// The simulation's mutex guards the rest.
	history []*modelCall
	// looked holds when the agent first had a report of each stop, or read at it.
	looked   map[int]time.Time
	reported map[int]bool
	refs     []mintedRef
	// shownLines holds the lines of output that reports have shown as new.
	shownLines map[string]bool
	// pausing counts the calls of pause that are under way.
	pausing int
	// unacknowledged is set once a move has had no answer.
	unacknowledged bool
}

type mintedRef struct{ number, stop int }

// A modelCall is one call of the agent's, with what the adapter saw of it.
type modelCall struct {
	name         string
	began, ended time.Time
	wait         time.Duration
	cancelled    bool
	// count is how many steps it asks for, and steps is how many it made.
	count, steps   int
	stepsByScript  bool
	setsTemporary  bool
	moves          bool
	resumedFrom    []int
	firstResumedAt time.Time
}

type callKey struct{}

func callOf(ctx context.Context) *modelCall {
	call, _ := ctx.Value(callKey{}).(*modelCall)
	return call
}

func playModel(t *testing.T, seed uint64, program string) {
	quit := make(chan struct{})
	m := newModel(seed, program, quit)
	var failures []string
	m.fail = func(format string, args ...any) {
		m.note("WRONG: "+format, args...)
		failures = append(failures, strings.Join(m.log[max(0, len(m.log)-50):], "\n"))
	}
	m.locked(func() { m.resume("continue", nil) })
	m.locked(func() {
		m.call(&modelCall{name: "start", wait: time.Second}, func(ctx context.Context) (Observation, error) {
			return m.session.Follow(ctx, inspect.AnyStop, time.Second)
		})
	})
	for range actionsPerSeed {
		var gap time.Duration
		m.locked(func() {
			m.act()
			gap = m.between(0, []time.Duration{1, maxLatency, 5 * maxLatency, 50 * maxLatency, 5 * time.Second}[m.random.IntN(5)])
		})
		if time.Sleep(gap); gap > 4*time.Second {
			m.rest()
		}
	}
	m.endFaults()
	time.Sleep(time.Hour)
	close(quit)
	m.locked(func() {
		m.checkAfterwards()
		if len(failures) > 0 {
			t.Errorf("%s\nTo repeat: go test -race ./mcp-server/internal/debugger -run TestModel -count=20 -model.seeds=1 -model.first=%d", failures[0], seed)
		}
	})
}

func newModel(seed uint64, program string, quit <-chan struct{}) *model {
	s := &simulation{
		random: rand.New(rand.NewPCG(seed, 0)), gone: make(chan struct{}), temporaries: map[string]*temporary{}, watched: map[string]bool{}, untils: map[string]*modelCall{},
		status: Status{State: Running}, stops: []simulatedStop{{}}, told: []toldStatus{{Status: Status{State: Starting}}},
	}
	info := Info{ID: "s1", Program: program, Shared: s.chance(0.5), Profile: adapter.ForDebugType("plain"), Watches: []string{"stop"}}
	info.Profile.Scripted = s.chance(0.7)
	info.Profile.CommandRequest = func(text string) (string, string) { return text, "repl" }
	s.faultRate = []float64{0, 0, 0.01, 0.05}[s.random.IntN(4)]
	s.session = NewEngine().NewSession(info, s)
	s.adapter = s.newLink(quit, true)
	if info.Shared {
		s.out, s.back = s.newLink(quit, false), s.newLink(quit, false)
	}
	s.locked(s.publish)
	return &model{simulation: s, looked: map[int]time.Time{}, reported: map[int]bool{}, shownLines: map[string]bool{}}
}

// act starts one thing, and does not wait for it.
func (m *model) act() {
	session := m.session
	wait := []time.Duration{0, 2 * maxLatency, time.Second, 10 * time.Second, 45 * time.Second}[m.random.IntN(5)]
	switch roll := m.random.IntN(200); {
	case roll < 45:
		kind, count := []StepKind{StepOver, StepInto, StepOut}[m.random.IntN(3)], []int{1, 1, 3, 12}[m.random.IntN(4)]
		m.call(&modelCall{name: fmt.Sprint(kind, " ×", count), wait: wait, moves: true, count: count}, func(ctx context.Context) (Observation, error) {
			return session.Step(ctx, StepRequest{Kind: kind, Count: count}, wait)
		})
	case roll < 55:
		m.call(&modelCall{name: "continue", wait: wait, moves: true}, func(ctx context.Context) (Observation, error) {
			return session.Continue(ctx, nil, wait)
		})
	case roll < 80:
		until := &breakpoints.Spec{Target: breakpoints.Target{Path: "a.c", Line: []int{1, 1, 2, lineWithoutCode}[m.random.IntN(4)]}}
		c := &modelCall{name: "until " + until.String(), wait: wait, moves: true, setsTemporary: true}
		until.Condition = fmt.Sprint("call", len(m.history))
		m.untils[until.Condition] = c
		m.call(c, func(ctx context.Context) (Observation, error) {
			return session.Continue(ctx, until, wait)
		})
	case roll < 90:
		m.trace(wait, roll%2 == 0)
	case roll < 115:
		m.pause(wait)
	case roll < 130:
		m.call(&modelCall{name: "wait", wait: wait}, func(ctx context.Context) (Observation, error) { return session.Wait(ctx, wait) })
	case roll < 145:
		m.read()
	case roll < 151:
		m.command()
	case roll < 157:
		m.watch()
	case roll < 165:
		m.change()
	case roll < 175:
		m.expand()
	case roll < 195 && session.Shared:
		m.personActs()
	case roll == 195 && m.faultRate > 0, roll == 196 && m.faultRate > 0:
		m.freeze()
	case roll == 197 && m.chance(0.3):
		m.note("the adapter dies")
		m.exit(nil, "the adapter died")
	case roll == 198 && m.chance(0.3):
		m.begin(&modelCall{name: "end"}, func(ctx context.Context) (func(), error) { return nil, session.End(ctx) })
	}
}

// begin makes a call as a tool does, and may cancel it. The call returns how to check its answer.
func (m *model) begin(c *modelCall, run func(context.Context) (check func(), err error)) {
	c.began, c.name = time.Now(), fmt.Sprintf("#%d %s", len(m.history), c.name)
	m.history = append(m.history, c)
	limit := callLimit
	if m.chance(0.12) {
		limit = m.between(0, []time.Duration{3 * maxLatency, 10 * maxLatency, time.Second}[m.random.IntN(3)])
	}
	m.note("%s begins, waits %s, ends within %s", c.name, c.wait, limit)
	m.calls.Go(func() {
		ctx, cancel := context.WithTimeout(context.WithValue(context.Background(), callKey{}, c), limit)
		defer cancel()
		var check func()
		err := guard.Run(func() (err error) {
			check, err = run(ctx)
			return err
		})
		m.mu.Lock()
		defer m.mu.Unlock()
		c.ended, c.cancelled = time.Now(), time.Since(c.began) >= limit
		m.note("%s answers, error: %v", c.name, err)
		m.checkTime(c, limit)
		if check != nil {
			check()
		}
	})
}

func (m *model) call(c *modelCall, run func(context.Context) (Observation, error)) {
	m.begin(c, func(ctx context.Context) (func(), error) {
		observation, err := run(ctx)
		if err != nil {
			return func() { m.checkFailure(c, err) }, err
		}
		return func() { m.checkObservation(c, observation) }, nil
	})
}

func (m *model) read() {
	c, evaluates := &modelCall{name: "read"}, m.chance(0.5)
	m.begin(c, func(ctx context.Context) (func(), error) {
		stop, err := m.session.CurrentStop(ctx)
		if err != nil {
			return nil, err
		}
		m.locked(func() { m.look(stop.Number) })
		stop.Seen()
		var variables inspect.Variables
		frame, err := stop.Frame(ctx, inspect.Selector{})
		if err == nil && evaluates {
			variables.Values, err = stop.Evaluate(ctx, frame, []string{"stop"}, inspect.Shape{}, time.Second)
		} else if err == nil {
			variables, err = stop.Variables(ctx, frame, inspect.Locals, inspect.Shape{})
		}
		return func() {
			if m.checkRead(c, stop.Number, variables.Values, err); err == nil {
				m.checkFrames(c, stop.Number, frame)
			}
		}, err
	})
}

// command runs a raw one that only reads.
func (m *model) command() {
	c := &modelCall{name: "command"}
	m.begin(c, func(ctx context.Context) (func(), error) {
		result, _, err := m.session.Command(ctx, inspect.Selector{}, rawRead)
		return func() { m.checkCommand(c, result, err) }, err
	})
}

func (m *model) watch() {
	m.begin(&modelCall{name: "watch"}, func(ctx context.Context) (func(), error) {
		stop, err := m.session.CurrentStop(ctx)
		if err == nil {
			_, err = stop.Watch(ctx, inspect.Frame{}, "stop", "write", "")
		}
		return nil, err
	})
}

// mayPause is for a call that may ask for a pause until end is called.
func (m *model) mayPause() (end func()) {
	m.pausing++
	m.pauseAsked = time.Now().Add(time.Hour)
	return func() {
		if m.pausing--; m.pausing == 0 {
			m.pauseAsked = time.Now()
		}
	}
}

func (m *model) trace(wait time.Duration, pauses bool) {
	end := func() {}
	if pauses {
		end = m.mayPause()
	}
	m.call(&modelCall{name: "trace", wait: wait, moves: true, setsTemporary: true}, func(ctx context.Context) (Observation, error) {
		defer m.locked(end)
		return m.session.ContinueTracing(ctx, breakpoints.Spec{}, func(_ *Stop, script indebugger.Runner, owner string) error {
			_, err := indebugger.Trace.Run(ctx, script, indebugger.TraceRequest{Owner: owner})
			return err
		}, wait, pauses)
	})
}

func (m *model) pause(wait time.Duration) {
	end := m.mayPause()
	m.call(&modelCall{name: "pause", wait: max(wait, time.Second)}, func(ctx context.Context) (Observation, error) {
		defer m.locked(end)
		return m.session.Pause(ctx, wait)
	})
}

// change removes a watchpoint, and takes a while over it, as a slow window does.
func (m *model) change() {
	takes := m.between(0, []time.Duration{maxLatency, 3 * time.Second}[m.random.IntN(2)])
	m.trouble(takes + time.Second)
	m.cleanUpFailed = m.cleanUpFailed || takes > maxLatency
	m.begin(&modelCall{name: "change"}, func(ctx context.Context) (func(), error) {
		change, err := m.session.BeginChange(ctx, []breakpoints.Target{{Data: "stop"}})
		if err != nil {
			return nil, err
		}
		defer change.End()
		m.locked(func() {
			m.changing = true
			m.trouble(takes + time.Second) // it may have queued
		})
		defer m.locked(func() { m.changing = false })
		select {
		case <-time.After(takes):
		case <-ctx.Done():
		}
		for _, watchpoint := range inspect.Of(inspect.Window{Count: 1}, m.session.watchpoints()) {
			m.session.unwant(func(spec breakpoints.Spec) bool { return spec.ID == watchpoint.ID })
		}
		return nil, change.Apply(ctx)
	})
}

// expand reads a reference, more often a recent one.
func (m *model) expand() {
	if len(m.refs) == 0 {
		return
	}
	ref := m.refs[len(m.refs)-1-m.random.IntN(min(len(m.refs), 10))]
	c := &modelCall{name: fmt.Sprintf("expand a ref of stop %d", ref.stop)}
	m.begin(c, func(ctx context.Context) (func(), error) {
		expansion, err := m.session.engine.Expand(ctx, ref.number, inspect.Window{Count: 1})
		var values []inspect.Value
		if err == nil {
			values = expansion.Page.Values
		}
		return func() { m.checkRead(c, ref.stop, values, err) }, err
	})
}

// rest lets every call end. A stopped program must then have no temporary breakpoint for the person to meet.
func (m *model) rest() {
	m.calls.Wait()
	time.Sleep(2 * cleanUpLimit)
	m.locked(func() {
		if last := m.told[len(m.told)-1]; m.status.State == Stopped && time.Since(last.at) > cleanUpLimit && !m.cleanUpFailed {
			m.checkNoTemporaries()
		}
	})
}

// endFaults expects the session to work, whatever it has been through.
func (m *model) endFaults() {
	m.locked(func() { m.faultRate = 0 })
	m.calls.Wait()
	time.Sleep(2 * time.Minute)
	ctx, cancel := context.WithTimeout(context.Background(), callLimit)
	defer cancel()
	observation, err := m.session.Pause(ctx, time.Second)
	m.locked(func() {
		if m.status.State == Exited {
			return
		}
		if err != nil || observation.Scene == nil || len(m.session.turn) > 0 {
			m.fail("the last pause gave %s, %v, with %d turns held", observation.Status.State, err, len(m.session.turn))
		}
		m.checkNoTemporaries()
		m.checkWatchpoints()
	})
	_ = m.session.End(ctx) // the simulation's never fails
}
