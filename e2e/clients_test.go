package e2e

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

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
