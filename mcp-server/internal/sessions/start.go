package sessions

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/headless"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

// Request says what to run.
type Request = launch.Request

// StartRequest is what start_debugging asks for.
type StartRequest struct {
	Request
	// Breakpoints are locations, which end with the session.
	Breakpoints []string
	Expressions []string
	StopOnEntry *bool
	Where       string
	Adapter     string
}

// start is a request on its way to a session. A restart copies it.
type start struct {
	request StartRequest
	job     *launch.Job
	// plan is known once the job has run.
	plan adapter.Launch
	// located is set once the request's breakpoints have been found. The wanted set keeps them from then on.
	located bool
	// kept holds each $name of the earlier runs.
	kept inspect.Kept
	// command is set for one with via or follow.
	command *command
}

// prepared is what a launch needs besides its plan.
type prepared struct {
	// installed is set for a headless one.
	installed adapter.Installed
	located   []breakpoints.Spec
}

// Start begins a session and makes it the default. It returns while the program is still starting.
func (m *Manager) Start(ctx context.Context, request StartRequest) (*debugger.Session, error) {
	job, err := launch.NewJob(request.Request, m.Workspace)
	if err = cmp.Or(err, inspect.CheckExpressions(request.Expressions), m.checkLocations(request.Breakpoints)); err != nil {
		return nil, err
	}
	window, err := m.route(ctx, request, job.Anchor)
	if err != nil {
		return nil, err
	}
	done, err := m.editing.Take(ctx)
	if err != nil {
		return nil, err
	}
	defer done()

	m.mu.Lock()
	var replaced *record
	for _, r := range m.records {
		if r.start != nil && (!r.ended() || r.command().isLive()) && r.start.job.SameTarget(job) {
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
	return m.run(ctx, &start{request: request, job: job}, window, "", replaced)
}

// info describes the session that the plan starts.
func (s *start) info(id string, stdin *launch.Stdin, stopAtMain bool) debugger.Info {
	plan := s.plan
	info := debugger.Info{ID: id, Name: s.job.Name(), Program: plan.Program, Dir: plan.Dir, Watches: s.request.Expressions, NoInput: stdin.Fixed, Notes: plan.Notes}
	switch {
	case plan.PID != 0:
		info.Origin, info.Remedy = debugger.Attached, launch.AttachRemedy(plan.PID)
	case plan.Remote != nil:
		info.Origin, info.Remote, info.OwnsLink, info.StopsAtMain = debugger.Attached, plan.Remote.String(), true, stopAtMain
		info.Remedy = "Check that a gdb stub listens on " + info.Remote + " and has no other debugger; most serve one session, and must then be started again"
	case plan.Core != "":
		info.Origin, info.Isolated, info.Remedy = debugger.CoreFile, true, "Check that coreFile is a whole core dump of this executable, and not compressed"
	case stdin.Keyboard != nil:
		info.Input = stdin.Keyboard
	}
	if s.command != nil {
		s.command.describe(&info)
	}
	return info
}

func (s *start) openStdin(inEditor bool) (*launch.Stdin, error) {
	if running := s.command.started(); running != nil {
		return &launch.Stdin{Keyboard: running.stdin.Keyboard, Fixed: running.stdin.Fixed}, nil
	}
	if inEditor && s.job.Entry != nil {
		return &launch.Stdin{Fixed: `in the editor, a launch.json entry's input is the person's; start it with where="headless" to send any`}, nil
	}
	if !s.plan.StartsProgram() {
		return &launch.Stdin{Fixed: "we did not launch this program, so its input is not ours; start it with start_debugging to send any"}, nil
	}
	return launch.OpenStdin(s.request.Stdin, s.plan.Stdin)
}

func (s *start) sources(workspace string) launch.Sources {
	return launch.Sources{Workspace: workspace, Program: s.plan.Program, Dir: s.plan.Dir, SourceMap: s.plan.SourceMap}
}

// run starts s, after ending the session that it replaces. The caller has the edit lock.
func (m *Manager) run(ctx context.Context, s *start, window *editor.Window, id string, replaced *record) (*debugger.Session, error) {
	// Whatever can be refused is, before the old session is lost.
	err := cmp.Or(m.admit(window, replaced), s.job.Check(window != nil), m.checkSupervised(s, window))
	var ready prepared
	takesLong := s.job.Builds() || s.request.Supervised()
	if err == nil && !takesLong {
		ready, err = m.prepare(ctx, s, window)
	}
	if err != nil {
		return nil, err
	}
	m.launcher.Guard()
	if replaced != nil {
		m.leavePast(ctx, replaced)
		if err := replaced.makeWay(ctx); err != nil {
			return nil, err
		}
	}
	if takesLong {
		return m.build(s, window, id), nil
	}
	r, err := m.launch(ctx, s, window, ready, id)
	if err != nil {
		return nil, err
	}
	m.begin(r)
	return r.Session, nil
}

// prepare runs the job, and finds the breakpoints' files and a headless session's adapter.
func (m *Manager) prepare(ctx context.Context, s *start, window *editor.Window) (ready prepared, err error) {
	if s.plan, err = s.job.Run(ctx, window != nil); err != nil {
		return ready, err
	}
	profile := editorProfile(s.job.Entry)
	if window == nil {
		s.plan.Env = withPWD(s.plan)
		if ready.installed, err = adapter.FindFor(s.plan.Program, s.request.Adapter, m.Adapter); err != nil {
			return ready, err
		}
		if profile = ready.installed.Profile; s.plan.Remote != nil && !profile.Scripted {
			return ready, fmt.Errorf(`remote needs LLDB, and this session would use %s; pass adapter="codelldb" or "lldb-dap"`, profile.Name)
		}
	}
	if s.command != nil {
		if err := checkCanAdopt(profile); err != nil {
			return ready, err
		}
		if err := m.supervise(ctx, s, window); err != nil {
			return ready, err
		}
	}
	if !s.located {
		ready.located, err = m.locateAll(s.request.Breakpoints, s.sources(m.Workspace), profile.Syntax)
		s.located = err == nil
	}
	return ready, err
}

// withPWD names the program's folder as a shell would. A headless adapter may have started in another.
func withPWD(plan adapter.Launch) map[string]string {
	if plan.OnlyEnv || plan.Dir == "" || runtime.GOOS == "windows" {
		return plan.Env
	}
	env := map[string]string{"PWD": plan.Dir}
	maps.Copy(env, plan.Env)
	return env
}

// launch starts the debugger on a prepared start.
func (m *Manager) launch(ctx context.Context, s *start, window *editor.Window, ready prepared, id string) (*record, error) {
	stdin, err := s.openStdin(window != nil)
	if err != nil {
		return nil, fmt.Errorf("cannot set up the program's input: %w; check the temporary folder", err)
	}
	if id == "" {
		id = m.Engine.NewID()
	}
	plan, wanted, scope := s.plan, &m.Engine.Breakpoints, breakpoints.Scope{Session: id}
	plan.Kept, plan.FollowChild = s.kept, s.request.FollowsChild()
	for _, spec := range ready.located {
		wanted.Put(scope, spec)
	}
	plan.BreakOnFailure = !launch.StopsAtFailures(plan.Args)
	switch plan.Stdin = stdin.Path; {
	case s.request.StopOnEntry != nil:
		plan.StopAtMain = *s.request.StopOnEntry
	case s.job.Entry != nil && (plan.Remote == nil || s.job.Entry.StopsOnEntry()):
		plan.StopAtMain = s.job.Entry.StopsOnEntry()
	default:
		plan.StopAtMain = len(wanted.Visible(scope)) == 0
	}
	var entry []breakpoints.Spec // a restart decides again where to stop first
	if plan.StopAtMain && plan.Main != "" && window == nil && !ready.installed.StopsAtAnyMain {
		plan.StopAtMain, entry = false, []breakpoints.Spec{{Target: breakpoints.Target{Function: plan.Main}, Lifetime: breakpoints.ThisProcess}}
	}
	own := wanted.Find(scope, breakpoints.With(breakpoints.ThisSession))
	m.noteTaken(slices.Concat(own, entry), window)

	var session *debugger.Session
	info := s.info(id, stdin, plan.StopAtMain)
	finishWatch := s.watchChildren(&info, &plan, ready.installed.Profile)
	if window == nil {
		session, err = m.launcher.Start(headless.Job{Info: info, Adapter: ready.installed, Plan: plan, Breakpoints: entry})
	} else if err = window.Reconcile(ctx, missingFrom(window, m.lasting()), nil); err == nil {
		session, err = startInEditor(ctx, window, info, s.job.Entry, plan, own)
	}
	if err != nil {
		stdin.Close()
		finishWatch()
		return nil, err
	}
	m.cleanUpAfter(session, stdin.Close, finishWatch)
	if s.command != nil {
		m.cleaning.Go(func() { s.command.closeAfter(m.life, session) })
	}
	return &record{Session: session, window: window, start: s}, nil
}

// noteTaken tells of a start's breakpoints that give way to another kind on the same place.
func (m *Manager) noteTaken(own []breakpoints.Spec, window *editor.Window) {
	var taken []breakpoints.Breakpoint
	if window != nil {
		taken = slices.DeleteFunc(window.Breakpoints(), func(b breakpoints.Breakpoint) bool { return b.Owner != breakpoints.Person })
	}
	taken = withPending(taken, m.lasting())
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, spec := range own {
		if other := breakpoints.At(taken, spec.Target); other != nil && (other.Disabled || other.Rule() != spec.Rule()) {
			m.notices.add("This start's breakpoint at %s was not set: breakpoint %d is there, and its own rule applies (see list_breakpoints). "+
				"continue_execution's until stops there all the same.", m.short(spec.Target), other.ID)
		}
	}
}

// cleanUpAfter frees what a session needed once it ends, and ends a headless one when the sidecar does.
func (m *Manager) cleanUpAfter(session *debugger.Session, frees ...func()) {
	m.cleaning.Go(func() {
		for _, free := range frees {
			defer free()
		}
		select {
		case <-session.Ended():
		case <-m.life.Done():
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
