package main

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// visitor reads the demo's output, and acts when it is invited to.
type visitor struct {
	strings.Builder
	onInvitation func(url string)
}

func (v *visitor) Write(p []byte) (int, error) {
	if url := regexp.MustCompile(`http://127\.0\.0\.1:\d+/\S*`).Find(p); url != nil {
		v.onInvitation(string(url))
	}
	return v.Builder.Write(p)
}

func TestDemoFindsTheBugAndLeavesTheEditorOpen(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var landedAt string
	out := &visitor{onInvitation: func(url string) {
		defer interrupt()
		response, err := http.Get(url)
		if err != nil {
			t.Errorf("the printed address does not answer: %v", err)
			return
		}
		defer response.Body.Close()
		landedAt = response.Request.URL.Path
	}}
	if err := run(ctx, out, options{open: true}); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, want := range []string{"average latency: 116 ms", "(editor, codelldb)", "#0 average at src/stats.c:", conclusion, "claude mcp add"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the output lacks %q:\n%s", want, out)
		}
	}
	if landedAt != "/login" {
		t.Errorf("a visitor without the password landed at %q, want /login", landedAt)
	}
}

func TestHeadlessDemoNeedsNoEditorBrowserOrNode(t *testing.T) {
	broken := t.TempDir()
	for _, name := range []string{"node", "npm", "micromamba", "code-server", "chromium"} {
		script := "#!/bin/sh\necho " + name + " >>" + shellQuote(filepath.Join(broken, "used")) + "\nexit 1\n"
		if err := os.WriteFile(filepath.Join(broken, name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, tool := range map[string]harness.Tool{"codelldb": harness.CodeLLDB, "lldb-dap": harness.LLDBDAP} {
		t.Run(name, func(t *testing.T) {
			adapter, err := tool.Path()
			if err != nil {
				t.Fatal(err)
			}
			cmd := exec.CommandContext(t.Context(), harness.RepoPath("scripts", "demo"), "--headless")
			cmd.Env = append(os.Environ(), "DEBUGGERMCP_ADAPTER="+adapter, "PATH="+broken+string(os.PathListSeparator)+os.Getenv("PATH"),
				"CODE_SERVER=code-server", "CHROMIUM=chromium")
			out, err := cmd.CombinedOutput()
			if err != nil {
				t.Errorf("%v\n%s", err, out)
			}
			for _, want := range []string{"average latency: 116 ms", "Session s1\n", conclusion} {
				if !strings.Contains(string(out), want) {
					t.Errorf("the output lacks %q:\n%s", want, out)
				}
			}
			if used, err := os.ReadFile(filepath.Join(broken, "used")); err == nil {
				t.Errorf("the demo ran:\n%s", used)
			}
		})
	}
}

func TestHeadlessDemoRefusesTheEditorsFlags(t *testing.T) {
	for _, o := range []options{{headless: true, open: true}, {headless: true, screenshot: "editor.png"}} {
		if err := run(t.Context(), &visitor{}, o); err == nil || !strings.Contains(err.Error(), "leave out --headless") {
			t.Errorf("run(%+v) = %v, want a refusal", o, err)
		}
	}
}
