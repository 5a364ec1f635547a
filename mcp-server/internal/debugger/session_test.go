package debugger

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

func TestAPauseAtLLDBsOwnBreakpointIsAPause(t *testing.T) {
	for _, c := range []struct {
		name, description, want string
		byAgent                 bool
		byPerson                string
	}{
		{name: "the agent's", description: "breakpoint -1.1", byAgent: true, want: "pause"},
		{name: "the person's", description: "breakpoint -1.1", byPerson: "pause", want: "pause"},
		{name: "overtaken by a real one", description: "breakpoint 1.1", byAgent: true, want: "breakpoint"},
		{name: "no pause", description: "breakpoint -1.1", byPerson: "continue", want: "breakpoint"},
	} {
		session := NewEngine().NewSession(Info{}, nil)
		session.interrupted = c.byAgent
		session.Update(Status{State: Stopped, Stop: 1, Event: StopEvent{Reason: "breakpoint", Description: c.description}, Move: Move{Command: c.byPerson}})
		if got := session.Status().Event.Reason; got != c.want {
			t.Errorf("%s: the reason is %s, want %s", c.name, got, c.want)
		}
	}
}

// frozenBackend takes a move as a real one does, and never hears of it again.
type frozenBackend struct {
	Backend
	session *Session
}

func (b *frozenBackend) Request(ctx context.Context, stop int, _ string, _, _ any) error {
	b.session.Update(Status{State: Running, Stop: stop})
	<-ctx.Done()
	return context.Cause(ctx)
}

func TestAnUnacknowledgedMoveIsNotCalledRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := &frozenBackend{}
		session := NewEngine().NewSession(Info{Profile: adapter.ForDebugType("plain")}, backend)
		backend.session = session
		session.Update(Status{State: Stopped, Stop: 1})

		if _, err := session.Continue(t.Context(), nil, time.Second); !errors.Is(err, errNoAck) {
			t.Errorf("the move gave %v", err)
		}
		if _, err := session.Wait(t.Context(), time.Second); !errors.Is(err, errMayBeFrozen) {
			t.Errorf("a wait gave %v", err)
		}
		if _, err := session.CurrentStop(); !errors.Is(err, errMayBeFrozen) {
			t.Errorf("a read gave %v", err)
		}
		session.Update(Status{State: Running, Stop: 2})
		if _, err := session.CurrentStop(); !errors.Is(err, ErrRunning) {
			t.Errorf("a read on the next run gave %v", err)
		}
	})
}
