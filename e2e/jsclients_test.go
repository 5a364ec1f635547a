package e2e

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A nodeClient runs the official clients of e2e/jsclients against one sidecar.
type nodeClient struct {
	t       *testing.T
	program string
	server  string // the sidecar's path, or its URL
	token   string // empty on stdio
	env     []string
}

func onTransports(t *testing.T, test func(nodeClient)) {
	if _, err := os.Stat(harness.RepoPath("e2e", "jsclients", "node_modules")); err != nil {
		t.Fatal("the TypeScript clients are not installed: run scripts/test, or npm ci in e2e/jsclients")
	}
	for _, transport := range []string{"stdio", "http"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			options := headlessOptions(t)
			cmd, err := options.Command(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			c := nodeClient{t: t, program: harness.MustCompile(t, options.Dir, "spin.c").Path, server: cmd.Path, env: cmd.Env}
			if transport == "http" {
				sidecar := startHTTPSidecar(t, options)
				c.server, c.token = sidecar.url, sidecar.token
			}
			test(c)
		})
	}
}

// run runs a script in its own folder, where the Inspector looks for its package.json.
func (c nodeClient) run(folder string, arguments ...string) string {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "node", arguments...)
	cmd.Dir, cmd.Env = harness.RepoPath("e2e", "jsclients", folder), slices.Concat(c.env, []string{"DEBUGGERMCP_TOKEN=" + c.token})
	cmd.WaitDelay = 5 * time.Second
	output, err := cmd.CombinedOutput()
	if err != nil {
		c.t.Fatalf("node %v: %v\n%s", arguments, err, output)
	}
	return string(output)
}

func TestTheTypeScriptSDKListsAndCalls(t *testing.T) {
	for sdk, protocol := range map[string]string{"v1": "not told", "v2": "2026-07-28"} {
		t.Run(sdk, func(t *testing.T) {
			onTransports(t, func(c nodeClient) {
				mustSay(c.t, c.run(".", "sdk.js", sdk, c.program, c.server), "debugger_getState", "protocol: "+protocol, "#0 main")
			})
		})
	}
}

func TestTheInspectorListsAndCalls(t *testing.T) {
	onTransports(t, func(c nodeClient) {
		inspect := func(arguments ...string) string {
			if c.token != "" {
				arguments = append(arguments, "--header", "Authorization: Bearer "+c.token)
			}
			return c.run("node_modules/@modelcontextprotocol/inspector-cli/build", append([]string{"cli.js", "--cli", c.server}, arguments...)...)
		}
		mustSay(c.t, inspect("--method", "tools/list"), `"name": "start_debugging"`)
		mustSay(c.t, inspect("--method", "tools/call", "--tool-name", "start_debugging", "--tool-arg", "fileFullPath="+c.program), "#0 main")
	})
}
