package harness

import (
	"context"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// MustStartDoomedAgent starts an agent whose sidecar need not exit cleanly.
// vanish closes the client's end of both pipes, as its death would.
func MustStartDoomedAgent(t testing.TB, options AgentOptions) (agent *TestAgent, vanish func()) {
	t.Helper()
	if options.Home == "" {
		options.Home = t.TempDir()
	}
	cmd, err := options.Command(context.Background())
	check(t, err)
	agent = &TestAgent{Agent: &Agent{}, t: t}
	cmd.Stderr, cmd.WaitDelay = &agent.stderr, time.Second
	requests, err := cmd.StdinPipe()
	check(t, err)
	replies, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	agent.Process = cmd.Process
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("the doomed sidecar's log:\n%s", agent.Stderr())
		}
	})
	client := mcp.NewClient(&mcp.Implementation{Name: "harness", Version: "1.0.0"}, nil)
	agent.Session, err = client.Connect(t.Context(), &mcp.IOTransport{Reader: replies, Writer: requests}, nil)
	check(t, err)
	return agent, func() { _, _ = replies.Close(), requests.Close() }
}
