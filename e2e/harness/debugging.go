package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A Launch is an entry of launch.json.
type Launch map[string]any

// LLDB launches a program under CodeLLDB, with its output in the Debug Console.
func LLDB(program string) Launch {
	return Launch{"name": "Harness", "type": "lldb", "request": "launch", "program": program, "cwd": "${workspaceFolder}", "terminal": "console"}
}

// CppDbg launches a program in a session with the debug type of Microsoft's C/C++
// extension. That extension is not installed: the given adapter, such as lldb-dap, serves the type.
func CppDbg(adapter, program string) Launch {
	return Launch{"name": "Harness", "type": "cppdbg", "request": "launch", "program": program, "adapter": adapter}
}

// Node launches a script under VS Code's own JavaScript debugger.
func Node(script string) Launch {
	return Launch{"name": "Harness", "type": "node", "request": "launch", "program": script}
}

// With returns a copy with one more field, such as "terminal": "integrated".
func (l Launch) With(field string, value any) Launch {
	changed := maps.Clone(l)
	changed[field] = value
	return changed
}

// OpenFile opens a file and puts the cursor on the line.
func (w *Window) OpenFile(at Location) error {
	name := filepath.Base(at.File)
	if err := w.choose(at.String(), name); err != nil {
		return err
	}
	if err := w.AwaitText(activeTab, name); err != nil {
		return err
	}
	if err := w.AwaitText(StatusBar, fmt.Sprintf("Ln %d,", at.Line)); err != nil {
		return err
	}
	// A view that was asked for earlier may take the focus late.
	return Await(w.tab, "the editor to have the focus", func() error {
		if focused, err := w.Texts(".part.editor .monaco-editor.focused"); err != nil || len(focused) > 0 {
			return err
		}
		return errors.Join(errors.New("it is elsewhere"), w.Press("1", chromedp.ModifierCtrl))
	})
}

// SetBreakpoint presses F9 on a line that has no breakpoint.
func (w *Window) SetBreakpoint(at Location) error {
	if err := w.pressF9(at, +1); err != nil {
		return err
	}
	return w.awaitLine(gutterBreakpoint, at.Line)
}

// RemoveBreakpoint presses F9 on a line that has a breakpoint.
func (w *Window) RemoveBreakpoint(at Location) error { return w.pressF9(at, -1) }

func (w *Window) pressF9(at Location, change int) error {
	if err := w.OpenFile(at); err != nil {
		return err
	}
	before, err := w.pressFrom(kb.F9)
	if err != nil {
		return err
	}
	_, err = w.awaitProgress("F9 at "+at.String(), func(p progress) bool { return p.Breakpoints == before.Breakpoints+change })
	return err
}

// RemoveAllBreakpoints removes every breakpoint of the window, if it has any.
func (w *Window) RemoveAllBreakpoints() error {
	if p, err := w.progress(); err != nil || p.Breakpoints == 0 {
		return err
	}
	if err := w.RunCommand("Remove All Breakpoints"); err != nil {
		return err
	}
	_, err := w.awaitProgress("the breakpoints to go", func(p progress) bool { return p.Breakpoints == 0 })
	return err
}

// Start makes launch the folder's only configuration, presses F5 and waits for
// the session to start. With a nil launch, the folder's own launch.json is used.
func (w *Window) Start(launch Launch) error {
	_, err := w.start(launch)
	return err
}

// Debug is Start, and then waits for the first stop.
func (w *Window) Debug(launch Launch) (Frame, error) {
	for try := 1; ; try++ {
		before, err := w.start(launch)
		if err != nil {
			return Frame{}, err
		}
		frame, err := w.awaitStopAfter(before.Stops)
		if !errors.Is(err, errNoTerminal) || try == terminalTries {
			return frame, err
		}
		if err := w.Stop(); err != nil {
			return Frame{}, err
		}
	}
}

// terminalTries allows for a busy machine, as CodeLLDB waits only five seconds for its terminal.
const terminalTries = 3

var errNoTerminal = errors.New("CodeLLDB gave up on the terminal and uses the Debug Console: run again on a less busy machine")

func (w *Window) start(launch Launch) (progress, error) {
	if launch != nil {
		if err := w.configure(launch); err != nil {
			return progress{}, err
		}
	}
	if launch["type"] == "lldb" && launch["terminal"] != "console" {
		if err := w.warmUpTerminal(); err != nil {
			return progress{}, err
		}
	}
	before, err := w.pressFrom(kb.F5)
	if err != nil {
		return before, err
	}
	_, err = w.awaitProgress("F5 to start a session", func(p progress) bool { return p.Started > before.Started })
	return before, err
}

// warmUpTerminal pays for the window's first terminal in advance. On a busy
// machine that takes longer than the five seconds that CodeLLDB waits.
func (w *Window) warmUpTerminal() error {
	if w.terminalWarm {
		return nil
	}
	if err := w.RunCommand("Terminal: Create New Terminal"); err != nil {
		return err
	}
	if err := w.AwaitText(Terminal, strings.TrimSpace(shellPrompt)); err != nil {
		return err
	}
	w.terminalWarm = true
	return nil
}

func (w *Window) configure(launch Launch) error {
	want, err := json.Marshal([]Launch{launch})
	if err != nil {
		return err
	}
	content := map[string]any{"version": "0.2.0", "configurations": []Launch{launch}}
	return w.writeUntilLoaded(filepath.Join(w.Folder, ".vscode", "launch.json"), content, func(p progress) bool {
		got, _ := json.Marshal(p.Launches)
		return string(got) == string(want)
	})
}

// StepOver presses F10 and waits for the next stop.
func (w *Window) StepOver() (Frame, error) { return w.pressToStop(kb.F10) }

// Continue presses F5 and waits for the next stop.
func (w *Window) Continue() (Frame, error) { return w.pressToStop(kb.F5) }

// Pause presses F6 and waits for the stop.
func (w *Window) Pause() (Frame, error) {
	// Until the window shows the program as running, F6 means something else.
	if err := w.AwaitText(".codicon-debug-pause:not(.disabled)", ""); err != nil {
		return Frame{}, err
	}
	return w.pressToStop(kb.F6)
}

// Resume presses F5 and leaves the program running.
func (w *Window) Resume() error {
	before, err := w.pressFrom(kb.F5)
	if err != nil {
		return err
	}
	if _, err := w.awaitProgress("F5 to resume", func(p progress) bool { return p.Resumes > before.Resumes }); err != nil {
		return err
	}
	return w.awaitGone(selectedLine)
}

// Stop presses Shift+F5 if there is a session, and waits for its end.
func (w *Window) Stop() error {
	if p, err := w.progress(); err != nil || p.Sessions == 0 {
		return err
	}
	if err := w.Press(kb.F5, chromedp.ModifierShift); err != nil {
		return err
	}
	return w.AwaitEnd()
}

// AwaitEnd waits until the window has no session.
func (w *Window) AwaitEnd() error {
	if _, err := w.awaitProgress("the session to end", func(p progress) bool { return p.Sessions == 0 }); err != nil {
		return err
	}
	return w.awaitGone(".part.statusbar.debugging")
}

// AwaitStop waits until the window shows the program as stopped, whoever resumed it.
func (w *Window) AwaitStop() (Frame, error) { return w.awaitStopAfter(0) }

// SelectFrame clicks the innermost frame of a function in the Call Stack view.
func (w *Window) SelectFrame(function string) (Frame, error) {
	before, err := w.progress()
	if err != nil {
		return Frame{}, err
	}
	// Just after a stop, the pane may still show the rows of the one before.
	if err := w.AwaitText(CallStack+" .label", before.Frame.Function); err != nil {
		return Frame{}, err
	}
	if err := w.click(CallStack+" .label", function); err != nil {
		return Frame{}, err
	}
	p, err := w.awaitProgress("the frame of "+function, func(p progress) bool { return strings.HasPrefix(p.Frame.Function, function) })
	if err != nil {
		return Frame{}, err
	}
	return p.Frame, w.awaitShown(p.Frame)
}

// pressFrom presses a key and returns how things stood just before.
func (w *Window) pressFrom(key string) (progress, error) {
	before, err := w.progress()
	if err != nil {
		return before, err
	}
	return before, w.Press(key)
}

func (w *Window) pressToStop(key string) (Frame, error) {
	before, err := w.pressFrom(key)
	if err != nil {
		return Frame{}, err
	}
	return w.awaitStopAfter(before.Stops)
}

func (w *Window) awaitStopAfter(stops int) (Frame, error) {
	p, err := w.awaitProgress("a stop", func(p progress) bool { return p.Stopped && p.Stops > stops && p.ShownStops == p.Stops })
	if err != nil {
		return Frame{}, err
	}
	if p.NoTerminal {
		// A test of the terminal would otherwise pass without one.
		return Frame{}, errNoTerminal
	}
	return p.Frame, w.awaitShown(p.Frame)
}

// awaitShown waits for the page, which trails the extension host.
func (w *Window) awaitShown(frame Frame) error {
	if _, err := os.Stat(frame.File); err != nil {
		return w.AwaitText(CallStack, "") // library code has no line to show
	}
	if err := w.AwaitText(activeTab, filepath.Base(frame.File)); err != nil {
		return err
	}
	return w.awaitLine(selectedLine, frame.Line)
}
