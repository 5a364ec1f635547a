package tools

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/debugger-mcp/debugger-mcp/skills"
)

func (t *toolbox) addSkillPrompt() {
	t.server.AddPrompt(&mcp.Prompt{
		Name:        "debug-live",
		Description: "How to get from a symptom to its root cause with this debugger, in the fewest calls.",
	}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: skills.DebugLiveBody()}}}}, nil
	})
}
