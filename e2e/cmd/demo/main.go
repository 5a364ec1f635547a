// Command demo has a real MCP client find the bug in examples/stats, in real VS Code
// or headless, and prints each call and its answer. scripts/demo runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

type options struct {
	headless   bool
	open       bool
	screenshot string
}

func main() {
	var o options
	flag.BoolVar(&o.headless, "headless", false, "use no editor: the sidecar runs the adapter itself")
	flag.BoolVar(&o.open, "open", false, "afterwards, leave the editor running for your browser and your agent")
	flag.StringVar(&o.screenshot, "screenshot", "", "save a picture of the editor at the last stop to this PNG `file`")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "demo: unexpected argument %q\n", flag.Arg(0))
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Stdout, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, o options) error {
	if o.headless && (o.open || o.screenshot != "") {
		return errors.New("--open and --screenshot need the editor; leave out --headless")
	}
	folder, err := filepath.EvalSymlinks(harness.RepoPath("examples", "stats"))
	if err != nil {
		return err
	}
	if err := showSymptom(ctx, out, folder); err != nil {
		return err
	}
	if o.headless {
		return runHeadless(ctx, out, folder)
	}
	return runInEditor(ctx, out, folder, o)
}

func runHeadless(ctx context.Context, out io.Writer, folder string) (err error) {
	fmt.Fprintln(out, "Building the sidecar...")
	// An empty home has no window for the sidecar to find.
	home, err := os.MkdirTemp("", "demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(home)) }()
	adapter := "DEBUGGERMCP_ADAPTER=" + os.Getenv("DEBUGGERMCP_ADAPTER")
	return investigate(ctx, out, harness.AgentOptions{Home: home, Dir: folder, Env: []string{adapter}}, nil)
}

func runInEditor(ctx context.Context, out io.Writer, folder string, o options) (err error) {
	fmt.Fprintln(out, "Building the sidecar and the extension, and starting VS Code...")
	sidecar, err := harness.Sidecar()
	if err != nil {
		return err
	}
	editor, err := harness.StartEditor(ctx, harness.EditorOptions{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, editor.Close()) }()
	window, err := editor.OpenWindow(folder)
	if err != nil {
		return err
	}
	err = investigate(ctx, out, harness.AgentOptions{Home: editor.Home, Dir: folder}, func() error { return photograph(window, o.screenshot) })
	if err != nil || !o.open {
		return err
	}
	// With our window gone, the agent can only find the one that the user opens.
	if err := window.Close(); err != nil {
		return err
	}
	fmt.Fprintf(out, invitation, editor.URL(folder), editor.Password, shellQuote(editor.Home), shellQuote(sidecar), shellQuote(folder))
	<-ctx.Done()
	return nil
}

const invitation = `
Your turn. Open the editor, to watch your agent or to debug beside it:

    %s
    password: %s

Add the sidecar to your agent. Any MCP client can run the command after "--":

    claude mcp add debugger-demo -- env HOME=%s %s --workspace %s

Press Ctrl+C to end the editor, then run: claude mcp remove debugger-demo
`

func shellQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func showSymptom(ctx context.Context, out io.Writer, folder string) error {
	const command = "make -s && build/stats latencies.txt"
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.Dir = folder
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("`%s` in %s: %w\n%s", command, folder, err, output)
	}
	fmt.Fprintf(out, "examples/stats should find that 120, 80, 100 and 140 average 110. It prints:\n\n%s\n", indent(string(output)))
	return nil
}

// photograph saves the window as the person sees it while the agent drives, if there is a file to save it in.
func photograph(window *harness.Window, file string) error {
	if file == "" {
		return nil
	}
	if err := window.EnlargeAgentsView(); err != nil {
		return err
	}
	if err := window.Resize(1460, 640); err != nil {
		return err
	}
	if err := window.AwaitText(harness.AgentsView, "feof"); err != nil {
		return err
	}
	if err := window.AwaitText(harness.StatusBar, "agent driving"); err != nil {
		return err
	}
	return window.Screenshot(file)
}
