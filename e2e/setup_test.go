package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// configuredCommand reads our entry as a client would.
func configuredCommand(t *testing.T, path, section string) []string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if filepath.Ext(path) == ".toml" {
		table := regexp.MustCompile(`^\[(\w+)\.(\w+)\]\ncommand = (.*)\nargs = (.*)\n$`)
		data = table.ReplaceAll(data, []byte(`{"$1": {"$2": {"command": $3, "args": $4}}}`))
	}
	var settings map[string]map[string]struct {
		Command json.RawMessage
		Args    []string
	}
	if err := json.Unmarshal(data, &settings); err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	entry := settings[section]["debugger"]
	argv := []string{""}
	if json.Unmarshal(entry.Command, &argv[0]) != nil && json.Unmarshal(entry.Command, &argv) != nil {
		t.Fatalf("no command in %s", data)
	}
	return append(argv, entry.Args...)
}

func TestSetupWritesACommandThatServes(t *testing.T) {
	for _, c := range []struct {
		flags, config, section string
		namesWorkspace         bool
	}{
		{"claude-code", "my app/.mcp.json", "mcpServers", false},
		{"claude-desktop --user --workspace .", ".config/Claude/claude_desktop_config.json", "mcpServers", true},
		{"vscode", "my app/.vscode/mcp.json", "servers", false},
		{"cursor", "my app/.cursor/mcp.json", "mcpServers", true},
		{"codex", "my app/.codex/config.toml", "mcp_servers", true},
		{"opencode", "my app/opencode.json", "mcp", true},
		{"cline --user", ".cline/data/settings/cline_mcp_settings.json", "mcpServers", false},
		{"roo", "my app/.roo/mcp.json", "mcpServers", false},
		{"gemini", "my app/.gemini/settings.json", "mcpServers", false},
		{"zed", "my app/.zed/settings.json", "context_servers", true},
	} {
		t.Run(c.flags, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			project, config := filepath.Join(home, "my app"), filepath.Join(home, c.config)
			if err := os.Mkdir(project, 0o755); err != nil {
				t.Fatal(err)
			}
			setup := func(more ...string) string {
				t.Helper()
				flags := slices.Concat([]string{"setup"}, strings.Fields(c.flags), more)
				output, err := runSidecar(t, harness.AgentOptions{Home: home, Dir: project, Bare: true, Flags: flags})
				if err != nil {
					t.Fatalf("%v: %v\n%s", flags, err, output)
				}
				return output
			}
			mustSay(t, setup("--print"), "Would create "+config, "debugger")
			mustSay(t, setup(), "Created "+config)
			mustSay(t, setup(), "Nothing to change")

			argv := configuredCommand(t, config, c.section)
			if slices.Equal(argv[1:], []string{"--workspace", project}) != c.namesWorkspace {
				t.Errorf("the command is %q", argv)
			}
			cmd := exec.Command(argv[0], argv[1:]...)
			cmd.Dir, cmd.Env = "/", []string{"HOME=" + home, "GORACE=atexit_sleep_ms=0"}
			session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			list, err := session.ListTools(t.Context(), nil)
			if err != nil || !slices.ContainsFunc(list.Tools, func(tool *mcp.Tool) bool { return tool.Name == "start_debugging" }) {
				t.Errorf("start_debugging is not listed (%v)", err)
			}
			mustSay(t, setup("--remove"), "Deleted "+config)
		})
	}
}

func TestSetupNamesItsClients(t *testing.T) {
	for flags, fails := range map[string]bool{"setup": true, "setup emacs": true, "setup --help": false, "__complete setup claude": false} {
		output, err := runSidecar(t, harness.AgentOptions{Home: t.TempDir(), Flags: strings.Fields(flags)})
		if (err != nil) != fails {
			t.Errorf("%s: %v", flags, err)
		}
		mustSay(t, output, "claude-code", "claude-desktop")
	}
}
