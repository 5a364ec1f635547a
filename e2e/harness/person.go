package harness

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// A Person works in a [Window], and fails the test when an action fails.
// A failed test leaves a screenshot in the tools folder.
type Person struct {
	*Window
	Editor *Editor
	t      testing.TB
}

// MustStartEditor starts an editor for this test alone, with one window on an empty workspace.
func MustStartEditor(t testing.TB, options EditorOptions) *Person {
	t.Helper()
	folder := MustWorkspace(t)
	// Not the test's context, which ends before a failure's screenshot is taken.
	editor, err := StartEditor(context.Background(), options)
	check(t, err)
	closeAfter(t, editor.Close)
	window, err := editor.OpenWindow(folder)
	check(t, err)
	return newPerson(t, window)
}

func newPerson(t testing.TB, w *Window) *Person {
	p := &Person{Window: w, Editor: w.editor, t: t}
	p.screenshotOnFailure()
	return p
}

func (p *Person) screenshotOnFailure() {
	p.t.Cleanup(func() {
		if !p.t.Failed() {
			return
		}
		name := strings.ReplaceAll(p.t.Name(), "/", "-") + "-" + filepath.Base(p.Folder) + ".png"
		if path := toolsPath("failures", name); p.Screenshot(path) == nil {
			p.t.Logf("the window at the end: %s", path)
		}
	})
}

// For returns the same person, failing a subtest instead.
func (p *Person) For(t testing.TB) *Person { return newPerson(t, p.Window) }

// NewWindow opens another window, on an empty folder, until the test ends.
// The path is new too, because VS Code remembers each folder's breakpoints.
func (p *Person) NewWindow() *Person {
	p.t.Helper()
	window, err := p.Editor.OpenWindow(p.t.TempDir())
	check(p.t, err)
	closeAfter(p.t, window.Close)
	return newPerson(p.t, window)
}

// Agent starts an agent that works in this window's folder.
func (p *Person) Agent() *TestAgent {
	p.t.Helper()
	return MustStartAgent(p.t, AgentOptions{Home: p.Editor.Home, Dir: p.Folder})
}

// SetSettings is [Editor.SetSettings].
func (p *Person) SetSettings(settings Settings) {
	p.t.Helper()
	check(p.t, p.Editor.SetSettings(settings))
}

// AwaitOutput waits until an output channel contains want.
func (p *Person) AwaitOutput(channel, want string) {
	p.t.Helper()
	p.awaitSubstring("the output channel "+channel, want, func() string { return p.OutputChannel(channel) })
}

// AwaitBrowserConsole waits until the browser's console contains want.
func (p *Person) AwaitBrowserConsole(want string) {
	p.t.Helper()
	p.awaitSubstring("the browser's console", want, p.BrowserConsole)
}

func (p *Person) awaitSubstring(where, want string, text func() string) {
	p.t.Helper()
	MustAwait(p.t, fmt.Sprintf("%q in %s", want, where), func() error {
		if got := text(); !strings.Contains(got, want) {
			return fmt.Errorf("it holds:\n%s", got)
		}
		return nil
	})
}

// must returns the function that unwraps a result, or fails the test.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

// OpenFile is [Window.OpenFile].
func (p *Person) OpenFile(at Location) {
	p.t.Helper()
	check(p.t, p.Window.OpenFile(at))
}

// SetBreakpoint is [Window.SetBreakpoint].
func (p *Person) SetBreakpoint(at Location) {
	p.t.Helper()
	check(p.t, p.Window.SetBreakpoint(at))
}

// RemoveBreakpoint is [Window.RemoveBreakpoint].
func (p *Person) RemoveBreakpoint(at Location) {
	p.t.Helper()
	check(p.t, p.Window.RemoveBreakpoint(at))
}

// RemoveAllBreakpoints is [Window.RemoveAllBreakpoints].
func (p *Person) RemoveAllBreakpoints() {
	p.t.Helper()
	check(p.t, p.Window.RemoveAllBreakpoints())
}

// Start is [Window.Start].
func (p *Person) Start(launch Launch) {
	p.t.Helper()
	check(p.t, p.Window.Start(launch))
}

// Debug is [Window.Debug].
func (p *Person) Debug(launch Launch) Frame {
	p.t.Helper()
	return must(p.Window.Debug(launch))(p.t)
}

// StepOver is [Window.StepOver].
func (p *Person) StepOver() Frame {
	p.t.Helper()
	return must(p.Window.StepOver())(p.t)
}

// Continue is [Window.Continue].
func (p *Person) Continue() Frame {
	p.t.Helper()
	return must(p.Window.Continue())(p.t)
}

// Pause is [Window.Pause].
func (p *Person) Pause() Frame {
	p.t.Helper()
	return must(p.Window.Pause())(p.t)
}

// AwaitStop is [Window.AwaitStop].
func (p *Person) AwaitStop() Frame {
	p.t.Helper()
	return must(p.Window.AwaitStop())(p.t)
}

// SelectFrame is [Window.SelectFrame].
func (p *Person) SelectFrame(function string) Frame {
	p.t.Helper()
	return must(p.Window.SelectFrame(function))(p.t)
}

// Resume is [Window.Resume].
func (p *Person) Resume() {
	p.t.Helper()
	check(p.t, p.Window.Resume())
}

// Stop is [Window.Stop].
func (p *Person) Stop() {
	p.t.Helper()
	check(p.t, p.Window.Stop())
}

// AwaitEnd is [Window.AwaitEnd].
func (p *Person) AwaitEnd() {
	p.t.Helper()
	check(p.t, p.Window.AwaitEnd())
}

// Reload is [Window.Reload].
func (p *Person) Reload() {
	p.t.Helper()
	check(p.t, p.Window.Reload())
}

// Trust is [Window.Trust].
func (p *Person) Trust() {
	p.t.Helper()
	check(p.t, p.Window.Trust())
}

// Close is [Window.Close].
func (p *Person) Close() {
	p.t.Helper()
	check(p.t, p.Window.Close())
}

// RunCommand is [Window.RunCommand].
func (p *Person) RunCommand(title string) {
	p.t.Helper()
	check(p.t, p.Window.RunCommand(title))
}

// AwaitText is [Window.AwaitText].
func (p *Person) AwaitText(selector, want string) {
	p.t.Helper()
	check(p.t, p.Window.AwaitText(selector, want))
}

// Texts is [Window.Texts].
func (p *Person) Texts(selector string) []string {
	p.t.Helper()
	return must(p.Window.Texts(selector))(p.t)
}

// YellowLine is [Window.YellowLine].
func (p *Person) YellowLine() int {
	p.t.Helper()
	return must(p.Window.YellowLine())(p.t)
}

// GutterBreakpoints is [Window.GutterBreakpoints].
func (p *Person) GutterBreakpoints() []int {
	p.t.Helper()
	return must(p.Window.GutterBreakpoints())(p.t)
}

// OutputChannel is [Window.OutputChannel].
func (p *Person) OutputChannel(name string) string {
	p.t.Helper()
	return must(p.Window.OutputChannel(name))(p.t)
}

// WindowFile is [Window.WindowFile].
func (p *Person) WindowFile() protocol.WindowFile {
	p.t.Helper()
	return must(p.Window.WindowFile())(p.t)
}

// Click clicks the match of a CSS selector that has this text.
func (p *Person) Click(selector, label string) {
	p.t.Helper()
	check(p.t, p.click(selector, label))
}
