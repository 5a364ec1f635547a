package sessions

import (
	"cmp"
	"context"
	"maps"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

// A replay is what starts a session of the person's again.
type replay struct {
	info          debugger.Info
	configuration map[string]any
}

// replayOf also serves the stand-in of a replay whose build failed.
func replayOf(r *record) replay {
	if b, isStandIn := r.Backend().(*buildBackend); isStandIn {
		return replay{b.replay.info, maps.Clone(b.replay.configuration)}
	}
	return replay{r.Info, editor.Configuration(r.Session)}
}

// restartPersons starts the person's own configuration again, so that their settings and build task stay.
func (m *Manager) restartPersons(ctx context.Context, r *record, window *editor.Window, file, dir string) (*debugger.Session, error) {
	again := replayOf(r)
	if dir != "" {
		again.info.Dir = launch.Abs(m.Workspace, dir)
		again.configuration["cwd"] = again.info.Dir
	}
	if file != "" {
		plan, err := launch.Resolve(launch.Request{File: file}, m.Workspace)
		if err != nil {
			return nil, err
		}
		again.info.Program = plan.Program
		launch.SetProgram(again.configuration, plan.Program)
	}
	if err := r.makeWay(ctx); err != nil {
		return nil, err
	}
	if launch.BuiltByCargo(again.configuration) {
		return m.rebuild(again, window), nil
	}
	started, err := again.start(ctx, window)
	if err != nil {
		return nil, err
	}
	m.begin(started)
	return started.Session, nil
}

func (p replay) start(ctx context.Context, window *editor.Window) (*record, error) {
	launch.EnableRust(p.configuration, p.info.Program)
	session, err := window.Start(ctx, p.info, editor.Launch{Configuration: p.configuration, Resolved: true}, nil)
	return &record{Session: session, window: window}, err
}

// rebuild returns a stand-in at once, and starts the replay when Cargo is done.
func (m *Manager) rebuild(again replay, window *editor.Window) *debugger.Session {
	ctx, cancel := context.WithCancel(m.life)
	b := &buildBackend{cancel: cancel, done: make(chan struct{}), replay: again}
	standIn := &record{Session: m.Engine.NewSession(standInInfo(again.info.ID, again.info.Name, window), b), window: window}
	base, _ := again.configuration["relativePathBase"].(string) // CodeLLDB's default for it is the entry's folder
	folder := cmp.Or(window.FolderOf(base), window.FolderOf(again.info.Program), m.Workspace)
	again.configuration = maps.Clone(again.configuration) // the stand-in's may be read meanwhile
	m.runBuild(ctx, b, standIn, func() (_ *debugger.Session, err error) {
		if again.info.Program, err = launch.Rebuild(ctx, again.configuration, folder); err != nil {
			return nil, err
		}
		return m.succeed(ctx, standIn, func() (*record, error) { return again.start(ctx, window) })
	}, func() {})
	return standIn.Session
}
