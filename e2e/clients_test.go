package e2e

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// runSidecar runs the binary as a command, and returns all that it printed.
func runSidecar(t *testing.T, options harness.AgentOptions) (string, error) {
	t.Helper()
	cmd, err := options.Command(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func TestCommandLine(t *testing.T) {
	home := t.TempDir()
	var manifest struct{ Version string }
	data, _ := os.ReadFile(harness.RepoPath("vscode-extension", "package.json"))
	if err := json.Unmarshal(data, &manifest); err != nil {
		t.Fatal(err)
	}
	if output, err := runSidecar(t, harness.AgentOptions{Home: home, Flags: []string{"--version"}}); err != nil || !strings.Contains(output, manifest.Version) {
		t.Errorf("--version printed %q (%v), and the extension is %s", output, err, manifest.Version)
	}
	if output, err := runSidecar(t, harness.AgentOptions{Home: home, Flags: []string{"url"}}); err == nil || !strings.Contains(output, "no VS Code window") {
		t.Errorf("url with no window printed %q (%v)", output, err)
	}
	for level, want := range map[string]string{"": "level=INFO", "error": "", "loud": "DEBUGGERMCP_LOG must be"} {
		output, err := runSidecar(t, harness.AgentOptions{Home: home, Env: []string{"DEBUGGERMCP_LOG=" + level}})
		if err != nil || !strings.Contains(output, want) || (want == "" && output != "") {
			t.Errorf("at level %q the log is %q (%v)", level, output, err)
		}
	}
}

func TestToolListSuitsEveryClient(t *testing.T) {
	agent := harness.MustStartAgent(t, harness.AgentOptions{})
	if size := len(agent.Session.InitializeResult().Instructions); size == 0 || size >= 2000 {
		t.Errorf("the instructions have %d bytes", size)
	}
	list, err := agent.Session.ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) == 0 {
		t.Fatal("no tools:", err)
	}
	for _, tool := range list.Tools {
		if !regexp.MustCompile(`^[A-Za-z_]{1,40}$`).MatchString(tool.Name) || len(tool.Description) >= 2000 || tool.OutputSchema != nil {
			t.Errorf("%s has a bad name, a long description or an output schema", tool.Name)
		}
		encoded, _ := json.Marshal(tool.InputSchema)
		var schema struct {
			Properties map[string]struct {
				Type  string // a list of types fails to decode
				Items *struct{ Type string }
			}
		}
		if err := json.Unmarshal(encoded, &schema); err != nil || regexp.MustCompile(`"(\$ref|anyOf|oneOf|allOf)"`).Match(encoded) {
			t.Errorf("%s has a schema that is not flat (%v): %s", tool.Name, err, encoded)
		}
		for name, property := range schema.Properties {
			if property.Type == "" || (property.Type == "array") != (property.Items != nil) {
				t.Errorf("%s.%s lacks a type, or items", tool.Name, name)
			}
			runsCode := regexp.MustCompile(`expression|command|address|condition`).MatchString(name)
			if runsCode && tool.Annotations != nil && tool.Annotations.ReadOnlyHint {
				t.Errorf("%s takes %s and is marked read-only", tool.Name, name)
			}
		}
	}
}

func TestToolListIsSmall(t *testing.T) {
	list, err := harness.MustStartAgent(t, harness.AgentOptions{}).Session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	const allTools, budget = 29, 16_000
	if encoded, _ := json.Marshal(list); len(encoded) > budget*len(list.Tools)/allTools {
		t.Errorf("%d tools take %d bytes, over their share of %d", len(list.Tools), len(encoded), budget)
	}
}

func TestTheSkillNamesOnlyWhatExists(t *testing.T) {
	agent := harness.MustStartAgent(t, harness.AgentOptions{})
	skill, err := os.ReadFile(harness.RepoPath("skills", "debug-live", "SKILL.md"))
	if err != nil {
		t.Fatal(err)
	}
	body := capture(t, string(skill), `(?s)\A---\nname: debug-live\ndescription: [^\n]{1,1000}\n---\n\s*(.*\S)`)
	prompt, err := agent.Session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "debug-live"})
	if err != nil || prompt.Messages[0].Content.(*mcp.TextContent).Text != body {
		t.Errorf("the prompt is not the skill's text (%v)", err)
	}

	properties := map[string]map[string]any{}
	for tool, err := range agent.Session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		properties[tool.Name], _ = tool.InputSchema.(map[string]any)["properties"].(map[string]any)
	}
	calls := regexp.MustCompile("`(\\w+)\\(([^`]*)\\)`").FindAllStringSubmatch(body, -1)
	if len(calls) < 10 {
		t.Fatalf("found only %d calls in the skill", len(calls))
	}
	for _, call := range calls {
		if properties[call[1]] == nil {
			t.Errorf("there is no tool %s", call[1])
		}
		unquoted := regexp.MustCompile(`"[^"]*"`).ReplaceAllString(call[2], "")
		for _, argument := range regexp.MustCompile(`(\w+)=`).FindAllStringSubmatch(unquoted, -1) {
			if properties[call[1]][argument[1]] == nil {
				t.Errorf("%s has no argument %s", call[1], argument[1])
			}
		}
	}
}
