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
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/headless"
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
	// plan and breakpoints are known once the job has run.
	plan        adapter.Launch
	breakpoints []debugger.BreakpointSpec
	located     bool
}

// Start begins a session and makes it the default. It returns while the program is still starting.
func (m *Manager) Start(ctx context.Context, request StartRequest) (*debugger.Session, error) {
	job, err := launch.NewJob(request.Request, m.Workspace)
	if err = cmp.Or(err, debugger.CheckExpressions(request.Expressions), m.checkLocations(request.Breakpoints)); err != nil {
		return nil, err
	}
	window, err := m.route(ctx, request, job.Anchor)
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
		if r.start != nil && !r.ended() && r.start.job.SameTarget(job) {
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
func (s *start) info(id string, stdin *launch.Stdin) debugger.Info {
	plan := s.plan
	info := debugger.Info{ID: id, Name: s.job.Name(), Program: plan.Program, Dir: plan.Dir, Watches: s.request.Expressions, NoInput: stdin.Fixed}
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

func (s *start) openStdin(inEditor bool) (*launch.Stdin, error) {
	if inEditor && s.job.Entry != nil {
		return &launch.Stdin{Fixed: `in the editor, a launch.json entry's input is the person's; start it with where="headless" to send any`}, nil
	}
	if s.plan.PID != 0 || s.plan.Core != "" {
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
	err := cmp.Or(m.admit(window, replaced), s.job.Check(window != nil))
	var installed adapter.Installed
	if err == nil && !s.job.Builds() {
		installed, err = m.prepare(ctx, s, window)
	}
	if err != nil {
		return nil, err
	}
	m.launcher.Guard()
	if replaced != nil {
		if err := replaced.MakeWay(ctx); err != nil {
			return nil, err
		}
	}
	if s.job.Builds() {
		return m.build(s, window, id), nil
	}
	r, err := m.launch(ctx, s, window, installed, id)
	if err != nil {
		return nil, err
	}
	m.begin(r)
	return r.Session, nil
}

// prepare runs the job, and finds the breakpoints' files and a headless session's adapter.
func (m *Manager) prepare(ctx context.Context, s *start, window *editor.Window) (installed adapter.Installed, err error) {
	if s.plan, err = s.job.Run(ctx, window != nil); err != nil {
		return installed, err
	}
	if !s.located {
		if s.breakpoints, err = m.locateAll(s.request.Breakpoints, s.sources(m.Workspace)); err != nil {
			return installed, err
		}
		s.located = true
	}
	for _, spec := range s.breakpoints {
		m.Engine.BreakpointID(spec.Place) // numbered in the order given
	}
	if window != nil {
		return installed, nil
	}
	s.plan.Env = withPWD(s.plan)
	return adapter.FindFor(s.plan.Program, s.request.Adapter, m.Adapter)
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
func (m *Manager) launch(ctx context.Context, s *start, window *editor.Window, installed adapter.Installed, id string) (*record, error) {
	stdin, err := s.openStdin(window != nil)
	if err != nil {
		return nil, fmt.Errorf("cannot set up the program's input: %w; check the temporary folder", err)
	}
	m.mu.Lock()
	lasting, own, plan := slices.Clone(m.lasting), slices.Clone(s.breakpoints), s.plan
	m.mu.Unlock()
	switch plan.Stdin = stdin.Path; {
	case s.request.StopOnEntry != nil:
		plan.StopAtMain = *s.request.StopOnEntry
	case s.job.Entry != nil:
		plan.StopAtMain = s.job.Entry.StopsOnEntry()
	default:
		plan.StopAtMain = len(lasting)+len(own) == 0
	}
	if plan.StopAtMain && plan.Main != "" && window == nil && !installed.Scripted {
		plan.StopAtMain, own = false, append(own, debugger.BreakpointSpec{Place: debugger.Place{Function: plan.Main}, Temporary: true})
	}
	if plan.Core != "" {
		lasting, own = nil, nil
	}
	m.noteTaken(own, lasting, window)

	var session *debugger.Session
	if window == nil {
		session, err = m.launcher.Start(headless.Job{
			Info: s.info(id, stdin), Adapter: installed, Plan: plan, Breakpoints: append(own, lasting...),
		})
	} else if err = window.SetBreakpoints(ctx, missingFrom(window, lasting)); err == nil {
		session, err = startInEditor(ctx, window, s.info(id, stdin), s.job.Entry, plan, own)
	}
	if err != nil {
		stdin.Close()
		return nil, err
	}
	m.cleanUpAfter(session, stdin.Close, s.job.Close)
	return &record{Session: session, window: window, start: s}, nil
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
