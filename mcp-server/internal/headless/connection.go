package headless

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// connection is an adapter that has been greeted. It may be made ahead of its
// session, as a spare.
type connection struct {
	installed adapter.Installed
	process   *process
	client    *client
	watchdog  *watchdog
	// greeting is the initialize request. greeted is closed once that has succeeded.
	greeting call
	greeted  chan struct{}
	// capabilities is set before that.
	capabilities dap.Capabilities
	// initialized is closed at the event of that name.
	initialized chan struct{}
	// owner takes the other events. It is nil in a spare.
	owner atomic.Pointer[backend]
	// attached holds the rules that the script has, by breakpoint id. Whoever is changing the breakpoints may use it.
	attached map[int]adapter.Rule
}

func connect(installed adapter.Installed, plan adapter.Launch, guard *watchdog) (*connection, error) {
	child, err := startProcess(installed, plan)
	if err != nil {
		return nil, err
	}
	guard.tell(note{Adapter: child.cmd.Process.Pid})
	c := &connection{
		installed: installed, process: child, client: newClient(), watchdog: guard,
		greeted: make(chan struct{}), initialized: make(chan struct{}), attached: map[int]adapter.Rule{},
	}
	c.greeting = c.client.send("initialize", map[string]any{
		"clientID": "debugger-mcp", "adapterID": installed.Name, "pathFormat": "path", "linesStartAt1": true, "columnsStartAt1": true,
		"supportsVariableType": true, "supportsVariablePaging": true, "supportsMemoryReferences": true,
	}, func(body json.RawMessage, err error) {
		if err == nil {
			_ = json.Unmarshal(body, &c.capabilities) // the body is optional
			close(c.greeted)
		}
	})
	initialized := sync.OnceFunc(func() { close(c.initialized) })
	go func() {
		from, to := child.streams()
		c.client.run(from, to, func(name string, body json.RawMessage) {
			if name != "module" {
				slog.Debug("DAP event", "event", name, "body", body)
			}
			switch b := c.owner.Load(); {
			case name == "initialized":
				initialized()
			case b != nil:
				b.handleEvent(name, body)
			}
		})
	}()
	return c, nil
}

// close ends the adapter, and the program if programPID is not 0.
func (c *connection) close(programPID int, grace time.Duration) {
	c.watchdog.tell(note{Adapter: c.process.cmd.Process.Pid, Closing: true})
	c.process.end(programPID, grace)
	<-c.client.closed
	c.watchdog.tell(note{Adapter: c.process.cmd.Process.Pid, Gone: true})
}

// whyGone says why a closed connection's adapter is gone.
func (c *connection) whyGone() string {
	cause := c.client.failure
	_, socketFailed := errors.AsType[*net.OpError](cause) // the system resets the socket of a process that dies
	if !socketFailed && !errors.Is(cause, io.EOF) && !errors.Is(cause, io.ErrUnexpectedEOF) && !errors.Is(cause, os.ErrClosed) {
		return fmt.Sprintf("the debug adapter had to be ended: %v", cause)
	}
	return strings.TrimSuffix(fmt.Sprintf("the debug adapter exited, %s: %s", c.process.cmd.ProcessState, c.process.stderr.String()), ": ")
}
