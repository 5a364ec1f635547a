package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// investigate makes the calls that an agent would. They are scripted; the answers are live.
// atLastStop, if not nil, runs while the program is stopped at the bug.
func investigate(ctx context.Context, out io.Writer, options harness.AgentOptions, atLastStop func() error) (err error) {
	agent, err := harness.StartAgent(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, agent.Close()) }()
	c := conversation{out: out, call: func(tool string, args harness.Args) (harness.Reply, error) { return agent.Call(ctx, tool, args) }}

	c.ask("What does average get?", "start_debugging", harness.Args{
		"fileFullPath": "build/stats", "args": []string{"latencies.txt"}, "breakpoints": []string{"average"},
	}, "count = 5, values = [120, 80, 100, 140, 140")
	c.ask("Five samples from four lines. Who counted the fifth?", "find_writes", harness.Args{"expression": "samples->count"}, "read_samples")
	c.ask("Run again, to the fifth read.", "start_debugging", harness.Args{
		"fileFullPath": "build/stats", "args": []string{"latencies.txt"},
		"breakpoints": []string{"samples.c:7 if samples->count == 4"},
	}, "count = 4")
	c.ask("What do the read and the store change?", "step_over", harness.Args{"count": 2}, "count = 5")
	c.ask("Not value. Did that read meet the end of the file?", "debugger_executeLldbCommand", harness.Args{"command": "p (int)feof(file)"}, "(int) 1")
	if c.err == nil && atLastStop != nil {
		c.err = atLastStop()
	}
	c.ask("That is the bug.", "stop_debugging", nil, "ended")
	if c.err == nil {
		fmt.Fprint(out, conclusion)
	}
	return c.err
}

const conclusion = `
The fifth fscanf meets the end of the file and leaves value at 140, which line 8
stores again. read_samples tests feof before it reads; it should test fscanf's result.
`

// A conversation prints each call and its answer. After an error it does nothing more.
type conversation struct {
	out  io.Writer
	call func(tool string, args harness.Args) (harness.Reply, error)
	err  error
}

// ask fails unless the answer holds the evidence that the story rests on.
func (c *conversation) ask(question, tool string, args harness.Args, evidence string) {
	if c.err != nil {
		return
	}
	fmt.Fprintf(c.out, "\n# %s\n> %s %s\n", question, tool, formatArgs(args))
	var reply harness.Reply
	if reply, c.err = c.call(tool, args); c.err != nil {
		return
	}
	fmt.Fprint(c.out, indent(reply.Text))
	if reply.IsError {
		c.err = fmt.Errorf("%s failed: %s", tool, reply.Text)
	} else if !strings.Contains(reply.Text, evidence) {
		c.err = fmt.Errorf("the last answer lacks %q: if you have fixed the example, run `git restore %s`", evidence, harness.RepoPath("examples", "stats"))
	}
}

func formatArgs(args harness.Args) string {
	if len(args) == 0 {
		return "{}"
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // keeps -> and & readable
	_ = encoder.Encode(args)     // strings and numbers always encode
	return strings.TrimSpace(text.String())
}

func indent(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n    ") + "\n"
}
