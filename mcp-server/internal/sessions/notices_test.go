package sessions

import (
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
)

func TestThePersonsRemovalReachesOnlyTheEditorsSessions(t *testing.T) {
	m := &Manager{Engine: &debugger.Engine{}}
	shared := &record{Session: &debugger.Session{}, window: &editor.Window{}}
	own := &record{Session: &debugger.Session{}}
	shared.Scope, own.Scope = breakpoints.Scope{Session: "s1", Process: 1}, breakpoints.Scope{Session: "s2", Process: 1}
	m.records, m.named = []*record{shared, own}, own
	spec := breakpoints.Spec{Target: breakpoints.Target{Function: "main"}, Owner: breakpoints.Agent, Lifetime: breakpoints.ThisSession}
	m.Engine.Breakpoints.Put(own.Scope, spec)
	spec = m.Engine.Breakpoints.Put(shared.Scope, spec)

	m.personChanged([]breakpoints.Breakpoint{{Spec: spec}}, nil)

	if left := m.Engine.Breakpoints.Visible(shared.Scope); len(left) > 0 {
		t.Errorf("a restart in the editor would bring back %v", left)
	}
	if left := m.Engine.Breakpoints.Visible(own.Scope); len(left) != 1 {
		t.Errorf("the headless session has %v", left)
	}
}
