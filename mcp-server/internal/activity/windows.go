package activity

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

const (
	// windowSearch is how often windows are looked for, as nothing tells a sidecar that one has opened.
	windowSearch = time.Second
	// settling gathers the changes of a quick call, or of a series of them, and keeps the work out of their way.
	settling = 100 * time.Millisecond
	// farewellLimit is for the last calls, when the sidecar exits.
	farewellLimit = 300 * time.Millisecond
)

// Show keeps the view of each window that the agent's work concerns current, until life ends.
func (j *Journal) Show(life context.Context) {
	var serving sync.WaitGroup
	defer serving.Wait()
	var taken sync.Map
	for {
		for _, address := range j.sessions.Audience() {
			if _, isTaken := taken.LoadOrStore(address.URLWithToken(), true); isTaken {
				continue
			}
			serving.Go(func() {
				// A window that refuses us, or whose extension has no view, has another token after a reload.
				if err := guard.Run(func() error { return j.serve(life, address) }); err == nil || errors.Is(err, editor.ErrUnreachable) {
					taken.Delete(address.URLWithToken())
				} else {
					slog.Debug("a window will not show the agent's work", "url", address.URL, "error", err)
				}
			})
		}
		select {
		case <-life.Done():
			return
		case <-time.After(windowSearch):
		}
	}
}

// serve returns nil when the connection ends.
func (j *Journal) serve(life context.Context, address editor.Address) error {
	ctx, hangUp := context.WithCancel(context.WithoutCancel(life))
	defer hangUp()
	defer context.AfterFunc(life, func() { time.AfterFunc(farewellLimit, hangUp) })()
	reporter, err := editor.DialReporter(ctx, address, func(wish protocol.PersonAskedEvent) { guard.Go(func() { j.grant(life, wish) }) })
	if err != nil {
		return err
	}
	j.dropOutdatedFindings()
	j.sessions.Rejoin(life)
	view := shown{calls: map[int]protocol.CallState{}}
	for {
		calls, sessions, isLast := j.changed.Next(), j.sessions.Engine.Changed.Next(), life.Err() != nil
		err := view.update(ctx, reporter, j.agent(), j.calls())
		select {
		case <-reporter.Closed():
			return nil
		default:
			if err != nil || isLast {
				return err
			}
		}
		select {
		case <-calls:
		case <-sessions:
		case <-reporter.Closed():
		case <-life.Done():
		}
		select {
		case <-time.After(settling):
		case <-life.Done():
		}
	}
}

// shown is what one window has been told.
type shown struct {
	agent protocol.ReportAgentParams
	calls map[int]protocol.CallState
}

func (s *shown) update(ctx context.Context, reporter *editor.Reporter, agent protocol.ReportAgentParams, calls []protocol.ReportCallParams) error {
	if !reflect.DeepEqual(agent, s.agent) {
		if err := reporter.Agent(ctx, agent); err != nil {
			return err
		}
	}
	before := s.calls
	s.agent, s.calls = agent, map[int]protocol.CallState{}
	for _, call := range calls {
		if s.calls[call.Call] = call.State; before[call.Call] != call.State {
			if err := reporter.Call(ctx, call); err != nil {
				return err
			}
		}
	}
	return nil
}
