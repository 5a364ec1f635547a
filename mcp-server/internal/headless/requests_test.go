package headless

import (
	"testing"
	"testing/synctest"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

func TestAResumeThatCannotBeSentLeavesTheProgramStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &backend{connection: &connection{client: newClient()}, onUpdate: func(debugger.Status) {}}
		b.session = debugger.NewEngine().NewSession(debugger.Info{Profile: adapter.CodeLLDB}, b)
		b.update(func(status *debugger.Status) { status.State, status.Stop = debugger.Stopped, 1 })
		for range outboxSize { // nothing reads them
			b.client.send("threads", nil, nil)
		}
		err := b.Request(t.Context(), 1, "continue", nil, nil)
		if state := b.session.Status().State; err == nil || state != debugger.Stopped {
			t.Errorf("the request gave %v, and the program is %s", err, state)
		}
	})
}
