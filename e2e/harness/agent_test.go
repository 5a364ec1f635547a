package harness

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestRepliesAreHeldToTheBudget(t *testing.T) {
	text := func(blocks ...string) *mcp.CallToolResult {
		result := &mcp.CallToolResult{}
		for _, block := range blocks {
			result.Content = append(result.Content, &mcp.TextContent{Text: block})
		}
		return result
	}
	for name, test := range map[string]struct {
		result *mcp.CallToolResult
		ok     bool
	}{
		"8000 bytes": {text(strings.Repeat("x", 8000)), true},
		"8001 bytes": {text(strings.Repeat("x", 8001)), false},
		"250 lines":  {text(strings.Repeat("x\n", 250)), true},
		"251 lines":  {text(strings.Repeat("x\n", 250) + "x"), false},
		"no block":   {text(), false},
		"two blocks": {text("a", "b"), false},
		"an image":   {&mcp.CallToolResult{Content: []mcp.Content{&mcp.ImageContent{}}}, false},
		"structured": {&mcp.CallToolResult{Content: text("a").Content, StructuredContent: Args{}}, false},
	} {
		if _, err := replyText(test.result); (err == nil) != test.ok {
			t.Errorf("%s: got error %v, want accepted = %t", name, err, test.ok)
		}
	}
}
