package headless

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// RunWatchdog is the watchdog's process. It returns once notes have ended, and it has cleaned up.
func RunWatchdog(notes io.Reader) {
	adapters, files := map[int]*trackedAdapter{}, ""
	for decoder := json.NewDecoder(notes); ; {
		var n note
		if decoder.Decode(&n) != nil {
			break
		}
		if n.Files != "" {
			files = n.Files
		}
		if known := adapters[n.Adapter]; known != nil && n.Gone {
			_ = known.process.Release()
			delete(adapters, n.Adapter)
		} else if known != nil {
			known.take(n)
		} else if n.Adapter > 0 && !n.Gone {
			if process, err := os.FindProcess(n.Adapter); err == nil {
				adapters[n.Adapter] = &trackedAdapter{process: process}
			}
		}
	}

	var ending sync.WaitGroup
	for _, w := range adapters {
		ending.Go(w.end)
	}
	removeAllBeginning(files)
	ending.Wait()
}

// A trackedAdapter is one that the watchdog knows of.
type trackedAdapter struct {
	// process is found at once: where that is a handle, it cannot come to mean a stranger.
	process      *os.Process
	program      int
	attached     bool
	beforeDetach map[string]any
	// input and output are its pipes. While we hold them, it does not notice the sidecar's death.
	input, output *os.File
}

func (w *trackedAdapter) take(n note) {
	switch {
	case n.Program != 0:
		w.program = n.Program
	case n.BeforeDetach != nil:
		w.beforeDetach = n.BeforeDetach
	case n.Attached:
		w.attached = true
		// Only Linux has these. The flag keeps a pipe whose other end has gone from blocking.
		w.input, _ = os.OpenFile(fmt.Sprintf("/proc/%d/fd/0", n.Adapter), os.O_WRONLY|syscall.O_NONBLOCK, 0)
		w.output, _ = os.OpenFile(fmt.Sprintf("/proc/%d/fd/1", n.Adapter), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	case n.Closing:
		_, _ = w.input.Close(), w.output.Close() // a nil file only returns an error
		w.attached = false
	}
}

func (w *trackedAdapter) end() {
	if w.attached {
		w.detach()
	}
	killProgram(w.process, w.program)
	_ = w.process.Kill()
}

func (w *trackedAdapter) detach() {
	ctx, cancel := context.WithTimeout(context.Background(), detachLimit)
	defer cancel()
	if w.input != nil && w.output != nil {
		c := newClient()
		c.lastSeq = 1 << 30 // past the sidecar's, whose answers may still come
		go c.run(w.output, w.input, func(string, json.RawMessage) {})
		if w.beforeDetach != nil {
			cleaning, cancel := context.WithTimeout(ctx, exitGrace)
			defer cancel()
			_ = c.send("evaluate", w.beforeDetach, nil).wait(cleaning, nil) // it must detach all the same
		}
		if c.send("disconnect", map[string]any{"terminateDebuggee": false}, nil).wait(ctx, nil) == nil {
			return
		}
	}
	// The end of its input has it detach. It is not our child, so we cannot wait for that.
	_ = w.input.Close()
	<-ctx.Done()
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
