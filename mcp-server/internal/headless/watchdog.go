package headless

import (
	"encoding/json"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// An adapter does not always clean up when the sidecar is killed. So a second process
// of our own binary reads notes of what to end, and acts on them when its input closes.

// A note is one message to the watchdog.
type note struct {
	// Files is the path that all of the sidecar's temporary files begin with.
	Files string `json:",omitempty"`
	// Adapter is the pid that the rest is about.
	Adapter int `json:",omitempty"`
	// Program is the pid of one that the adapter launched.
	Program  int  `json:",omitempty"`
	Attached bool `json:",omitempty"`
	// BeforeDetach holds the arguments of an evaluate request.
	BeforeDetach map[string]any `json:",omitempty"`
	// Closing says that the sidecar is ending the adapter, and Gone that it has.
	Closing bool `json:",omitempty"`
	Gone    bool `json:",omitempty"`
}

// watchdog is the sidecar's end. The process starts with the first note.
type watchdog struct {
	mu sync.Mutex
	// command is nil once it has been run.
	command []string
	process *exec.Cmd
	input   *os.File
	// deaf is set once a write has failed. The pipe stays open, as closing it would end the sessions.
	deaf bool
}

func (w *watchdog) tell(n note) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.command != nil {
		if err := w.start(); err != nil {
			slog.Warn("no watchdog could start, so a kill of this process may leave its debuggers running", "error", err)
		}
		w.command, n.Files = nil, filepath.Join(os.TempDir(), adapter.TempPrefix)
	}
	if w.input == nil || w.deaf {
		return
	}
	_ = w.input.SetWriteDeadline(time.Now().Add(exitGrace)) // one that is stopped must not hold up a session
	if err := json.NewEncoder(w.input).Encode(n); err != nil {
		slog.Warn("the watchdog no longer listens, so a kill of this process may leave its debuggers running", "error", err)
		w.deaf = true
	}
}

func (w *watchdog) start() error {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirs.Close()
	w.process = exec.Command(w.command[0], w.command[1:]...)
	w.process.Stdin, w.process.SysProcAttr = theirs, ownSession()
	if err := w.process.Start(); err != nil {
		_ = ours.Close()
		return err
	}
	w.input = ours
	return nil
}

// dismiss returns once the watchdog has exited.
func (w *watchdog) dismiss() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.command = nil; w.input == nil {
		return
	}
	_ = w.input.Close()
	w.input = nil
	defer time.AfterFunc(exitGrace, func() { _ = w.process.Process.Kill() }).Stop()
	_ = w.process.Wait()
}
