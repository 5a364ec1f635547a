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
			known.take(n)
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

// A ward is an adapter that the watchdog knows of.
type ward struct {
	// process is found at once: where that is a handle, it cannot come to mean a stranger.
	process  *os.Process
	program  int
	attached bool
	parting  map[string]any
	// input and output are its pipes. While we hold them, it does not notice the sidecar's death.
	input, output *os.File
}

func (w *ward) take(n note) {
	switch {
	case n.Program != 0:
		w.program = n.Program
	case n.Parting != nil:
		w.parting = n.Parting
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

func (w *ward) end() {
	if w.attached {
		w.detach()
	}
	killProgram(w.process, w.program)
	_ = w.process.Kill()
}

func (w *ward) detach() {
	ctx, cancel := context.WithTimeout(context.Background(), detachLimit)
	defer cancel()
	if w.input != nil && w.output != nil {
		c := newClient()
		c.lastSeq = 1 << 30 // past the sidecar's, whose answers may still come
		go c.run(w.output, w.input, func(string, json.RawMessage) {})
		if w.parting != nil {
			parting, cancel := context.WithTimeout(ctx, exitGrace)
			defer cancel()
			_ = c.send("evaluate", w.parting, nil).wait(parting, nil) // it must detach all the same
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
