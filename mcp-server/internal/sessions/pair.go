package sessions

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

// A Pair starts a session's run again, and another that differs from it in what the agent has said.
type Pair struct {
	// Last is Same, for the run after which none follows.
	Same, Other, Last        func() (run *debugger.Session, notes []string, err error)
	IsSameBuild, IsSameInput bool
	// Close removes what was built.
	Close func()
}

// PairOf takes from other only the file, the arguments, the environment and the input. describe is for a launch that was not ours.
func (m *Manager) PairOf(ctx context.Context, session *debugger.Session, other Request, describe func(context.Context, *debugger.Session) (adapter.Launch, error)) (pair Pair, err error) {
	if session.Building {
		return pair, fmt.Errorf("session %s has not run its program; call wait_for_stop, which says why", session.ID)
	}
	var plan adapter.Launch
	if r := m.recordOf(session); r != nil && r.launchedByPlan() && r.Origin == debugger.Launched {
		own := r.start.plan
		plan = adapter.Launch{Program: own.Program, Dir: own.Dir, Env: map[string]string{}, Main: own.Main, MainPattern: own.MainPattern, StopAtMain: true}
		maps.Copy(plan.Env, own.Env)
	} else if r == nil || r.past == nil {
		if plan, err = describe(ctx, session); err != nil {
			return pair, err
		}
	}
	same, err := m.rerunOf(session, plan, nil)
	if err != nil {
		return pair, err
	}
	same.endsInput = true
	other.File, other.WorkingDirectory = cmp.Or(other.File, same.plan.Program), same.plan.Dir
	if same.origin.launchedByPlan() {
		other = same.origin.start.job.WithSameTest(other)
	}
	job, err := launch.NewJob(other, m.Workspace)
	if err != nil {
		return pair, err
	}
	given, err := job.Run(ctx, false)
	if err != nil {
		job.Close()
		return pair, err
	}
	varied := same.varied(other, given)
	last := same
	last.isBrief = true
	own, _ := os.Stat(same.plan.Program)
	theirs, _ := os.Stat(given.Program)
	ownLoader, ownEnv := splitEnv(same.plan.Env)
	theirLoader, theirEnv := splitEnv(varied.plan.Env)
	return Pair{
		Same:        func() (*debugger.Session, []string, error) { return m.relaunch(same) },
		Other:       func() (*debugger.Session, []string, error) { return m.relaunch(varied) },
		Last:        func() (*debugger.Session, []string, error) { return m.relaunch(last) },
		IsSameBuild: os.SameFile(own, theirs) && maps.Equal(ownLoader, theirLoader),
		IsSameInput: varied.input == nil && slices.Equal(same.plan.Args, varied.plan.Args) && maps.Equal(ownEnv, theirEnv),
		Close:       job.Close,
	}, nil
}

// splitEnv sets apart the variables that choose libraries, and so are part of the build.
func splitEnv(env map[string]string) (loader, rest map[string]string) {
	loader, rest = map[string]string{}, map[string]string{}
	for name, value := range env {
		if slices.Contains([]string{"LD_LIBRARY_PATH", "LD_PRELOAD", "LD_AUDIT"}, name) || strings.HasPrefix(name, "DYLD_") {
			loader[name] = value
		} else {
			rest[name] = value
		}
	}
	return loader, rest
}

// varied takes the request as its job has resolved it.
func (again rerun) varied(request Request, given adapter.Launch) rerun {
	again.plan.Program, again.plan.Env = given.Program, maps.Clone(again.plan.Env)
	if request.Args != nil {
		again.plan.Args = given.Args
	}
	if len(request.Env) > 0 {
		maps.Copy(again.plan.Env, given.Env)
	} else if request.Env != nil && again.origin.launchedByPlan() {
		for _, entry := range again.origin.start.request.Env {
			name, _, _ := strings.Cut(entry, "=")
			delete(again.plan.Env, name)
		}
	}
	if job := again.origin.job(); request.Env != nil && len(request.Env) == 0 && (job == nil || job.Entry != nil) {
		again.notes = []string{"env=[] drops only what start_debugging's env added. The launch.json entry's variables stay, unless env gives them other values."}
	}
	if (request.Stdin != nil || request.StdinFile != "") && !again.origin.hasInput(request.Stdin, given.Stdin) {
		again.input = &Request{Stdin: request.Stdin, StdinFile: given.Stdin}
	}
	return again
}

func (r *record) hasInput(text *string, file string) bool {
	if !r.launchedByPlan() {
		return false
	}
	own := r.start.request.Stdin
	return (text != nil && own != nil && *text == *own) || (file != "" && file == r.start.plan.Stdin)
}
