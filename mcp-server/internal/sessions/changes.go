package sessions

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
)

// changeLimit keeps one frozen adapter from holding up every other session.
const changeLimit = 10 * time.Second

// A change of the wanted breakpoints goes to every live session.
type change struct {
	manager *Manager
	scope   scope
	held    map[*record]*debugger.Change
}

// beginChange holds the live sessions still, or says why nothing may change.
func (m *Manager) beginChange(ctx context.Context, s scope, targets []breakpoints.Target) (*change, error) {
	c := &change{m, s, map[*record]*debugger.Change{}}
	var refusal error
	c.inEach(ctx, slices.DeleteFunc(m.snapshot(), (*record).ended), func(ctx context.Context, r *record) error {
		held, err := r.BeginChange(ctx, targets)
		if err == nil {
			m.mu.Lock()
			defer m.mu.Unlock()
			c.held[r] = held
		}
		return err
	}, func(r *record, err error) {
		if errors.Is(err, debugger.ErrBusy) && r != s.record && r.window == nil {
			m.notices.add("Session %s is busy, and gets this change at its next stop.", r.ID)
		} else {
			refusal = err
		}
	})
	if refusal != nil {
		c.end()
		return nil, fmt.Errorf("nothing was changed: %w", refusal)
	}
	return c, nil
}

// apply brings the sessions to what is wanted now. Only the call's own can fail it.
func (c *change) apply(ctx context.Context, added ...breakpoints.Spec) (failure error) {
	c.inEach(ctx, slices.Collect(maps.Keys(c.held)), func(ctx context.Context, r *record) error {
		return c.held[r].Apply(ctx, added...)
	}, func(r *record, err error) {
		if r == c.scope.record {
			failure = fmt.Errorf("session %s did not confirm the change: %w", r.ID, err)
		} else {
			c.manager.notices.add("Session %s did not confirm this change: %v.", r.ID, err)
		}
	})
	return failure
}

func (c *change) end() {
	for _, held := range c.held {
		held.End()
	}
}

// inEach works in all the sessions at once. failed is called with the manager's mutex held.
func (c *change) inEach(ctx context.Context, records []*record, work func(context.Context, *record) error, failed func(*record, error)) {
	ctx, cancel := context.WithTimeoutCause(ctx, changeLimit, errors.New("its debugger did not answer, and may be frozen; check list_breakpoints"))
	defer cancel()
	var working sync.WaitGroup
	for _, r := range records {
		working.Go(func() {
			if err := guard.Run(func() error { return work(ctx, r) }); err != nil {
				c.manager.mu.Lock()
				defer c.manager.mu.Unlock()
				failed(r, err)
			}
		})
	}
	working.Wait()
}
