package debugger

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// faultyBackend is at stop 1 of a program, and answers as its test says.
type faultyBackend struct {
	Backend
	session *Session
	request func(ctx context.Context, command string) error
	command func(text string) (string, error)
	given   []breakpoints.Spec
}

func newFaultyBackend(t *testing.T, debugType string) *faultyBackend {
	silenceLog(t)
	b := &faultyBackend{command: func(string) (string, error) { return "{}", nil }}
	b.request = func(context.Context, string) error {
		b.session.Update(Status{State: Running, Stop: b.session.Status().Stop, Move: b.session.Status().Move})
		return nil
	}
	b.session = NewEngine().NewSession(Info{Profile: adapter.ForDebugType(debugType)}, b)
	b.session.Update(Status{State: Stopped, Stop: 1})
	return b
}

func (b *faultyBackend) Request(ctx context.Context, _ int, command string, _, _ any) error {
	return b.request(ctx, command)
}

func (b *faultyBackend) Command(_ context.Context, _ int, command inspect.Command) (string, error) {
	return b.command(command.Text)
}

func (b *faultyBackend) Reconcile(_ context.Context, wanted []breakpoints.Spec) error {
	b.given = wanted
	return nil
}

func (b *faultyBackend) Breakpoints() (list []breakpoints.Breakpoint) {
	for _, spec := range b.given {
		list = append(list, breakpoints.Breakpoint{Spec: spec, Binding: breakpoints.Binding{Answered: true, Bound: true}})
	}
	return list
}

func (*faultyBackend) CountHits(_, _ []int)      {}
func (*faultyBackend) FlushOutput()              {}
func (*faultyBackend) End(context.Context) error { return nil }

func TestAnUnacknowledgedMoveIsNotCalledRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newFaultyBackend(t, "plain")
		session := b.session
		b.request = func(ctx context.Context, _ string) error {
			session.Update(Status{State: Running, Stop: 1})
			<-ctx.Done()
			return context.Cause(ctx)
		}
		if _, err := session.Continue(t.Context(), nil, time.Second); !errors.Is(err, errNoAck) {
			t.Errorf("the move gave %v", err)
		}
		if _, err := session.Wait(t.Context(), time.Second); !errors.Is(err, errMayBeFrozen) {
			t.Errorf("a wait gave %v", err)
		}
		if _, err := session.CurrentStop(t.Context()); !errors.Is(err, errMayBeFrozen) {
			t.Errorf("a read gave %v", err)
		}
		session.Update(Status{State: Stopped, Stop: 2})
		session.Update(Status{State: Running, Stop: 2})
		if _, err := session.CurrentStop(t.Context()); !errors.Is(err, ErrRunning) {
			t.Errorf("a read on the next run gave %v", err)
		}
	})
}

func TestAFailedPauseLeavesThePersonsStepsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newFaultyBackend(t, "plain")
		session := b.session
		b.request = func(context.Context, string) error { return &inspect.AdapterError{Message: "no"} }
		for stop := 1; stop <= 3; stop++ {
			move := Move{Number: stop, Command: "next", ByPerson: true}
			if session.Update(Status{State: Running, Stop: stop, Move: move}); stop == 1 {
				if _, err := session.Pause(t.Context(), time.Second); !errors.Is(err, errRefused) {
					t.Fatalf("the pause gave %v", err)
				}
			}
			session.Update(Status{State: Stopped, Stop: stop + 1, Move: move, Event: StopEvent{Reason: "step"}})
			if got := session.AwaitCause(t.Context()).Outcome; got.Cause != CauseStep {
				t.Errorf("step %d is reported as %s", stop, got.Reason)
			}
		}
	})
}

func TestNothingGoesOnWithoutControl(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newFaultyBackend(t, "plain")
		session := b.session
		if _, err := session.BeginChange(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
		if _, err := session.Continue(t.Context(), nil, time.Second); !errors.Is(err, ErrBusy) || !session.IsAt(1) {
			t.Errorf("a move during a change gave %v, and the program is %s", err, session.Status().State)
		}
		if _, err := session.BeginChange(t.Context(), nil); !errors.Is(err, ErrBusy) {
			t.Errorf("a second change gave %v", err)
		}
	})
}

func TestAChangeDoesNotLeaveARunningProgramStopped(t *testing.T) {
	for persons, want := range map[string]State{"continue": Running, "next": Stopped} {
		synctest.Test(t, func(t *testing.T) {
			b := newFaultyBackend(t, "lldb")
			b.command = func(string) (string, error) { return `{"threads": [{"id": 7, "kind": "deleted"}]}`, nil }
			session, move := b.session, Move{Number: 1, Command: persons, ByPerson: true}
			session.Update(Status{State: Running, Stop: 1, Move: move})
			change, err := session.BeginChange(t.Context(), []breakpoints.Target{{Function: "main"}})
			if err != nil {
				t.Fatal(err)
			}
			session.Update(Status{State: Stopped, Stop: 2, Move: move, Event: StopEvent{Reason: "breakpoint", ThreadID: 7}})
			change.End()
			if synctest.Wait(); session.Status().State != want {
				t.Errorf("after the person's %s, it is %s, want %s", persons, session.Status().State, want)
			}
		})
	}
}

func TestAnOvertakenUntilGoesAtTheNextStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newFaultyBackend(t, "plain")
		session, move := b.session, Move{Number: 1, Command: "continue", ByPerson: true}
		session.Shared = true
		b.request = func(context.Context, string) error {
			session.Update(Status{State: Running, Stop: 1, Move: move})
			return inspect.ErrMovedOn
		}
		if _, err := session.Continue(t.Context(), &breakpoints.Spec{Target: breakpoints.Target{Function: "f"}}, time.Second); err != nil {
			t.Fatal(err)
		}
		session.Update(Status{State: Stopped, Stop: 2, Move: move, Event: StopEvent{Reason: "breakpoint"}})
		if synctest.Wait(); len(b.given) > 0 {
			t.Errorf("with no further call, the adapter keeps %v", b.given)
		}
	})
}

func TestADetachTriesAgainToRemoveAWatchpoint(t *testing.T) {
	b := newFaultyBackend(t, "lldb")
	session := b.session
	session.Origin = Attached
	stop, _ := session.CurrentStop(t.Context())
	watched, err := stop.Watch(t.Context(), inspect.Frame{}, "total", indebugger.AccessWrite, "")
	if err != nil {
		t.Fatal(err)
	}
	b.command = func(string) (string, error) { return "", &inspect.AdapterError{Message: "interrupted"} }
	session.drop(t.Context(), watched.Spec)

	released := false
	b.command = func(text string) (string, error) {
		released = released || strings.Contains(text, `"release"`)
		return "{}", nil
	}
	if err := session.End(t.Context()); err != nil || !released {
		t.Errorf("the detach gave %v, and released the watchpoint: %t", err, released)
	}
}

func TestARefusedLoadOfTheScriptIsTriedAgain(t *testing.T) {
	b := newFaultyBackend(t, "lldb")
	session, answers := b.session, b.command
	b.command = func(string) (string, error) { return "", &inspect.AdapterError{Message: "interrupted"} }
	if _, err := indebugger.Moment.Run(t.Context(), session.Script(t.Context()), indebugger.Nothing{}); !errors.Is(err, inspect.ErrNoScript) {
		t.Errorf("with the load refused, an operation gave %v", err)
	}
	b.command = answers
	if _, err := indebugger.Moment.Run(t.Context(), session.Script(t.Context()), indebugger.Nothing{}); err != nil {
		t.Errorf("the next gave %v", err)
	}
}

func TestMain(m *testing.M) {
	// The script is installed under it.
	home, err := os.MkdirTemp("", "home")
	if err = errors.Join(err, os.Setenv("HOME", home), os.Setenv("USERPROFILE", home)); err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	m.Run()
}
