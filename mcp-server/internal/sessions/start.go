package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/headless"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

const maxHeadless = 8

// StartRequest is what start_debugging asks for.
type StartRequest struct {
	launch.Request
	// Breakpoints are locations, which end with the session.
	Breakpoints []string
	Expressions []string
	StopOnEntry *bool
	Where       string
	Adapter     string
}

// start is a request, checked and resolved, which a restart uses again.
type start struct {
	request     StartRequest
	plan        adapter.Launch
	breakpoints []debugger.BreakpointSpec
}

// Start begins a session and makes it the default. It returns while the program is still starting.
func (m *Manager) Start(ctx context.Context, request StartRequest) (*debugger.Session, error) {
	plan, err := launch.Resolve(request.Request, m.Workspace)
	if err == nil {
		err = debugger.CheckExpressions(request.Expressions)
	}
	if err != nil {
		return nil, err
	}
	s := &start{request: request, plan: plan}
	if s.breakpoints, err = m.locateAll(request.Breakpoints, s.sources(m.Workspace)); err != nil {
		return nil, err
	}
	for _, spec := range s.breakpoints {
		m.Engine.BreakpointID(spec.Place) // numbered in the order given
	}
	window, err := m.route(ctx, request, plan.Program)
	if err != nil {
		return nil, err
	}
	done, err := m.edit(ctx)
	if err != nil {
		return nil, err
	}
	defer done()

	m.mu.Lock()
	var replaced *record
	for _, r := range m.records {
		if r.start != nil && !r.ended() && sameTarget(r.start.plan, plan) {
			replaced = r
		}
	}
	joins := replaced != nil && replaced.Status().State == debugger.Starting && reflect.DeepEqual(replaced.start.request, request)
	if joins {
		m.choose(replaced)
	}
	m.mu.Unlock()
	if joins {
		return replaced.Session, nil
	}
	return m.run(ctx, s, window, "", replaced)
}

func sameTarget(a, b adapter.Launch) bool {
	return a.PID == b.PID && a.Core == b.Core && debugger.RealPath(a.Program) == debugger.RealPath(b.Program)
}

// info describes the session that the plan starts.
func (s *start) info(id string, stdin *launch.Stdin) debugger.Info {
	plan := s.plan
	info := debugger.Info{ID: id, Name: filepath.Base(plan.Program), Program: plan.Program, Dir: plan.Dir, Watches: s.request.Expressions, NoInput: stdin.Fixed}
	switch {
	case plan.PID != 0:
		info.Origin, info.Remedy = debugger.Attached, launch.AttachRemedy(plan.PID)
	case plan.Core != "":
		info.Origin, info.Remedy = debugger.CoreFile, "Check that coreFile is a whole core dump of this executable, and not compressed"
	case stdin.Keyboard != nil:
		info.Input = stdin.Keyboard
	}
	return info
}

func (s *start) openStdin() (*launch.Stdin, error) {
	if s.plan.PID != 0 || s.plan.Core != "" {
		return &launch.Stdin{Fixed: "we did not launch this program, so its input is not ours; start it with start_debugging to send any"}, nil
	}
	return launch.OpenStdin(s.request.Stdin, s.plan.Stdin)
}

func (s *start) sources(workspace string) launch.Sources {
	return launch.Sources{Workspace: workspace, Program: s.plan.Program, Dir: s.plan.Dir, SourceMap: s.plan.SourceMap}
}

// route returns the window to debug in, or nil for headless.
func (m *Manager) route(ctx context.Context, request StartRequest, program string) (*editor.Window, error) {
	// Connecting now means that any session heard of later is newer than this one.
	own, ownErr := m.ownWindow(ctx)
	switch request.Where {
	case headless.Route:
		return nil, nil
	case editor.Route:
		if request.Adapter != "" && request.Adapter != adapter.CodeLLDB.Name {
			return nil, fmt.Errorf(`the editor debugs with %s; leave adapter out, or use where="headless"`, adapter.CodeLLDB.Name)
		}
		if window, err := m.windowHolding(ctx, program); !errors.Is(err, editor.ErrNoWindow) {
			return window, err
		}
		return own, ownErr
	case "", "auto":
		if request.Adapter != "" || request.CoreFile != "" {
			return nil, nil
		}
		window, err := m.windowHolding(ctx, program)
		if errors.Is(err, editor.ErrNoWindow) || errors.Is(err, editor.ErrUnreachable) {
			return nil, nil
		} else if err != nil {
			return nil, fmt.Errorf(`%w; or use where="headless"`, err)
		}
		return window, nil
	}
	return nil, fmt.Errorf("where is %.40q; use auto, editor or headless", request.Where)
}

// run starts s, after ending the session that it replaces. The caller has the edit lock.
func (m *Manager) run(ctx context.Context, s *start, window *editor.Window, id string, replaced *record) (*debugger.Session, error) {
	// Whatever can be refused is, before the old session is lost.
	installed, err := m.admit(s.request.Adapter, window, replaced)
	if err != nil {
		return nil, err
	}
	if replaced != nil {
		if err := replaced.End(ctx); err != nil {
			return nil, fmt.Errorf("cannot end session %s first: %w", replaced.ID, err)
		}
	}
	stdin, err := s.openStdin()
	if err != nil {
		return nil, fmt.Errorf("cannot set up the program's input: %w; check the temporary folder", err)
	}
	m.mu.Lock()
	lasting, own, plan := slices.Clone(m.lasting), slices.Clone(s.breakpoints), s.plan
	m.mu.Unlock()
	plan.Stdin, plan.StopAtMain = stdin.Path, len(lasting)+len(own) == 0
	if s.request.StopOnEntry != nil {
		plan.StopAtMain = *s.request.StopOnEntry
	}
	info := s.info(id, stdin)
	if plan.Core != "" {
		lasting, own = nil, nil
	}
	m.noteTaken(own, lasting, window)

	var session *debugger.Session
	if window == nil {
		session, err = headless.Start(m.Engine, info, installed, plan, append(own, lasting...))
	} else {
		session, err = startInEditor(ctx, window, info, plan, own, lasting)
	}
	if err != nil {
		stdin.Close()
		return nil, err
	}
	m.cleanUpAfter(session, stdin)
	m.begin(&record{Session: session, window: window, start: s})
	return session, nil
}

// noteTaken tells of a start's breakpoints that give way to another kind on the same place.
func (m *Manager) noteTaken(own, lasting []debugger.BreakpointSpec, window *editor.Window) {
	var taken []debugger.Breakpoint
	if window != nil {
		taken = slices.DeleteFunc(window.Breakpoints(), func(b debugger.Breakpoint) bool { return !b.Persons })
	}
	for _, spec := range lasting {
		taken = append(taken, debugger.Breakpoint{BreakpointSpec: spec, ID: m.Engine.BreakpointID(spec.Place)})
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, spec := range own {
		if other := find(taken, spec.Place); other != nil && (other.Disabled || other.Rule() != spec.Rule()) {
			m.notices.add("This start's breakpoint at %s was not set: breakpoint %d is there, and its own rule applies (see list_breakpoints). "+
				"continue_execution's until stops there all the same.", m.short(spec.Place), other.ID)
		}
	}
}

// cleanUpAfter frees what a session needed once it ends, and ends a headless one when the sidecar does.
func (m *Manager) cleanUpAfter(session *debugger.Session, stdin *launch.Stdin) {
	m.cleaning.Go(func() {
		defer stdin.Close()
		select {
		case <-session.Ended():
		case <-m.closing:
		}
		if !session.Shared {
			_ = session.End(context.Background()) // it kills what does not end, and so cannot fail
		}
	})
}

// begin makes a session that the agent started the default.
func (m *Manager) begin(r *record) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r.used = true
	m.choose(r)
	m.keep(r)
}

// admit checks that a session can start, and finds the adapter for a headless one.
func (m *Manager) admit(adapterName string, window *editor.Window, replaced *record) (adapter.Installed, error) {
	if window != nil {
		if window.InspectOnly() {
			return adapter.Installed{}, fmt.Errorf(`%w. A session of your own, with where="headless", is not restricted`, debugger.ErrInspectOnly)
		}
		return adapter.Installed{}, nil
	}
	live := slices.DeleteFunc(m.snapshot(), func(r *record) bool { return r.window != nil || r.ended() || r == replaced })
	if len(live) >= maxHeadless {
		return adapter.Installed{}, fmt.Errorf("the limit is %d headless sessions; call stop_debugging on one of %s", maxHeadless, list(live))
	}
	return adapter.Find(adapterName, m.Adapter)
}

func startInEditor(ctx context.Context, window *editor.Window, info debugger.Info, plan adapter.Launch, own, lasting []debugger.BreakpointSpec) (*debugger.Session, error) {
	info.Profile = adapter.CodeLLDB
	configuration, err := info.Profile.Configuration(plan)
	if err != nil {
		return nil, err
	}
	maps.Copy(configuration, map[string]any{"type": info.Profile.DebugType, "name": info.Name})
	if err := window.SetBreakpoints(ctx, missingFrom(window, lasting)); err != nil {
		return nil, err
	}
	return window.Start(ctx, info, configuration, window.NotThePersons(own))
}

// Restart runs a session's program again, under the same id. file and dir replace its own if given.
func (m *Manager) Restart(ctx context.Context, id, file, dir string) (*debugger.Session, error) {
	r, err := m.resolve(ctx, id, true)
	if err != nil && file != "" && id == "" && (errors.Is(err, ErrNoSession) || errors.Is(err, editor.ErrNoWindow)) {
		return m.Start(ctx, StartRequest{Request: launch.Request{File: file, WorkingDirectory: dir}})
	} else if err != nil {
		return nil, err
	}
	window := r.window
	if window != nil && window.Lost() {
		if window, err = m.route(ctx, StartRequest{Where: editor.Route}, r.Program); err != nil {
			return nil, err
		}
	}
	done, err := m.edit(ctx)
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
	if r.Origin != debugger.Launched {
		return nil, fmt.Errorf("session %s did not launch its program, so it cannot run it again; call start_debugging", r.ID)
	}
	if r.start == nil {
		return m.restartPersons(ctx, r, window, file, dir)
	}
	m.mu.Lock()
	again := *r.start
	m.mu.Unlock()
	again.request.File = cmp.Or(file, again.request.File)
	again.request.WorkingDirectory = cmp.Or(dir, again.request.WorkingDirectory)
	if again.plan, err = launch.Resolve(again.request.Request, m.Workspace); err != nil {
		return nil, err
	}
	return m.run(ctx, &again, window, r.ID, r)
}

// restartPersons starts the person's own configuration again, so that their settings and build task stay.
func (m *Manager) restartPersons(ctx context.Context, r *record, window *editor.Window, file, dir string) (*debugger.Session, error) {
	info, configuration := r.Info, editor.Configuration(r.Session)
	if dir != "" {
		info.Dir = launch.Abs(m.Workspace, dir)
		configuration["cwd"] = info.Dir
	}
	if file != "" {
		plan, err := launch.Resolve(launch.Request{File: file}, m.Workspace)
		if err != nil {
			return nil, err
		}
		info.Program, configuration["program"] = plan.Program, plan.Program
	}
	if err := r.End(ctx); err != nil {
		return nil, err
	}
	session, err := window.Start(ctx, info, configuration, nil)
	if err == nil {
		m.begin(&record{Session: session, window: window})
	}
	return session, err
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
	wasLive = !r.ended()
	if err := r.End(ctx); err != nil {
		return nil, false, err
	}
	r.Reported()
	return r.Session, wasLive, nil
}
