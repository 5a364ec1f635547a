// Package guard keeps a panic from ending the sidecar, and all its sessions with it.
package guard

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Run turns a panic in work into an error. Every goroutine that works for a call needs its own.
func Run(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a call panicked", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error in debugger-mcp: %v; check debugger_getState, and report this with the server's log", cause)
		}
	}()
	return work()
}

// Go starts background work, whose panic is only logged.
func Go(work func()) {
	go func() { _ = Run(func() error { work(); return nil }) }()
}
