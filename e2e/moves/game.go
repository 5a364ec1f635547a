package moves

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A fault is a reply that disagrees with the log.
type fault struct{ kind, details string }

func (f fault) Error() string { return f.kind + ": " + f.details }

func faultf(kind, format string, values ...any) error {
	return fault{kind, fmt.Sprintf(format, values...)}
}

// A game debugs one run of a program.
type game struct {
	*build
	ctx     context.Context
	agent   *harness.Agent
	logFile string
	seconds int // how long a move may take
	// tamper changes a call behind the game's back.
	tamper func(tool string, args harness.Args)

	random    *rand.Rand
	log       *runLog  // as of the last reply
	thread    int      // the one that was last reported
	at        position // where it is
	hasExited bool
	rules     []*rule // the breakpoints and logpoints that are set
	logpoints []*logpoint
	ticksOwed int32 // how many timer signals the program must have handled by its end
	calls     []string
}

const turns = 24

// play returns the first fault.
func (g *game) play() error {
	g.random, g.log = rand.New(rand.NewPCG(g.seed, 1)), &runLog{}
	for range g.random.IntN(3) {
		if err := g.addBreakpoint(); err != nil {
			return err
		}
	}
	if err := g.start(); err != nil {
		return err
	}
	for turn := 0; turn < turns && !g.hasExited; turn++ {
		if err := g.turn(); err != nil {
			return err
		}
	}
	if err := g.finish(); err != nil {
		return err
	}
	return g.judgeOutput()
}

func (g *game) turn() error {
	if g.timer > 0 && g.random.IntN(3) == 0 {
		if err := g.awaitSignal(); err != nil {
			return err
		}
	}
	return pick(g.random,
		g.step, g.step, g.step, g.step, g.step, g.step, g.step, g.resume, g.resume, g.resume, g.runUntil, g.trace, g.callFunction,
		g.addBreakpoint, g.addBreakpoint, g.addBreakpoint, g.removeBreakpoint, g.listBreakpoints,
	)()
}

// finish runs to the exit. After a few stops it removes each breakpoint that causes one.
func (g *game) finish() error {
	for stops := 0; !g.hasExited; stops++ {
		if _, err := g.move("continue_execution", harness.Args{}, expectation{}); err != nil {
			return err
		}
		if stops < 3 || g.hasExited {
			continue
		}
		if err := g.remove(g.ruleAt(g.paths[g.thread][g.at.pass].line)); err != nil {
			return err
		}
	}
	return nil
}

func (g *game) call(tool string, args harness.Args) (string, error) {
	if g.tamper != nil {
		g.tamper(tool, args)
	}
	reply, err := g.agent.Call(g.ctx, tool, args)
	var shown strings.Builder
	encoder := json.NewEncoder(&shown)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(args) // they have just been sent as JSON
	g.calls = append(g.calls, "→ "+tool+" "+shown.String()+reply.Text)
	if err == nil && reply.IsError {
		err = faultf("refused", "%s: %s", tool, reply.Text)
	}
	return reply.Text, err
}

// note adds to the last call's record.
func (g *game) note(format string, values ...any) {
	g.calls[len(g.calls)-1] += "\n(" + fmt.Sprintf(format, values...) + ")"
}
