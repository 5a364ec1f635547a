// Command demo stops examples/stats at a breakpoint in real VS Code, and prints
// what a real MCP client asks about it and is told. scripts/demo runs it.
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
	open       bool
	screenshot string
}

func main() {
	var o options
	flag.BoolVar(&o.open, "open", false, "afterwards, leave the editor running for your browser and your agent")
	flag.StringVar(&o.screenshot, "screenshot", "", "save a picture of the editor at the breakpoint to this PNG `file`")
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

func run(ctx context.Context, out io.Writer, o options) (err error) {
	folder, err := filepath.EvalSymlinks(harness.RepoPath("examples", "stats"))
	if err != nil {
		return err
	}
	if err := showSymptom(ctx, out, folder); err != nil {
		return err
	}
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
	if err := stopAtBreakpoint(out, window); err != nil {
		return err
	}
	if err := bringInAgent(ctx, out, editor, window, o.screenshot); err != nil || !o.open {
		return err
	}
	// With our window gone, the agent can only find the one that the user opens.
	if err := errors.Join(window.Stop(), window.Close()); err != nil {
		return err
	}
	fmt.Fprintf(out, invitation, editor.URL(folder), editor.Password, shellQuote(editor.Home), shellQuote(sidecar), shellQuote(folder))
	<-ctx.Done()
	return nil
}

const invitation = `
Your turn. Open the editor, put a breakpoint in src/stats.c (F9) and start (F5):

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

func stopAtBreakpoint(out io.Writer, window *harness.Window) error {
	program := harness.Program{Source: filepath.Join(window.Folder, "src", "stats.c")}
	at, err := program.Mark("divide")
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "The person presses F9 on src/stats.c:%d, then F5.\n", at.Line)
	if err := window.SetBreakpoint(at); err != nil {
		return err
	}
	_, err = window.Debug(nil)
	return err
}

func bringInAgent(ctx context.Context, out io.Writer, editor *harness.Editor, window *harness.Window, screenshot string) (err error) {
	agent, err := harness.StartAgent(ctx, harness.AgentOptions{Home: editor.Home, Dir: window.Folder})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, agent.Close()) }()
	if err := investigate(ctx, out, agent); err != nil || screenshot == "" {
		return err
	}
	if err := window.RunCommand("MCP Debugger Bridge: Show Log"); err != nil {
		return err
	}
	if err := window.AwaitText(".part.panel .view-line", "executeLldbCommand"); err != nil {
		return err
	}
	if err := window.AwaitText(harness.StatusBar, "1 agent"); err != nil {
		return err
	}
	return window.Screenshot(screenshot)
}
