package adapter

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// LLDBDAP is LLVM's own adapter.
var LLDBDAP = &Profile{
	Name:           "lldb-dap",
	Scripted:       true,
	Syntax:         breakpoints.CSyntax,
	CountsInScript: true,
	Configuration:  configureLLDBDAP,
	Breakpoint: func(rule Rule) (Fields, error) {
		if rule.AlwaysStops() {
			return Fields{}, nil
		}
		return Fields{Condition: "0"}, nil // never stops until the script has the rule
	},
	AttachesRules:       true,
	Output:              lldbDAPOutput,
	Expression:          unchanged,
	Describe:            describeLLDBDAP,
	MisplacesSplit:      true,
	LostCallers:         "LLDB before 21 loses them in some optimised code.",
	CommandRequest:      func(text string) (string, string) { return "`" + text, "repl" },
	Interactive:         lldbInteractive.MatchString,
	CommandFailed:       regexp.MustCompile(`\A(?:[ ^~˄╰─]*\n)?\s*(?:╰─ )?error: `).MatchString,
	IgnoresCommandFrame: true,
	Hooks:               lldbDAPHooks(),
}

func lldbDAPHooks() Hooks {
	hooks := lldbHooks(func(stop *dap.StoppedEventBody) {
		if stop.Reason == "data breakpoint" {
			stop.HitBreakpointIds = nil // LLDB numbers its watchpoints apart from its breakpoints
		}
		stop.Reason = cmp.Or(stop.Reason, "unknown") // older ones give none if no thread has one, as at a stub's attach
	})
	// Before LLDB 21 it repeats the command.
	hooks.TidyResult = func(command, output string) string { return strings.TrimPrefix(output, "(lldb) "+command+"\n") }
	hooks.ToldKiller = func(text string) (string, bool) {
		var answer indebugger.KillerAnswer
		told := strings.HasPrefix(text, "Running exitCommands:") && strings.HasSuffix(text, "}\n") && indebugger.DecodeAnswer(text, &answer) == nil
		return answer.Signal, told
	}
	hooks.MissesLinkedSources = true
	hooks.WithoutScript = "Warning: this lldb-dap cannot run Python, so it does not stop at main or at a panic, has no conditions, watchpoints or crash " +
		"causes, and before LLDB 22 ignores stdin. Install LLDB's Python support (`apt install python3-lldb-22`, in its version), or CodeLLDB."
	return hooks
}

// lldbDAPOutput relies on LLDB's terminal, which merges the program's stderr into stdout. Before LLDB 21, stderr is the adapter's own.
func lldbDAPOutput(category, _ string) Speaker {
	if category == "stdout" {
		return Program
	}
	return Debugger
}

func configureLLDBDAP(launch Launch) (map[string]any, error) {
	config, err := configureLLDB(launch, launch.streams())
	if err != nil {
		return nil, err
	}
	script, _ := indebugger.LLDBScript() // configureLLDB has it already
	// lldb-dap 18 may end before it can be asked.
	config["exitCommands"] = []string{script.Command(indebugger.Killer.With(indebugger.Nothing{}))}
	// Before LLDB 20 it takes only a list.
	env := []string{}
	for _, name := range slices.Sorted(maps.Keys(launch.Env)) {
		env = append(env, name+"="+launch.Env[name])
	}
	config["env"] = env
	if launch.Core != "" {
		config["coreFile"] = launch.Core
	}
	if launch.Remote != nil {
		config["attachCommands"], config["timeout"] = connecting(launch), 3 // else it waits 30 s for a stop after a failure
		return config, nil
	}
	if launch.Held != nil {
		config["launchCommands"] = []string{script.Command(indebugger.Adopt.With(launch.Held.inScript()))}
		return config, nil
	}
	// The script redirects the streams, as this key came with LLDB 22. It serves one that has no Python.
	stdio := make([]any, 3)
	for i, path := range launch.streams() {
		if path != "" {
			stdio[i] = path
		}
	}
	config["stdio"] = stdio
	return config, nil
}

func describeLLDBDAP(v dap.Variable) Description {
	switch {
	case v.Name == "[raw]":
		return Description{Hidden: true}
	case isPointerType(v.Type) && strings.Trim(v.Value, "0x") == "":
		return Description{Text: "NULL", Leaf: true}
	}
	return Description{Text: v.Value, Length: v.IndexedVariables}
}
