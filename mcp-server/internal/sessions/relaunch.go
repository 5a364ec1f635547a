package sessions

import (
	"context"
	"errors"
	"maps"
	"os"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/headless"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

// Relauncher returns a function that runs a session's program again, headless and
// with the same input. The second session is not listed, and has no breakpoints.
func (m *Manager) Relauncher(original *debugger.Session) func(adapter.Launch) (*debugger.Session, string, error) {
	return func(plan adapter.Launch) (*debugger.Session, string, error) {
		r := m.recordOf(original)
		if r == nil {
			return nil, "", inspect.ErrMovedOn
		}
		if r.Runner != nil {
			return nil, "", errSupervised
		}
		if built, err := os.Stat(plan.Program); err != nil || built.ModTime().After(r.began) {
			return nil, "", errors.New("the program has been rebuilt or removed since this session began, so a second run would differ; call restart_debugging first")
		}
		installed, err := adapter.Find(r.Profile.Name, m.Adapter)
		if err != nil {
			if installed, err = adapter.Find("", m.Adapter); err != nil {
				return nil, "", err
			}
		}
		stdin, note, err := r.sameInput()
		if err != nil {
			return nil, "", err
		}
		plan.Stdin = stdin.Path
		r.correct(&plan)
		second, err := m.launcher.Start(headless.Job{
			Info: debugger.Info{ID: r.ID + "'", Name: r.Name, Program: plan.Program, Dir: plan.Dir, Isolated: true}, Adapter: installed, Plan: plan,
		})
		if err != nil {
			stdin.Close()
			return nil, "", err
		}
		m.cleanUpAfter(second, stdin.Close)
		if stdin.Keyboard != nil {
			typed, ended := "", true
			if keyboard, ok := r.Input.(*launch.Keyboard); ok {
				typed, ended = keyboard.Typed()
			}
			// It returns when the text is taken, or the keyboard is closed.
			m.cleaning.Go(func() { _ = stdin.Keyboard.Send(context.Background(), typed, ended) })
		}
		return second, note, nil
	}
}

// launchedByPlan reports whether the launch was ours in every detail.
func (r *record) launchedByPlan() bool {
	return r.start != nil && (r.window == nil || r.start.job.Entry == nil)
}

// correct puts what we launched with in place of what LLDB remembers. lldb-dap adds
// the program to its arguments, and forgets the folder and the added environment.
func (r *record) correct(plan *adapter.Launch) {
	if !r.launchedByPlan() {
		return
	}
	plan.Args, plan.SourceMap = r.start.plan.Args, r.start.plan.SourceMap
	if r.window == nil {
		plan.Dir = r.start.plan.Dir
		maps.Copy(plan.Env, r.start.plan.Env)
	}
}

// sameInput opens the same kind of input as the session had, since C's buffer for it moves the heap.
func (r *record) sameInput() (stdin *launch.Stdin, note string, err error) {
	if r.launchedByPlan() {
		stdin, err = launch.OpenStdin(r.start.request.Stdin, r.start.plan.Stdin)
		return stdin, "", err
	}
	var file string
	if streams, ok := editor.Configuration(r.Session)["stdio"].([]any); ok && len(streams) > 0 {
		file, _ = streams[0].(string)
	}
	if file == "" {
		note = "Anything that the person typed into the program could not be replayed: the second run had no input."
	} else {
		file = launch.Abs(r.Dir, file)
	}
	stdin, err = launch.OpenStdin(nil, file)
	return stdin, note, err
}
