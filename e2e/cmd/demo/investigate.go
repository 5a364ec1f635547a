package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// investigate makes the calls that an agent would. They are scripted; the answers are live.
func investigate(ctx context.Context, out io.Writer, agent *harness.Agent) error {
	c := conversation{out: out, call: func(tool string, args harness.Args) (harness.Reply, error) { return agent.Call(ctx, tool, args) }}
	c.ask("Where is the program?", "debugger_getState", nil)
	stack := c.ask("How did it get there?", "debugger_listStackFrames", nil)
	locals := c.ask("What does average see?", "debugger_listVariables", c.refOf("#0 average", stack))
	fields := c.ask("What is in samples?", "debugger_listVariables", c.refOf("samples:", locals))
	c.ask("Is that what the memory holds?", "debugger_readMemory", harness.Args{"address": "&samples->values[0]", "count": 20})
	c.ask("What is in the registers?", "debugger_readRegisters", nil)
	average := c.ask("Would it be right without the last value?", "debugger_executeLldbCommand",
		harness.Args{"command": "p (sum - samples->values[samples->count - 1]) / (samples->count - 1)"})
	if c.err != nil {
		return c.err
	}
	if !strings.Contains(fields, "= 5") || !strings.Contains(average, "110") {
		return fmt.Errorf("the answers above do not show the example's bug: if you have fixed it, run `git restore %s`", harness.RepoPath("examples", "stats"))
	}
	fmt.Fprint(out, conclusion)
	return nil
}

const conclusion = `
The file has four numbers, but count is 5 and 140 is there twice. read_samples
in src/samples.c tests feof before it reads, so it stores the last value again.
`

// A conversation prints each call and its answer. After an error it does nothing more.
type conversation struct {
	out  io.Writer
	call func(tool string, args harness.Args) (harness.Reply, error)
	err  error
}

func (c *conversation) ask(question, tool string, args harness.Args) string {
	if c.err != nil {
		return ""
	}
	fmt.Fprintf(c.out, "\n# %s\n> %s %s\n", question, tool, formatArgs(args))
	var reply harness.Reply
	reply, c.err = c.call(tool, args)
	fmt.Fprint(c.out, indent(reply.Text))
	if reply.IsError {
		c.err = fmt.Errorf("%s failed: %s", tool, reply.Text)
	}
	return reply.Text
}

// refOf gives the arguments that expand the line of an answer that starts with prefix.
func (c *conversation) refOf(prefix, answer string) harness.Args {
	if c.err != nil {
		return nil
	}
	match := regexp.MustCompile(`(?m)^\s*` + regexp.QuoteMeta(prefix) + `.*\[ref (\d+)\]`).FindStringSubmatch(answer)
	if match == nil {
		c.err = fmt.Errorf("the last answer has no line that starts with %q and has a [ref N]", prefix)
		return nil
	}
	var ref int
	ref, c.err = strconv.Atoi(match[1])
	return harness.Args{"variablesReference": ref}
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
