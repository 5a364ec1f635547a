package e2e

import (
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// The harness holds each reply to one text block, with no structuredContent.
func TestEveryToolAnswersInOneTextBlock(t *testing.T) {
	t.Parallel()
	agent := harness.MustStartAgent(t, harness.AgentOptions{})
	for tool, err := range agent.Session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		if agent.Call(tool.Name, args{"timeoutSeconds": 0}).Text == "" {
			t.Errorf("%s answered nothing", tool.Name)
		}
	}
}
