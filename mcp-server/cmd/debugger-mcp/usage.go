package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

const rootExamples = `  debugger-mcp setup claude-code       register it with an agent, for this project
  debugger-mcp doctor                  check that debugging works here
  debugger-mcp --workspace ~/project   serve MCP, as an agent's client runs it
  source <(debugger-mcp completion bash)`

// A usageError is a mistake in the command line that only the command itself can see.
type usageError struct{ error }

// execute runs the command line, and returns the exit code.
func execute(ctx context.Context, root *cobra.Command) int {
	refuseUnknownTopics(root)
	// Cobra's errors have no type. Those from before a command runs are about usage.
	ran := false
	beforeEachRun(root, func() { ran = true })
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	root.PrintErrln("debugger-mcp:", strings.TrimSpace(err.Error()))
	if ran && !errors.As(err, new(usageError)) {
		return exitFailure
	}
	root.PrintErrf("Run `%s --help` for usage.\n", cmd.CommandPath())
	return exitUsage
}

func beforeEachRun(cmd *cobra.Command, notify func()) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			notify()
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		beforeEachRun(child, notify)
	}
}

// refuseUnknownTopics corrects cobra's own commands, which print help and succeed whatever they are given.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			cmd.RunE = func(*cobra.Command, []string) error {
				return usageError{errors.New("name a shell: bash, zsh, fish or powershell")}
			}
		}
	}
}

// hintInTerminal tells a person why the bare command seems to hang.
func hintInTerminal() {
	input, err := os.Stdin.Stat()
	if err != nil || input.Mode()&os.ModeCharDevice == 0 {
		return
	}
	if null, err := os.Stat(os.DevNull); err == nil && os.SameFile(input, null) {
		return
	}
	fmt.Fprintln(os.Stderr, "debugger-mcp is waiting for MCP messages on standard input: an agent's client is meant to start it.\n"+
		"Press Ctrl+C, then try `debugger-mcp setup CLIENT`, `debugger-mcp doctor` or `debugger-mcp --help`.")
}
