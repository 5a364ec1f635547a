package headless

import (
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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
	Gone     bool `json:",omitempty"`
}

// watchdog is the sidecar's end. The process starts with the first note.
type watchdog struct {
	mu sync.Mutex
	// command is nil once it has been run.
	command []string
	process *exec.Cmd
	input   *os.File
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
	if w.input != nil {
		// One that is stopped or gone must not hold up a session.
		_ = w.input.SetWriteDeadline(time.Now().Add(10 * time.Millisecond))
		_ = json.NewEncoder(w.input).Encode(n)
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

// A ward is an adapter that the watchdog knows of.
type ward struct {
	// process is found at once: where that is a handle, it cannot come to mean a stranger.
	process  *os.Process
	program  int
	attached bool
}

// RunWatchdog is the watchdog's process. It returns once notes have ended, and it has cleaned up.
func RunWatchdog(notes io.Reader) {
	wards, files := map[int]*ward{}, ""
	for decoder := json.NewDecoder(notes); ; {
		var n note
		if decoder.Decode(&n) != nil {
			break
		}
		if n.Files != "" {
			files = n.Files
		}
		if known := wards[n.Adapter]; known != nil && n.Gone {
			_ = known.process.Release()
			delete(wards, n.Adapter)
		} else if known != nil {
			known.program, known.attached = n.Program, n.Attached
		} else if n.Adapter > 0 && !n.Gone {
			if process, err := os.FindProcess(n.Adapter); err == nil {
				wards[n.Adapter] = &ward{process: process}
			}
		}
	}

	var ending sync.WaitGroup
	for _, w := range wards {
		ending.Go(w.end)
	}
	removeAllBeginning(files)
	ending.Wait()
}

func (w *ward) end() {
	if w.attached {
		// Its input has closed, which has it detach. It is not our child, so we cannot wait for that.
		time.Sleep(detachLimit)
	}
	killProgram(w.process, w.program)
	_ = w.process.Kill()
}

func removeAllBeginning(path string) {
	dir, prefix := filepath.Split(path)
	if !strings.HasPrefix(prefix, "debugger-mcp-") {
		return
	}
	entries, _ := os.ReadDir(dir) // there is nobody left to tell of a failure
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
