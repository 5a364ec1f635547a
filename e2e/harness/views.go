package harness

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"
)

// Parts of the window, as selectors for [Window.Texts] and [Window.AwaitText].
const (
	StatusBar     = ".part.statusbar .statusbar-item"
	Variables     = ".debug-variables .expression" // each as "total = 9"
	CallStack     = ".debug-call-stack .stack-frame"
	Terminal      = ".terminal-wrapper.active .xterm-rows > div"
	DebugConsole  = ".repl .monaco-list-row"
	Notifications = ".notification-toast .notification-list-item-message"
	AgentsView    = `.pane:has(> [aria-label^="Agents"]) .monaco-list-row`
	Menu          = ".quick-input-list .label-name"
	Hover         = ".monaco-hover"
)

const (
	activeTab        = ".tabs-container .tab.active"
	yellowLine       = ".part.editor .debug-top-stack-frame-line"
	selectedLine     = yellowLine + ", .part.editor .debug-focused-stack-frame-line"
	gutterBreakpoint = `.part.editor .glyph-margin-widgets [class*="codicon-debug-breakpoint"]`
)

// YellowLine returns the line of the open file at which the program is shown
// as stopped, or 0.
func (w *Window) YellowLine() (int, error) {
	lines, err := read[[]int](w, "lines", yellowLine)
	if err != nil || len(lines) == 0 {
		return 0, err
	}
	return lines[0], nil
}

// GutterBreakpoints returns the visible lines of the open file that have a breakpoint.
func (w *Window) GutterBreakpoints() ([]int, error) { return read[[]int](w, "lines", gutterBreakpoint) }

// SourceNotes returns what extensions have drawn after the visible lines, each as "LINE: TEXT".
func (w *Window) SourceNotes() ([]string, error) { return read[[]string](w, "notes") }

// Attributes returns an attribute of each visible match of a CSS selector.
func (w *Window) Attributes(selector, name string) ([]string, error) {
	return read[[]string](w, "attributes", selector, name)
}

// ClickIn clicks a part of the list's row that has this text, such as a button that shows only under the pointer.
func (w *Window) ClickIn(rows, text, part string) error {
	var at *point
	err := Await(w.tab, fmt.Sprintf("%s in the row with %q", part, text), func() (err error) {
		if at, err = read[*point](w, "pointIn", rows, text, ""); err == nil && at != nil {
			err = w.do(chromedp.MouseEvent("mouseMoved", at.X, at.Y))
			if err == nil {
				at, err = read[*point](w, "pointIn", rows, text, part)
			}
		}
		if err != nil || at != nil {
			return err
		}
		texts, _ := w.Texts(rows)
		return fmt.Errorf("it shows %q", texts)
	})
	if err != nil {
		return err
	}
	return w.do(chromedp.MouseClickXY(at.X, at.Y))
}

// EnlargeAgentsView unfolds it in a new window, folds two others, and drags its top edge up and the sidebar's edge to the right.
func (w *Window) EnlargeAgentsView() error {
	const title = ".pane-header .title"
	for _, view := range []string{"AGENTS", "WATCH", "CALL STACK"} {
		if err := w.click(title, view); err != nil {
			return err
		}
	}
	header, err := w.find(title, "AGENTS")
	if err != nil {
		return err
	}
	const halfAHeader = 11
	if err := w.drag(point{header.X, header.Y - halfAHeader}, point{Y: -260}); err != nil {
		return err
	}
	edge, err := read[*point](w, "rightEdge", ".part.sidebar")
	if err != nil {
		return err
	}
	return w.drag(*edge, point{X: 220})
}

func (w *Window) drag(from, by point) error {
	return w.do(
		chromedp.MouseEvent("mousePressed", from.X, from.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent("mouseMoved", from.X+by.X, from.Y+by.Y, chromedp.ButtonLeft),
		chromedp.MouseEvent("mouseReleased", from.X+by.X, from.Y+by.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
	)
}

// Resize gives the page a size in pixels.
func (w *Window) Resize(width, height int64) error {
	return w.do(chromedp.EmulateViewport(width, height))
}

// OutputChannel returns all the text of an extension's output channel. It reads
// the files that the Output view shows, as the view draws only a screenful.
func (w *Window) OutputChannel(name string) (string, error) {
	var text strings.Builder
	err := filepath.WalkDir(w.editor.path("data", "logs"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, name+".log") || !w.ownsLog(path) {
			return err
		}
		data, err := os.ReadFile(path)
		text.Write(data)
		return err
	})
	return text.String(), err
}

// ownsLog reports whether a channel's file belongs to this window's extension host.
func (w *Window) ownsLog(path string) bool {
	hostLog, err := os.ReadFile(filepath.Join(filepath.Dir(path), "..", "remoteexthost.log"))
	if err != nil {
		return false
	}
	p, err := w.progress()
	return err == nil && strings.Contains(string(hostLog), fmt.Sprintf("pid %d started", p.PID))
}

// BrowserConsole returns what the page has logged so far, which includes the
// console of a Development Host's extension.
func (w *Window) BrowserConsole() string { return w.console.String() }

// Screenshot saves the window as a PNG file.
func (w *Window) Screenshot(path string) error {
	if _, err := read[bool](w, "paint"); err != nil {
		return err
	}
	image, err := chromedp.Run(w.tab, chromedp.CaptureScreenshot())
	if err != nil {
		return fmt.Errorf("taking a screenshot: %w", err)
	}
	return writeFile(path, image, 0o644)
}
