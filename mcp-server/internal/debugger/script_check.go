package debugger

import (
	"context"
	"errors"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// CheckScript has the first report say so if the debugger cannot run the script, as its launch then skips our commands in silence.
func (s *Session) CheckScript(ctx context.Context) {
	if s.Profile.WithoutScript == "" || s.debuggee.Inspector(ctx).CanHide() {
		return
	}
	if _, err := indebugger.Moment.Run(ctx, s.Script(ctx), indebugger.Nothing{}); errors.Is(err, inspect.ErrNoScript) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.agent.news = append(s.agent.news, s.Profile.WithoutScript)
	}
}
