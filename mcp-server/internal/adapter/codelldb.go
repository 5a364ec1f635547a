package adapter

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// CodeLLDB is the adapter of the VS Code extension of that name.
var CodeLLDB = &Profile{
	Name:           "codelldb",
	DebugType:      "lldb",
	Scripted:       true,
	LacksBytecode:  true,
	Syntax:         breakpoints.CSyntax,
	CountsInScript: true,
	Configuration:  configureCodeLLDB,
	Breakpoint:     codeLLDBBreakpoint,
	Output:         codeLLDBOutput,
	ProcessID: func(text string) (pid int, found bool) {
		_, err := fmt.Sscanf(text, "Launched process %d", &pid)
		return pid, err == nil
	},
	// The parentheses keep a trailing ",x" from being read as a format.
	Expression:     func(text string) string { return "/nat (" + text + ")" },
	Describe:       describeCodeLLDB,
	MisplacesSplit: true,
	LostCallers:    `LLDB before 21 loses them in some optimised code, where adapter="lldb-dap" does not, from that version on.`,
	Refresh:        "_adapterSettings",
	CommandRequest: func(text string) (string, string) { return text, "_command" },
	Interactive:    lldbInteractive.MatchString,
	Hooks:          lldbHooks(nil),
}

func configureCodeLLDB(launch Launch) (map[string]any, error) {
	// CodeLLDB ignores its own stdio key unless it has opened a terminal.
	config, err := configureLLDB(launch, launch.streams())
	if err != nil {
		return nil, err
	}
	config["terminal"], config["relativePathBase"] = "console", launch.Dir
	script, _ := indebugger.LLDBScript() // configureLLDB has it already
	if launch.Held != nil {
		config["processCreateCommands"] = []string{script.Command(indebugger.AdoptWaiting.With(launch.Held.inScript()))}
		theirs, _ := config["postRunCommands"].([]string)
		config["postRunCommands"] = append([]string{script.Command(indebugger.LetBegin.With(indebugger.Nothing{}))}, theirs...)
	} else if launch.Output == "" && launch.StartsProgram() {
		theirs, _ := config["postRunCommands"].([]string)
		config["postRunCommands"] = append([]string{script.Command(indebugger.Pace.With(indebugger.Nothing{}))}, theirs...)
	}
	if launch.Remote != nil {
		config["processCreateCommands"] = connecting(launch)
	}
	if launch.Core != "" {
		config["targetCreateCommands"] = []string{script.Command(indebugger.OpenCore.With(indebugger.OpenCoreRequest{Program: launch.Program, Core: launch.Core}))}
		config["processCreateCommands"] = []string{}
	}
	return config, nil
}

func codeLLDBBreakpoint(rule Rule) (Fields, error) {
	if rule.AlwaysStops() {
		return Fields{}, nil
	}
	script, err := indebugger.LLDBScript()
	if err != nil {
		return Fields{}, err
	}
	// The condition logs too. CodeLLDB could not stop at a logpoint of its own, for a pause or at the end of a step.
	return Fields{Condition: script.Condition(rule)}, nil
}

var codeLLDBChatter = regexp.MustCompile(`^\s*(Console is in |Launch(ing:|ed process) |Executing script: |Process exited with |` +
	`Loading Rust formatters |Attached to |Detached from |Breakpoint at .* could not be resolved|(warning|error): |Watchpoint \d+ hit|(old|new) value: |(-- Thread \d+\s*)*$)`)

// codeLLDBOutput relies on LLDB's terminal, which merges the program's stderr into stdout.
func codeLLDBOutput(category, text string) Speaker {
	switch {
	case category == "stdout":
		return Program
	case category == "logpoint":
		return Logpoint
	case category == "console" && !codeLLDBChatter.MatchString(text):
		return MaybeLogpoint
	default:
		return Debugger
	}
}

var (
	sizeSummary = regexp.MustCompile(`^size=(\d+)`)
	arrayType   = regexp.MustCompile(`^[^\[(<]*\[(\d+)\]`)
)

func describeCodeLLDB(v dap.Variable) Description {
	switch {
	case v.Name == "[raw]":
		return Description{Hidden: true}
	case v.Name == "[timed out]":
		return Description{Hidden: true, GaveUp: true}
	case v.Value == "<null>":
		return Description{Text: "NULL", Leaf: true}
	}
	description := Description{Text: v.Value}
	if isPointerType(v.Type) && v.MemoryReference != "" {
		description.Leaf = v.Value == "<invalid address>" || strings.HasPrefix(v.Value, `"`)
		if !strings.HasPrefix(v.Value, "0x") && !strings.HasPrefix(v.Value, `"`) {
			description.Text = strings.ToLower(v.MemoryReference) + " " + inBraces(v.Value)
		}
	}
	if match := sizeSummary.FindStringSubmatch(v.Value); match != nil {
		description.Length, _ = strconv.Atoi(match[1])
	} else if match := arrayType.FindStringSubmatch(v.Type); match != nil {
		description.Length, _ = strconv.Atoi(match[1])
	}
	return description
}

func isPointerType(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, "const"), "*")
}

// inBraces keeps a pointee from being read as part of the address before it.
func inBraces(text string) string {
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "<") {
		return text
	}
	return "{" + text + "}"
}
