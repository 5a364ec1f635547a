package moves

import (
	"context"
	"sync"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A pool lends sidecars for one adapter. One that is used again has its next adapter ready.
type pool struct {
	name    string
	options harness.AgentOptions
	mu      sync.Mutex
	idle    []*harness.Agent
}

func newPool(t *testing.T, name string, adapter harness.Tool, folder, gates string) *pool {
	t.Helper()
	path, err := adapter.Path()
	must(t, err)
	p := &pool{name: name, options: harness.AgentOptions{Home: t.TempDir(), Dir: folder, Env: []string{"DEBUGGERMCP_ADAPTER=" + path, "DEBUGGERMCP_GATES=" + gates}}}
	t.Cleanup(func() {
		for _, agent := range p.idle {
			if err := agent.Close(); err != nil {
				t.Error(err)
			}
		}
	})
	return p
}

// lend returns a sidecar with no breakpoints. It is not used again if the test fails.
func (p *pool) lend(t *testing.T) (agent *harness.Agent) {
	t.Helper()
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		agent, p.idle = p.idle[last], p.idle[:last]
	}
	p.mu.Unlock()
	if agent == nil {
		var err error
		agent, err = harness.StartAgent(t.Context(), p.options)
		must(t, err)
	}
	t.Cleanup(func() {
		if !t.Failed() {
			if reply, err := agent.Call(context.Background(), "clear_all_breakpoints", nil); err != nil || reply.IsError {
				t.Errorf("clearing the breakpoints: %s %v", reply.Text, err)
			}
		}
		if t.Failed() {
			must(t, agent.Close())
			return
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.idle = append(p.idle, agent)
	})
	return agent
}
