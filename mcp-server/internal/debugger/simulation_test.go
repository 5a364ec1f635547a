package debugger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// A simulation is a Backend with an adapter and a program behind it, for the model test.
// All that can be read at stop N is the number N, so an answer shows which stop it is from.
// Like a real adapter, it reuses its ids and answers from wherever the program is by then.
type simulation struct {
	session *Session
	// A request takes out to the backend's check of the stop, then adapter, and its answer takes back.
	out, adapter, back *link
	gone               chan struct{}
	fail               func(format string, args ...any)

	mu     sync.Mutex
	random *rand.Rand
	log    []string
	// status is the backend's, and told is each that the engine has had.
	status Status
	told   []toldStatus
	stops  []simulatedStop // by number
	run    *simulatedRun   // nil unless the program runs
	// unfinishedStep is set while LLDB would stop at the end of a step that was interrupted.
	unfinishedStep bool
	temporaries    map[string]*temporary
	watched        map[string]bool // by owner
	printed        int
	// given is what the backend has had the adapter set, and untils the call that wants each, by its condition.
	given  []breakpoints.Spec
	untils map[string]*modelCall
	// changing is set while a change of the agent's breakpoints has the session held.
	changing bool
	// pauseAsked is when anyone last wanted a pause. It is in the future while a call does.
	pauseAsked time.Time

	// faultRate is the share of requests that are refused, never answered, or panic.
	faultRate                  float64
	frozenUntil, troubledUntil time.Time
	// cleanUpFailed is set once a fault may have kept a temporary breakpoint for longer.
	cleanUpFailed bool
}

type toldStatus struct {
	Status
	at time.Time
}

type simulatedStop struct {
	reason    string
	inLibrary bool
	by        *modelCall // nil for the start, and for the person
	// mayBePause is set when a pause was wanted before the engine heard of it.
	mayBePause bool
}

type simulatedRun struct {
	command string
	by      *modelCall
}

type temporary struct {
	by   *modelCall
	spec breakpoints.Spec // if the adapter lists it
	// retired ones never stop the program, but are still to be deleted.
	retired bool
}

const (
	simulatedExitCode = 3
	lineWithoutCode   = 99
	maxLatency        = 4 * time.Millisecond
	rawRead           = "print"
)

type arguments = map[string]any

var errSimulatedLoss = errors.New("the adapter is gone")

// A link delivers in order, after a delay. A nil one delivers at once. Both ends hold the simulation's mutex.
type link struct{ queue chan func() }

func (l *link) post(deliver func()) {
	if l == nil {
		deliver()
	} else {
		l.queue <- deliver
	}
}

func (s *simulation) newLink(quit <-chan struct{}, freezes bool) *link {
	l := &link{make(chan func(), 1024)}
	go func() {
		for {
			select {
			case <-quit:
				return
			case deliver := <-l.queue:
				s.mu.Lock()
				delay := max(0, s.between(-maxLatency/2, maxLatency))
				if freezes {
					delay = max(delay, time.Until(s.frozenUntil))
				}
				s.mu.Unlock()
				time.Sleep(delay)
				s.locked(deliver)
			}
		}
	}()
	return l
}

func (s *simulation) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *simulation) chance(share float64) bool { return s.random.Float64() < share }

func (s *simulation) between(low, high time.Duration) time.Duration {
	return low + time.Duration(s.random.Int64N(int64(high-low)))
}

func (s *simulation) note(format string, args ...any) {
	s.log = append(s.log, time.Now().Format("04:05.0000 ")+fmt.Sprintf(format, args...))
}

// trouble excuses, for a while, calls that are slow or fail.
func (s *simulation) trouble(lasting time.Duration) {
	if until := time.Now().Add(lasting); until.After(s.troubledUntil) {
		s.troubledUntil = until
	}
}

func (s *simulation) publish() {
	status := s.status
	s.back.post(func() {
		s.note("  %s, stop %d (%s)", status.State, status.Stop, status.Event.Reason)
		if last := s.told[len(s.told)-1]; status.Stop > last.Stop {
			s.stops[status.Stop].mayBePause = !s.pauseAsked.Before(last.at.Add(-slack))
		}
		s.told = append(s.told, toldStatus{status, time.Now()})
		s.session.Update(status)
		if status.State == Exited {
			close(s.gone)
		}
	})
}

func (s *simulation) stop(reason string) {
	if s.run.command != "continue" && reason != "step" {
		s.unfinishedStep = true
	}
	s.stops = append(s.stops, simulatedStop{reason, s.chance(0.1), s.run.by, false})
	s.run = nil
	s.status.State, s.status.Stop, s.status.Event = Stopped, len(s.stops)-1, StopEvent{Reason: reason, ThreadID: 1}
	s.publish()
}

func (s *simulation) exit(code *int, lost string) {
	if s.status.State != Exited {
		s.run, s.status.State, s.status.ExitCode, s.status.Lost = nil, Exited, code, lost
		s.publish()
	}
}

// resume lets the program run for a moment, a while, or until it is paused.
func (s *simulation) resume(command string, by *modelCall) {
	run := &simulatedRun{command, by}
	s.run = run
	reason, duration := "step", s.between(0, maxLatency)
	switch {
	case command == "continue" && s.unfinishedStep:
		s.unfinishedStep = false
	case command == "continue" || s.chance(0.1):
		if s.chance(0.15) {
			return
		}
		reason, duration = "breakpoint", s.between(0, []time.Duration{maxLatency, time.Second, 20 * time.Second}[s.random.IntN(3)])
	}
	time.AfterFunc(duration, func() {
		s.adapter.post(func() {
			if s.run != run {
				return
			}
			text := fmt.Appendf(nil, "%d\n", s.printed)
			s.printed++
			s.back.post(func() { s.session.Print(text) })
			if s.chance(0.01) {
				s.exit(new(simulatedExitCode), "")
			} else {
				s.stop(reason)
			}
		})
	})
}

func (s *simulation) pause() error {
	switch {
	case s.run == nil:
		return &inspect.AdapterError{Message: "the process is not running"}
	case s.run.command != "continue" && s.chance(0.3):
		s.stop("step")
	default:
		s.stop("pause")
	}
	return nil
}

// personActs clicks in the editor's toolbar.
func (s *simulation) personActs() {
	command := []string{"next", "continue"}[s.random.IntN(2)]
	if s.status.State == Running {
		command, s.pauseAsked = "pause", slices.MaxFunc([]time.Time{s.pauseAsked, time.Now()}, time.Time.Compare)
	}
	s.note("the person: %s", command)
	s.trouble(time.Second)
	s.status.Move = Move{Number: s.status.Move.Number + 1, Command: command, ByPerson: true}
	switch s.status.State {
	case Running:
		s.adapter.post(func() { _ = s.pause() })
	case Stopped:
		s.status.State = Running
		s.publish()
		s.resume(command, nil) // it overtakes the requests that are on their way
	default:
	}
}

func (s *simulation) freeze() {
	lasting := s.between(time.Second, time.Minute)
	s.note("frozen for %s", lasting)
	s.frozenUntil, s.cleanUpFailed = time.Now().Add(lasting), true
	s.trouble(lasting + time.Second)
}

// An exchange is one request.
type exchange struct {
	name string
	stop int
	// A command may leave its stop, so the backend does not check that afterwards.
	resumes, isCommand bool
	serve              func() (any, error)
}

// draw decides which fault, if any, a request meets.
func (s *simulation) draw(name string) (fault string) {
	if s.chance(s.faultRate) {
		fault = []string{"refused", "refused", "refused", "lost", "panic"}[s.random.IntN(5)]
		s.note("  %s is %s", name, fault)
		s.trouble(map[string]time.Duration{"lost": callLimit}[fault] + time.Second)
		s.cleanUpFailed = s.cleanUpFailed || name == "release" || name == "load" || fault != "refused"
	}
	return fault
}

func (s *simulation) at(stop int) bool {
	return stop == inspect.AnyStop || (s.status.State == Stopped && s.status.Stop == stop)
}

func (s *simulation) exchange(ctx context.Context, e exchange) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	s.locked(func() {
		fault := s.draw(e.name)
		if fault == "panic" {
			panic("a simulated bug")
		}
		s.out.post(func() {
			s.admit(e, fault == "refused", func(body any, err error) {
				if fault != "lost" {
					s.back.post(func() { data, _ = json.Marshal(body); done <- err })
				}
			})
		})
	})
	select {
	case err := <-done:
		return data, err
	case <-s.gone:
		return nil, errSimulatedLoss
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// admit is the contract of a Backend.
func (s *simulation) admit(e exchange, refused bool, answer func(any, error)) {
	if !s.at(e.stop) {
		answer(nil, inspect.ErrMovedOn)
		return
	}
	if e.resumes && s.status.State == Stopped {
		s.status.State = Running
		s.publish()
	}
	s.adapter.post(func() {
		if s.status.State == Exited {
			return
		}
		var body any
		var err error = &inspect.AdapterError{Message: "a simulated refusal"}
		if !refused {
			body, err = e.serve()
		}
		if e.resumes && err != nil {
			s.status.State = Stopped
			s.publish()
		} else if !e.resumes && !e.isCommand && !s.at(e.stop) {
			body, err = nil, inspect.ErrMovedOn
		}
		answer(body, err)
	})
}

// now is what any read gives. While the program runs, that is nonsense.
func (s *simulation) now() int {
	if s.run != nil {
		return -1
	}
	return len(s.stops) - 1
}

func (s *simulation) frames() []arguments {
	frames := []arguments{{"id": 1, "name": "main", "line": s.now(), "source": arguments{"path": s.session.Program + ".c"}}}
	if s.stops[len(s.stops)-1].inLibrary {
		return append([]arguments{{"id": 2, "name": "memcpy", "line": s.now(), "source": arguments{"path": "memcpy.S"}}}, frames...)
	}
	return frames
}

func (s *simulation) Request(ctx context.Context, stop int, command string, _, body any) error {
	resumes := command == "continue" || command == "next" || strings.HasPrefix(command, "step")
	s.locked(func() {
		if resumes && s.changing {
			s.fail("%s is sent in the middle of a change of breakpoints", command)
		}
	})
	data, err := s.exchange(ctx, exchange{name: command, stop: stop, resumes: resumes, serve: func() (any, error) {
		if resumes {
			by := callOf(ctx)
			if by == nil {
				by = s.checkPassingOver(command, stop)
			} else {
				s.checkResume(by, command, stop)
			}
			s.resume(command, by)
			return nil, nil
		}
		if command == "pause" {
			return nil, s.pause()
		}
		text := strconv.Itoa(s.now())
		body, known := map[string]arguments{
			"threads":    {"threads": []arguments{{"id": 1}}},
			"stackTrace": {"stackFrames": s.frames()},
			"scopes":     {"scopes": []arguments{{"name": "Locals", "variablesReference": 1}}},
			"variables":  {"variables": []arguments{{"name": "stop", "value": text, "variablesReference": 2}}},
			"evaluate":   {"result": text, "variablesReference": 2},
		}[command]
		if !known {
			s.fail("the simulation lacks the request %s", command)
		}
		return body, nil
	}})
	if err != nil || body == nil {
		return err
	}
	return json.Unmarshal(data, body)
}

type scriptRequest struct {
	Op, Owner, Step string
	Stopped, Insist bool
	Place           struct{ Line int }
}

func (s *simulation) Command(ctx context.Context, stop int, command inspect.Command) (string, error) {
	text := command.Text
	if text == rawRead {
		data, err := s.exchange(ctx, exchange{name: text, stop: stop, isCommand: true, serve: func() (any, error) { return s.now(), nil }})
		return string(data), err
	}
	var request scriptRequest
	_, encoded, _ := strings.Cut(text, " ")
	if json.Unmarshal([]byte(encoded), &request) != nil || request.Op == "moment" {
		request.Op = "load"
	}
	if hides := request.Op == "watch" || request.Op == "runTo" || request.Op == "trace"; hides && command.AtDisconnect == "" {
		s.locked(func() { s.fail("%s would outlive the sidecar", request.Op) })
	}
	data, err := s.exchange(ctx, exchange{name: request.Op, stop: stop, isCommand: true, serve: func() (any, error) {
		return s.script(callOf(ctx), request), nil
	}})
	return string(data), err
}

func (s *simulation) script(by *modelCall, request scriptRequest) arguments {
	switch request.Op {
	case "load", "rearm", "frequentHits", "callOffPause", "clearGates":
	case "beginRun":
		if by != nil {
			by.stepsByScript = request.Step != ""
		}
	case "causes":
		if s.stops[len(s.stops)-1].reason == "step" {
			return arguments{"threads": []arguments{{"id": 1, "kind": "stepped"}}}
		}
		return arguments{"threads": []arguments{{"id": 1, "kind": "breakpoint", "hit": []int{1}}}}
	case "pause":
		if dropped := !request.Insist && s.chance(0.3); !dropped {
			_ = s.pause() // LLDB ignores an interrupt at a stop
		}
	case "watch":
		s.note("  %s is set", request.Owner)
		s.watched[request.Owner] = true
	case "stop", "variables", "children", "evaluate":
		values := []arguments{{"name": "stop", "text": strconv.Itoa(s.now()), "handle": 1}}
		return arguments{"values": values, "watches": values, "total": 1, "frameKey": "main"}
	case "frames": // it has nothing to add
	case "runTo", "trace":
		s.note("  %s is set", request.Owner)
		s.temporaries[request.Owner] = &temporary{by: by}
		return arguments{"bound": request.Place.Line != lineWithoutCode}
	case "release":
		s.note("  %s is released, stopped=%t", request.Owner, request.Stopped)
		maps.DeleteFunc(s.watched, func(owner string, _ bool) bool { return strings.HasPrefix(owner, request.Owner) })
		maps.DeleteFunc(s.temporaries, func(owner string, t *temporary) bool {
			matches := strings.HasPrefix(owner, request.Owner)
			t.retired = t.retired || matches
			return matches && request.Stopped
		})
	default:
		s.fail("the simulation lacks the operation %s", request.Op)
	}
	return arguments{}
}

func (s *simulation) Reconcile(ctx context.Context, wanted []breakpoints.Spec) error {
	var added, gone []breakpoints.Spec
	s.locked(func() {
		added, gone = breakpoints.Diff(s.given, wanted)
		s.given = append(s.given, added...)
	})
	if len(added)+len(gone) == 0 {
		return nil
	}
	_, err := s.exchange(ctx, exchange{name: "release", serve: func() (any, error) {
		s.note("  the adapter has %d breakpoints", len(wanted))
		maps.DeleteFunc(s.temporaries, func(_ string, t *temporary) bool { return t.spec.Line > 0 })
		for _, spec := range wanted {
			if spec.Owner == breakpoints.Engine {
				s.temporaries[spec.String()] = &temporary{by: s.untils[spec.Condition], spec: spec}
			}
		}
		return nil, nil
	}})
	if err == nil {
		s.locked(func() { s.given = wanted })
	}
	return err
}

func (s *simulation) Breakpoints() (listed []breakpoints.Breakpoint) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.temporaries {
		if t.spec.Line > 0 {
			listed = append(listed, breakpoints.Breakpoint{Spec: t.spec, Binding: breakpoints.Binding{Answered: true, Bound: t.spec.Line != lineWithoutCode}})
		}
	}
	return listed
}

func (s *simulation) End(context.Context) error {
	s.locked(func() { s.exit(nil, "") })
	<-s.gone
	return nil
}

func (*simulation) CountHits(_, _ []int) {}

func (*simulation) FlushOutput() {}
