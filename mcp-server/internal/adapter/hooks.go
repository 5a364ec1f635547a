package adapter

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Hooks hold an adapter's quirks, and its own ways to do by DAP what the script does in LLDB. Any may be left out.
type Hooks struct {
	// Instead says what to use in place of a tool that the adapter cannot serve.
	Instead string
	// NoMachine is set where there are no registers, memory or instructions to read.
	NoMachine bool
	// NoAddresses is set when memory cannot be read by its address.
	NoAddresses bool
	// NoReturnValue is set when a step out does not tell what was returned.
	NoReturnValue bool

	// WithoutScript is the warning for a session in which the LLDB script cannot run.
	WithoutScript string
	// MissesLinkedSources is set if it may not match a source's real path with one through a symlink.
	MissesLinkedSources bool

	// SlowPause says why a pause may not take effect.
	SlowPause string

	// Invoke says how to run the adapter that was found at a path. It may write to Launch.Scratch.
	Invoke func(path string, launch Launch) (Invocation, error)
	// BreakpointsFirst is set when the launch request may start the program at once.
	BreakpointsFirst bool
	// Prepare lists the requests to make just before the program starts.
	Prepare func(Launch) []Request
	// Main is the function to break on for Launch.StopAtMain, where the adapter has no such option.
	Main string
	// StopsAtAnyMain is set when Launch.Main is heeded.
	StopsAtAnyMain bool
	// Entry words the stop at the start, where that is not in a function called main.
	Entry string

	// RepeatsStops is set when one stop comes as an event for each thread that has a reason.
	RepeatsStops bool
	// OmitsHits is set when a stop does not name its breakpoints.
	OmitsHits bool
	// Stopped corrects the adapter's account of a stop.
	Stopped func(*dap.StoppedEventBody)
	// Tidy removes the adapter's additions from an output event's text.
	Tidy func(text string) string
	// TidyResult removes them from a raw command's output.
	TidyResult func(command, output string) string
	// Crash describes a stop that may be one.
	Crash func(ask Ask, stop dap.StoppedEventBody) (indebugger.Crash, error)
	// Killer names the signal that ended the program, if one did.
	Killer func(ask Ask, exitCode int) string
	// ToldKiller finds that answer in the console output that comes before the exit. The signal is empty if there was none.
	ToldKiller func(text string) (signal string, told bool)
	// SignalsAsExitCodes is set when a fatal signal's number is reported as the exit code.
	SignalsAsExitCodes bool
	// LostProgram recognises the exit code that the debugger makes up for a program that it has lost.
	LostProgram func(exitCode int) bool
	// MissedExit tells how a local process ended, if it has and the debugger will never notice.
	MissedExit func(pid int) *Exit
	// ExitNote says what else an exit code may mean.
	ExitNote func(exitCode int) string

	// Library recognises the sources of the language's runtime and packages.
	Library func(path string) bool
	// ScopeNote says what a scope's name tells about its values.
	ScopeNote func(name string) string
	// ListsUndeclared is set when the locals include those whose declaration has not run.
	ListsUndeclared bool
	// Undeclared names the locals that the adapter leaves out, as their declaration has not run.
	Undeclared func(ask Ask, frameID int) ([]string, error)
	// Elements reads part of a container. A total of 0 means that it cannot, for this variable.
	Elements func(ask Ask, frameID int, v dap.Variable, start, count int) (page []dap.Variable, total int, err error)
	// Assign makes an assignment, which the adapter's plain expressions cannot hold.
	Assign func(ask Ask, frameID int, statement string) error
	// Registers picks the general ones from all that the adapter lists.
	Registers func([]dap.Variable) []dap.Variable
}

const insteadOfRecording = "use add_logpoint, a breakpoint with a condition, or evaluate_expression"

// Ask sends a DAP request, and decodes the response's body into body, if that is not nil.
type Ask func(command string, arguments map[string]any, body any) error

// evaluate takes a nil frameID for no frame.
func (ask Ask) evaluate(expression, context string, frameID any) (body dap.EvaluateResponseBody, err error) {
	arguments := map[string]any{"expression": expression, "context": context}
	if frameID != nil {
		arguments["frameId"] = frameID
	}
	err = ask("evaluate", arguments, &body)
	return body, err
}

// Request is a DAP request whose answer does not matter.
type Request struct {
	Command   string
	Arguments map[string]any
}

// Invocation is the command that runs an adapter.
type Invocation struct {
	// Command is the executable, then its arguments.
	Command []string
	// Env is added to ours, as NAME=value.
	Env []string
	// Socket is where to listen, for an adapter that connects to us and does not speak on stdio.
	Socket string
}

// Exit is how a program ended: with a code, or by a signal.
type Exit struct {
	Code   *int
	Signal string
	// Lost says why neither is known.
	Lost string
}

// indexedElements pages as DAP specifies.
func indexedElements(ask Ask, _ int, v dap.Variable, start, count int) ([]dap.Variable, int, error) {
	var body dap.VariablesResponseBody
	var err error
	if count = min(count, v.IndexedVariables-start); count > 0 {
		err = ask("variables", map[string]any{"variablesReference": v.VariablesReference, "filter": "indexed", "start": start, "count": count}, &body)
	}
	return body.Variables, v.IndexedVariables, err
}

// speakerOf goes by the category alone, as DAP specifies.
func speakerOf(category, _ string) Speaker {
	if category == "stdout" || category == "stderr" {
		return Program
	}
	return Debugger
}

func unchanged(text string) string { return text }

var percentOrPlaceholder = regexp.MustCompile(`\{[^{}]*\}|%`)

// literalPercents is for an adapter that uses a log message's text as a printf format.
func literalPercents(message string) string {
	return percentOrPlaceholder.ReplaceAllStringFunc(message, func(match string) string {
		if match == "%" {
			return "%%"
		}
		return match
	})
}

// posixShell connects a program to our terminals, which these adapters cannot do themselves.
const posixShell = "/bin/sh"

// shellWords quotes each word, so that a POSIX shell takes it as text.
func shellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// redirections gives a shell's command the launch's input and output.
func (launch Launch) redirections() string {
	input := launch.Stdin
	if input == "" {
		input = os.DevNull
	}
	streams := launch.streams()
	errors := " 2>&1"
	if streams[2] != streams[1] {
		errors = " 2>" + shellWords(streams[2])
	}
	for _, file := range launch.Appending {
		for _, descriptor := range file.Descriptors {
			errors += fmt.Sprintf(" %d>>%s", descriptor, shellWords(file.Path))
		}
	}
	return " <" + shellWords(input) + " >" + shellWords(streams[1]) + errors
}
