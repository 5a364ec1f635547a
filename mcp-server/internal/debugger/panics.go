package debugger

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Guard turns a panic in work into an error. Every goroutine that works for a
// call needs its own, as one panic would end all of the sidecar's sessions.
func Guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a call panicked", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error in debugger-mcp: %v; check debugger_getState, and report this with the server's log", cause)
		}
	}()
	return work()
}

// GoGuarded starts background work, whose panic is only logged.
func GoGuarded(work func()) {
	go func() { _ = Guard(func() error { work(); return nil }) }()
}
