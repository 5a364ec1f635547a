// Package editor is the backend for sessions in VS Code: it finds the window,
// and speaks the wire protocol to its extension.
package editor

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// ErrNoWindow means that no VS Code window is listening.
var ErrNoWindow = errors.New("no VS Code window is listening; open the project in VS Code with the " +
	"MCP Debugger Bridge extension and trust the folder (after a reload, call again in a few seconds), " +
	"or debug without one by calling start_debugging")

// Address is where one window listens.
type Address struct {
	protocol.WindowFile
	// Matched is false when the window was chosen only for being the only one.
	Matched bool
}

// URLWithToken returns the one string that a plain client needs.
func (a Address) URLWithToken() string {
	if a.Token == "" {
		return a.URL
	}
	return strings.TrimSuffix(a.URL, "/") + "/?token=" + url.QueryEscape(a.Token)
}

// Title names the window by its folders.
func (a Address) Title() string {
	if len(a.Folders) == 0 {
		return "no folder"
	}
	return strings.Join(a.Folders, ", ")
}

// ParseAddress reads the value of DEBUGGERMCP_URL.
func ParseAddress(text string) (Address, error) {
	parsed, err := url.Parse(strings.TrimSpace(text))
	if err != nil || (parsed.Scheme != "ws" && parsed.Scheme != "wss") || parsed.Host == "" {
		return Address{}, errors.New("DEBUGGERMCP_URL is not a WebSocket address like ws://127.0.0.1:8080; " +
			"unset it, or set it to what `debugger-mcp url` prints without it")
	}
	// The token moves to a header, so that no error message or log repeats it.
	token := parsed.Query().Get("token")
	parsed.RawQuery = ""
	return Address{WindowFile: protocol.WindowFile{URL: parsed.String(), Token: token}, Matched: true}, nil
}

// LiveWindows lists the windows whose process is alive.
func LiveWindows() []Address {
	dataDir, err := home.DataDir()
	if err != nil {
		slog.Warn("cannot look for VS Code windows", "error", err)
		return nil
	}
	dir := filepath.Join(dataDir, "windows")
	entries, _ := os.ReadDir(dir) // the folder appears with the first window
	var windows []Address
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		var window Address
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err == nil {
			err = json.Unmarshal(data, &window.WindowFile)
		}
		if err != nil {
			slog.Debug("skipping a window file", "name", entry.Name(), "error", err)
		} else if window.PID > 0 && processAlive(window.PID) {
			windows = append(windows, window)
		}
	}
	return windows
}

// hostPID returns the pid of the window's extension host, which a bare URL leaves to its file. It is 0 if unknown.
func (a Address) hostPID() int {
	if a.PID == 0 {
		for _, window := range LiveWindows() {
			if window.URL == strings.TrimSuffix(a.URL, "/") {
				return window.PID
			}
		}
	}
	return a.PID
}

// Choose picks the window whose folder holds path most closely, or else the only one.
func Choose(windows []Address, path string) (Address, error) {
	candidates, closest := windows, 0
	for _, window := range windows {
		window.Matched = true
		switch depth := len(inspect.RealPath(window.FolderOf(path))); {
		case depth > closest:
			candidates, closest = []Address{window}, depth
		case depth == closest && depth > 0:
			candidates = append(candidates, window)
		}
	}
	switch len(candidates) {
	case 0:
		return Address{}, ErrNoWindow
	case 1:
		return candidates[0], nil
	}
	var list strings.Builder
	for _, window := range candidates {
		fmt.Fprintf(&list, "\n  %s (%s)", window.Title(), window.URL)
	}
	return Address{}, fmt.Errorf("several VS Code windows could be meant for %s:%s\n"+
		"Close the others, or start debugger-mcp with --workspace FOLDER or with DEBUGGERMCP_URL set", path, list.String())
}

// FolderOf returns the window's innermost folder that contains path, or "".
func (a Address) FolderOf(path string) (innermost string) {
	for _, folder := range a.Folders {
		for _, pair := range [][2]string{{folder, path}, {inspect.RealPath(folder), inspect.RealPath(path)}} {
			if inside, err := filepath.Rel(pair[0], pair[1]); err == nil && filepath.IsLocal(inside) && len(folder) > len(innermost) {
				innermost = folder
			}
		}
	}
	return innermost
}
