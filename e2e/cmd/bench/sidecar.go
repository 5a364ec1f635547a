package main

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// spareReady is what the sidecar logs once it has an adapter warmed up for the next launch.
const spareReady = "spare adapter ready"

// longestWait is the most that a tool takes as timeoutSeconds.
const longestWait = 45

// A sidecar is the product, behind a real MCP client.
type sidecar struct {
	*harness.Agent
	lab *lab
	// close may be called before the row ends.
	close func() error
}

// An answer is a reply that has passed its check, and how long it took.
type answer struct {
	text string
	took time.Duration
}

func (l *lab) startSidecar() (*sidecar, error) {
	return l.startSidecarIn(l.home, "DEBUGGERMCP_ADAPTER="+l.adapterPath)
}

func (l *lab) startSidecarIn(home string, env ...string) (*sidecar, error) {
	agent, err := harness.StartAgent(l.ctx, harness.AgentOptions{Home: home, Dir: l.workspace.Dir, Binary: l.binary, Env: env})
	if err != nil {
		return nil, err
	}
	s := &sidecar{Agent: agent, lab: l, close: sync.OnceValue(func() error {
		err := agent.Close()
		if l.verbose {
			fmt.Fprint(os.Stderr, agent.Stderr())
		}
		return err
	})}
	l.atEnd(s.close)
	return s, nil
}

// ask fails unless the reply holds all of want, so that an error cannot pass for speed.
func (s *sidecar) ask(tool string, args object, want ...string) (answer, error) {
	began := time.Now()
	reply, err := s.Call(s.lab.ctx, tool, args)
	a := answer{reply.Text, time.Since(began)}
	if err != nil {
		return a, err
	}
	if s.lab.verbose {
		fmt.Fprintf(os.Stderr, "> %s %v: %s\n%s\n", tool, args, milliseconds(a.took), a.text)
	}
	if reply.IsError {
		return a, fmt.Errorf("%s failed: %s", tool, a.text)
	}
	for _, fact := range want {
		if !strings.Contains(a.text, fact) {
			return a, fmt.Errorf("the reply of %s lacks %q:\n%s", tool, fact, a.text)
		}
	}
	return a, nil
}

// start launches where there is no window. It returns once the spare adapter has warmed up, which the answer's time leaves out.
func (s *sidecar) start(args object, want ...string) (answer, error) {
	spares := strings.Count(s.Stderr(), spareReady)
	a, err := s.ask("start_debugging", args, want...)
	if err != nil {
		return a, err
	}
	return a, harness.Await(s.lab.ctx, "the spare adapter", func() error {
		if strings.Count(s.Stderr(), spareReady) == spares {
			return fmt.Errorf("the sidecar has not logged %q since the launch", spareReady)
		}
		return nil
	})
}

// basketLaunch runs bench.c to the start of a loop of that many rounds.
func (b *bench) basketLaunch(rounds int) object {
	return object{
		"fileFullPath": b.basket.Path, "args": []string{strconv.Itoa(rounds)}, "breakpoints": []string{b.basket.place(b.basket.lines["start"])},
	}
}

// atStart is what the report of that stop holds.
func (b *bench) atStart() []string {
	return []string{"Stopped: breakpoint", "#0 total_of at " + b.basket.place(b.basket.lines["start"]), "count = 3"}
}

func (s *sidecar) launch(rounds int) (answer, error) {
	return s.start(s.lab.basketLaunch(rounds), s.lab.atStart()...)
}

func (s *sidecar) step(line int) (answer, error) {
	return s.ask("step_over", nil, s.lab.basket.place(line)+" in total_of")
}

func (s *sidecar) trace(hits int) (answer, error) {
	at := s.lab.basket.place(s.lab.basket.lines["add"])
	return s.ask("trace_execution", object{"locations": []string{at}, "expressions": []string{"i", "total"}, "timeoutSeconds": longestWait},
		append(s.lab.atStart(), fmt.Sprintf("\n%d | %s\nStopped", hits, tracedValues(hits-1)))...)
}

// resident returns the KiB that the sidecar holds, and the adapter of its session.
func (s *sidecar) resident() (own, adapter int, err error) {
	self := process(s.Process.Pid)
	if own, err = self.kibibytes("status", "VmRSS"); err != nil {
		return 0, 0, err
	}
	for _, p := range self.descendants() {
		if p.runs(s.lab.adapterPath) && len(p.children()) > 0 { // a spare has none
			adapter, err = p.kibibytes("status", "VmRSS")
			return own, adapter, err
		}
	}
	return 0, 0, fmt.Errorf("no child of the sidecar runs %s", s.lab.adapterPath)
}

func (s *sidecar) stop() error {
	_, err := s.ask("stop_debugging", nil, "ended")
	return err
}

// inNewSessions makes a side that times some work, each time in a new session that has stopped where it should.
func (s *sidecar) inNewSessions(launch object, stop string, work func() (answer, error)) side {
	return repeated(1, func() (answer, error) {
		_, err := s.ask("clear_all_breakpoints", nil)
		if err == nil {
			_, err = s.start(launch, stop)
		}
		if err != nil {
			return answer{}, err
		}
		settle()
		a, err := work()
		return a, cmp.Or(err, s.stop())
	})
}
