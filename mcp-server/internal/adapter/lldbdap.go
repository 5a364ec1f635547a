package adapter

import (
	"regexp"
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
	Output:              speakerOf,
	Expression:          unchanged,
	Describe:            describeLLDBDAP,
	CommandRequest:      func(text string) (string, string) { return "`" + text, "repl" },
	Interactive:         lldbInteractive.MatchString,
	CommandFailed:       regexp.MustCompile(`\A(?:[ ^~˄╰─]*\n)?\s*(?:╰─ )?error: `).MatchString,
	IgnoresCommandFrame: true,
	Hooks: lldbHooks(func(stop *dap.StoppedEventBody) {
		if stop.Reason == "data breakpoint" {
			stop.HitBreakpointIds = nil // LLDB numbers its watchpoints apart from its breakpoints
		}
	}),
}

func configureLLDBDAP(launch Launch) (map[string]any, error) {
	config, err := configureLLDB(launch, nil)
	if err != nil {
		return nil, err
	}
	if launch.Core != "" {
		config["coreFile"] = launch.Core
	}
	if launch.Held != nil {
		script, _ := indebugger.LLDBScript() // configureLLDB has it already
		config["launchCommands"] = []string{script.Command(indebugger.Adopt.With(launch.Held.inScript()))}
		return config, nil
	}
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
