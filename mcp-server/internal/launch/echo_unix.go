//go:build unix

package launch

import (
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// An Echo is a named pipe that takes a copy of some output, for the editor's console. It never holds the writer up.
type Echo struct {
	Path string

	mu sync.Mutex
	// descriptor is -1 once it is closed.
	descriptor int
	lost       bool
}

// OpenEcho keeps what is written until its reader comes, as far as a pipe can.
func OpenEcho() (*Echo, error) {
	dir, err := os.MkdirTemp("", adapter.TempPrefix)
	if err != nil {
		return nil, err
	}
	e := &Echo{Path: filepath.Join(dir, "echo")}
	if err = unix.Mkfifo(e.Path, 0o600); err == nil {
		e.descriptor, err = unix.Open(e.Path, unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
		return nil, err
	}
	return e, nil
}

// Print drops what does not fit, and marks the gap.
func (e *Echo) Print(data []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.lost {
		if _, err := unix.Write(e.descriptor, []byte("\n[Some output is left out here. The agent has it.]\n")); err != nil {
			return
		}
	}
	written, _ := unix.Write(e.descriptor, data)
	e.lost = written < len(data)
}

// Close ends the reader's input.
func (e *Echo) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	_ = unix.Close(e.descriptor)
	e.descriptor = -1
	_ = os.RemoveAll(filepath.Dir(e.Path))
}
