package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/headless"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

// Relaunch runs a session's program again, headless and with the same input. The new session is not listed, and has no breakpoints.
type Relaunch = func(plan adapter.Launch, libraries []string) (second *debugger.Session, notes []string, err error)

// Relauncher returns a session's.
func (m *Manager) Relauncher(original *debugger.Session) Relaunch {
	return func(plan adapter.Launch, libraries []string) (*debugger.Session, []string, error) {
		again, err := m.rerunOf(original, plan, libraries)
		if err != nil {
			return nil, nil, err
		}
		return m.relaunch(again)
	}
}

// A rerun is a run beside a session.
type rerun struct {
	// of is that session, and origin the one whose launch it repeats.
	of, origin *record
	plan       adapter.Launch
	// id is set for one that may become a session of its own.
	id string
	// input replaces the session's. With endsInput, nothing more will be typed.
	input     *Request
	endsInput bool
	// isBrief is headless.Job's.
	isBrief bool
	notes   []string
}

func (m *Manager) rerunOf(original *debugger.Session, plan adapter.Launch, libraries []string) (rerun, error) {
	r := m.recordOf(original)
	if r == nil {
		return rerun{}, inspect.ErrMovedOn
	}
	if r.Runner != nil {
		return rerun{}, errSupervised
	}
	again := rerun{of: r, origin: r, plan: plan}
	if r.past != nil {
		again.origin, again.plan = r.past.origin, r.past.plan
	}
	again.plan.Env = maps.Clone(again.plan.Env)
	again.origin.correct(&again.plan)
	return again, cmp.Or(again.origin.checkNoExec(again.plan.Program), again.origin.checkNotRebuilt(again.plan.Program, libraries))
}

// checkNoExec takes the program that the debugger has now. A second run of that would lack what the first one set up for it.
func (r *record) checkNoExec(program string) error {
	launched, launchedErr := os.Stat(r.Program)
	if now, err := os.Stat(program); err != nil || launchedErr != nil || launched.IsDir() || os.SameFile(launched, now) {
		return nil //nolint:nilerr // then it cannot be told
	}
	return fmt.Errorf("%s has become %s by an exec, which a second run cannot follow; start that program itself, or use add_watchpoint after restart_debugging",
		filepath.Base(r.Program), filepath.Base(program))
}

func (m *Manager) relaunch(again rerun) (*debugger.Session, []string, error) {
	r, plan := again.origin, again.plan
	installed, err := adapter.Find(r.Profile.Name, m.Adapter)
	if err != nil {
		if installed, err = adapter.Find("", m.Adapter); err != nil {
			return nil, nil, err
		}
	}
	var stdin *launch.Stdin
	var notes []string
	if again.input != nil {
		stdin, err = launch.OpenStdin(again.input.Stdin, again.input.StdinFile)
	} else {
		stdin, notes, err = r.sameInput()
	}
	if err != nil {
		return nil, nil, err
	}
	plan.Stdin = stdin.Path
	notes = slices.Concat(again.notes, notes, r.sameOutput(&plan))
	info := debugger.Info{ID: cmp.Or(again.id, r.ID+"'"), Name: r.Name, Program: plan.Program, Dir: plan.Dir, Isolated: true, NoInput: stdin.Fixed}
	if again.id != "" {
		info.Repeats, info.BreaksOnThrow = r.ID, r.launchedByPlan() && r.start.plan.BreakOnThrow
		if info.Watches = r.Watches; stdin.Keyboard != nil {
			info.Input = stdin.Keyboard
		}
	}
	second, err := m.launcher.Start(headless.Job{Info: info, Adapter: installed, Plan: plan, IsBrief: again.isBrief})
	if err != nil {
		stdin.Close()
		return nil, nil, err
	}
	m.cleanUpAfter(second, stdin.Close)
	m.noteSecondRun(second)
	if stdin.Keyboard != nil {
		typed, ended := "", true
		if keyboard, ok := again.of.Input.(*launch.Keyboard); ok {
			typed, ended = keyboard.Typed()
		}
		// It returns when the text is taken, or the keyboard is closed.
		m.cleaning.Go(func() { _ = stdin.Keyboard.Send(context.Background(), typed, ended || again.endsInput) })
	}
	return second, notes, nil
}

func (r *record) checkNotRebuilt(program string, libraries []string) error {
	if built, err := os.Stat(program); err != nil || built.ModTime().After(r.Began()) {
		return errors.New("the program has been rebuilt or removed since this session began, so a second run would differ; call restart_debugging first")
	}
	for _, library := range libraries {
		if built, err := os.Stat(library); err == nil && built.ModTime().After(r.Began()) {
			return fmt.Errorf("the library %s has been rebuilt since this session began, so a second run would differ; call restart_debugging first", library)
		}
	}
	return nil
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
	if plan.Args = r.start.plan.Args; len(plan.SourceMap) == 0 {
		plan.SourceMap = r.start.plan.SourceMap
	}
	if r.window == nil {
		plan.Dir = r.start.plan.Dir
		maps.Copy(plan.Env, r.Profile.WithWithheld(r.start.plan.Env))
	}
}

// sameInput opens the same kind of input as the session had, since C's buffer for it moves the heap.
func (r *record) sameInput() (stdin *launch.Stdin, notes []string, err error) {
	if r.launchedByPlan() {
		stdin, err = launch.OpenStdin(r.start.request.Stdin, r.start.plan.Stdin)
		return stdin, nil, err
	}
	var file string
	if streams, ok := editor.Configuration(r.Session)["stdio"].([]any); ok && len(streams) > 0 {
		file, _ = streams[0].(string)
	}
	if file == "" {
		notes = []string{"Anything that the person typed into the program could not be replayed: the second run had no input."}
	} else {
		file = launch.Abs(r.Dir, file)
	}
	stdin, err = launch.OpenStdin(nil, file)
	return stdin, notes, err
}

// sameOutput discards each stream that the session sent to a file. The file must stay as it is, and a terminal would be buffered otherwise.
func (r *record) sameOutput(plan *adapter.Launch) (notes []string) {
	toFile := map[int]bool{}
	if r.launchedByPlan() {
		toFile[1], toFile[2] = r.start.plan.Stdout != "", r.start.plan.Stderr != ""
		for _, file := range r.start.plan.Appending {
			for _, descriptor := range file.Descriptors {
				toFile[descriptor] = true
			}
		}
	} else {
		toFile[1], toFile[2] = editor.SendsToFile(r.Session, 1), editor.SendsToFile(r.Session, 2)
	}
	if toFile[1] {
		plan.Stdout = os.DevNull
	}
	if toFile[2] {
		plan.Stderr = os.DevNull
	}
	if toFile[2] && !toFile[1] {
		notes = []string{"Standard error went to a file, and was not compared."}
	}
	return notes
}
