package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// A Window is one VS Code window, with its own extension host.
type Window struct {
	Folder string

	editor   *Editor
	tab      context.Context
	closeTab context.CancelFunc
	console  logBuffer

	terminalWarm bool
}

// URL returns the address at which a browser opens a window on folder.
func (e *Editor) URL(folder string) string {
	query := url.Values{"folder": {folder}}
	if e.options.Install == DevelopmentHost {
		extension := url.URL{Scheme: "vscode-remote", Host: strings.TrimPrefix(e.server.url, "http://"), Path: RepoPath("vscode-extension")}
		query.Set("payload", fmt.Sprintf(`[["extensionDevelopmentPath",%q]]`, extension.String()))
	}
	return e.server.url + "/?" + strings.NewReplacer("+", "%20", "%2F", "/").Replace(query.Encode())
}

// OpenWindow opens a folder, and returns once the extension listens. In an
// untrusted folder it returns once the extensions that may run there do.
func (e *Editor) OpenWindow(folder string) (*Window, error) {
	if slices.ContainsFunc(e.windows, func(w *Window) bool { return w.Folder == folder }) {
		return nil, fmt.Errorf("%s is open already: give each window its own folder", folder)
	}
	w := &Window{Folder: folder, editor: e}
	w.tab, w.closeTab = chromedp.NewContext(e.browser, chromedp.WithNewWindow(true))
	messages := chromedp.Console(w.tab)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			fmt.Fprintln(&w.console, message)
		}
	}()
	if err := w.load(); err != nil {
		w.closeTab()
		return nil, fmt.Errorf("opening %s: %w\nbrowser console:\n%s\ncode-server:\n%s", folder, err, w.BrowserConsole(), e.ServerLog())
	}
	e.windows = append(e.windows, w)
	return w, nil
}

func (w *Window) load() error {
	if err := os.RemoveAll(w.progressFile()); err != nil {
		return err
	}
	// Every window behaves as the focused one, so that none hides its palette.
	if _, err := chromedp.Call(w.tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}); err != nil {
		return err
	}
	// chromedp turns these on. They would report every message between the page and its server.
	for _, domain := range []cdp.Command[cdp.Empty, cdp.Empty]{network.Disable, css.Disable, dom.Disable} {
		if _, err := chromedp.Call(w.tab, domain, cdp.Empty{}); err != nil {
			return err
		}
	}
	if err := w.injectThrift(); err != nil {
		return err
	}
	if err := w.do(chromedp.EmulateViewport(windowWidth, windowHeight), chromedp.Navigate(w.editor.URL(w.Folder))); err != nil {
		return err
	}
	return w.awaitExtensions(0)
}

// awaitExtensions waits for an extension host other than oldHost to be ready.
func (w *Window) awaitExtensions(oldHost int) error {
	p, err := w.awaitProgress("the extensions to start", func(p progress) bool { return p.PID != oldHost })
	if err != nil || !p.Trusted {
		return err
	}
	return Await(w.tab, "the extension to listen", func() error {
		_, err := w.WindowFile()
		return err
	})
}

// WindowFile reads the file in which this window says where it listens.
func (w *Window) WindowFile() (protocol.WindowFile, error) {
	p, err := w.progress()
	if err != nil {
		return protocol.WindowFile{}, err
	}
	dir := filepath.Join(w.editor.Home, ".debugger-mcp", "windows")
	paths, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	for _, path := range paths {
		var file protocol.WindowFile
		// Another window may be removing its own file.
		if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &file) == nil && file.PID == p.PID {
			return file, nil
		}
	}
	return protocol.WindowFile{}, fmt.Errorf("no file in %s has the pid of this window, %d", dir, p.PID)
}

// Reload reloads the window, which ends its session and its extension host.
func (w *Window) Reload() error {
	before, err := w.progress()
	if err != nil {
		return err
	}
	if err := w.choose(">Developer: Reload Window", "Developer: Reload Window"); err != nil {
		return err
	}
	w.terminalWarm = false
	if err := w.awaitHostExit(before.PID); err != nil {
		return err
	}
	return w.awaitExtensions(before.PID)
}

// Trust trusts the window's folder, and waits for the extension to listen.
func (w *Window) Trust() error {
	if err := w.RunCommand("Workspaces: Manage Workspace Trust"); err != nil {
		return err
	}
	if err := w.click(".workspace-trust-editor .monaco-button", "Trust"); err != nil {
		return err
	}
	if _, err := w.awaitProgress("the folder to be trusted", func(p progress) bool { return p.Trusted }); err != nil {
		return err
	}
	return w.awaitExtensions(0)
}

// Close closes the window and waits for its extension host to end.
// It does nothing to a window that is closed already.
func (w *Window) Close() error {
	index := slices.Index(w.editor.windows, w)
	if index < 0 {
		return nil
	}
	w.editor.windows = slices.Delete(w.editor.windows, index, index+1)
	defer w.closeTab()
	p, err := w.progress()
	if err != nil {
		return err
	}
	// Leaving the page says goodbye, which closing the tab does not.
	if err := w.do(chromedp.Navigate("about:blank")); err != nil {
		return err
	}
	return w.awaitHostExit(p.PID)
}

func (w *Window) awaitHostExit(pid int) error {
	return Await(w.tab, "the extension host to end", func() error {
		if alive(pid) {
			return errors.New("it still runs")
		}
		return nil
	})
}

// Reset ends the window's session, and removes its breakpoints, open files,
// notifications and any settings that the editor did not start with.
func (w *Window) Reset() error {
	// A failed launch leaves a dialog that takes every key, and the window may not have
	// focused a session that an agent has only just started.
	err := Await(w.tab, "the dialogs and sessions to go", func() error {
		dialogs, err := w.Texts(".monaco-dialog-box")
		if err != nil {
			return err
		}
		if len(dialogs) > 0 {
			return errors.Join(errors.New(dialogs[0]), w.Press(kb.Escape))
		}
		if p, err := w.progress(); err != nil || p.Sessions == 0 {
			return err
		}
		return errors.Join(errors.New("a session is left"), w.Press(kb.F5, chromedp.ModifierShift))
	})
	if err != nil {
		return err
	}
	if err := w.AwaitEnd(); err != nil {
		return err
	}
	if err := w.RemoveAllBreakpoints(); err != nil {
		return err
	}
	for _, leftover := range []struct{ selector, command string }{
		{".tabs-container .tab", "View: Close All Editors"},
		{".notification-toast", "Notifications: Clear All Notifications"},
		{".part.panel .composite.title", "View: Toggle Panel Visibility"},
	} {
		shown, err := w.Texts(leftover.selector)
		if err == nil && len(shown) > 0 {
			err = w.RunCommand(leftover.command)
		}
		if err != nil {
			return err
		}
	}
	if len(w.editor.settings) == 0 && len(w.editor.options.Settings) == 0 {
		return nil
	}
	return w.editor.SetSettings(w.editor.options.Settings)
}
