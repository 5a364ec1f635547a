package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

// Restart runs a session's program again, under the same id. file and dir replace its own if given.
func (m *Manager) Restart(ctx context.Context, id, file, dir string) (*debugger.Session, error) {
	r, err := m.resolve(ctx, id, true)
	if err != nil && file != "" && id == "" && (errors.Is(err, ErrNoSession) || errors.Is(err, editor.ErrNoWindow)) {
		return m.Start(ctx, StartRequest{Request: launch.Request{File: file, WorkingDirectory: dir}})
	} else if err != nil {
		return nil, err
	}
	if r.past != nil {
		r = r.past.origin
	}
	window := r.window
	if window != nil && window.Lost() {
		if window, err = m.route(ctx, StartRequest{Where: editor.Route}, r.Dir); err != nil {
			return nil, err
		}
	}
	done, err := m.editing.Take(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	// An overlapping restart may have replaced it while this one waited.
	for _, newer := range m.snapshot() {
		if newer.ID == r.ID {
			r = newer
		}
	}
	if r.Remote != "" {
		return nil, fmt.Errorf("session %s is a remote stub's, which cannot start its program again; call stop_debugging, start the stub again, then call start_debugging", r.ID)
	}
	if r.Origin != debugger.Launched {
		return nil, fmt.Errorf("session %s did not launch its program, so it cannot run it again; call start_debugging", r.ID)
	}
	if r.start == nil {
		m.leavePast(ctx, r)
		return m.restartPersons(ctx, r, window, file, dir)
	}
	m.mu.Lock()
	again := *r.start
	m.mu.Unlock()
	if again.request.Configuration != "" && file+dir != "" {
		return nil, fmt.Errorf("session %s runs a launch.json entry, which names its own program and folder; leave fileFullPath and workingDirectory out", r.ID)
	}
	again.kept = r.Kept(again.kept)
	again.request.File = cmp.Or(file, again.request.File)
	again.request.WorkingDirectory = cmp.Or(dir, again.request.WorkingDirectory)
	if again.job, err = launch.NewJob(again.request.Request, m.Workspace); err != nil {
		return nil, err
	}
	return m.run(ctx, &again, window, r.ID, r)
}

// makeWay ends a session that a start replaces.
func (r *record) makeWay(ctx context.Context) error {
	if err := r.End(ctx); err != nil {
		return fmt.Errorf("cannot end session %s first: %w", r.ID, err)
	}
	return nil
}

// Stop ends a session, and reports whether it was live. With no id it stays with the
// default that the agent knew, so that it never ends one that the person has started since.
func (m *Manager) Stop(ctx context.Context, id string) (session *debugger.Session, wasLive bool, err error) {
	r, err := m.resolve(ctx, id, true)
	if err != nil {
		return nil, false, err
	}
	m.mu.Lock()
	leftBehind := m.leftBehind
	m.mu.Unlock()
	if leftBehind != nil && leftBehind != r && !r.ended() {
		return nil, false, fmt.Errorf("nothing was stopped: the default changed from %s to the person's session %s; "+
			"to end one, name it in session", leftBehind.ID, r.ID)
	}
	wasLive = !r.ended() || r.command().isLive()
	if err := r.End(ctx); err != nil {
		return nil, false, err
	}
	r.Reported()
	return r.Session, wasLive, nil
}
