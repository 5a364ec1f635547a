package debugger

import (
	"errors"
	"fmt"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Failures that backends and the engine share. Each names its cause and the next step.
var (
	ErrMovedOn = errors.New("the program moved on during this call; call again to read the new stop")
	ErrRunning = errors.New("the program is running, and can only be read while it is stopped; " +
		"call pause, or wait_for_stop")
	ErrInspectOnly = errors.New(`this VS Code window only lets agents inspect (mcpDebugger.access is "inspect"), ` +
		`so nothing may resume the program or run code; read stacks, variables, registers and memory by address, ` +
		`or ask the person to set it to "full"`)
)

// AdapterError is an adapter's refusal of one request.
type AdapterError struct{ Message string }

func (e *AdapterError) Error() string { return e.Message }

func checkText(what, text string) error {
	if text == "" {
		return fmt.Errorf("the %s is empty; give one", what)
	}
	return nil
}

func refusal(err error) (message string, refused bool) {
	var adapterErr *AdapterError
	if errors.As(err, &adapterErr) {
		return adapterErr.Message, true
	}
	var failure indebugger.Failure
	refused = errors.As(err, &failure)
	return string(failure), refused
}
