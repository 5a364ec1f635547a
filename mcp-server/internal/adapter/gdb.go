package adapter

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// GDB is the DAP server that gdb has had since version 14.
var GDB = &Profile{
	Name:          "gdb",
	Syntax:        breakpoints.CSyntax,
	Configuration: configureGDB,
	// gdb's own hit conditions only skip a number of hits, and a bad condition never stops.
	Breakpoint: func(rule Rule) (Fields, error) {
		encoded, err := json.Marshal(rule)
		return Fields{Condition: fmt.Sprintf(`$_debugger_mcp_hit("%x")`, encoded)}, err
	},
	Output: func(category, _ string) Speaker {
		if category == "important" {
			return BadCondition
		}
		return Debugger // the program has a terminal of its own
	},
	Expression:     unchanged,
	Describe:       describeGDB,
	CommandRequest: func(text string) (string, string) { return text, "repl" },
	Interactive:    gdbInteractive.MatchString,
	Hooks: Hooks{
		Instead: `use add_logpoint, a breakpoint with a condition, or gdb's own "watch -l EXPR" in debugger_executeLldbCommand; ` +
			`or start again with adapter="codelldb" or "lldb-dap"`,
		Invoke:           invokeGDB,
		BreakpointsFirst: true,
		Prepare: func(launch Launch) []Request {
			if !launch.BreakOnThrow {
				return nil
			}
			return []Request{{"setExceptionBreakpoints", map[string]any{"filters": []string{"throw"}}}}
		},
		Crash: func(ask Ask, _ dap.StoppedEventBody) (crash indebugger.Crash, err error) {
			err = askGDB(ask, "crash", nil, &crash)
			return crash, err
		},
		// gdb reports a death by signal as an exit with code 0.
		Killer: func(ask Ask, _ int) (signal string) {
			_ = askGDB(ask, "killer", nil, &signal) // with gdb gone, the code is all that is known
			return signal
		},
		Undeclared: func(ask Ask, frameID int) (names []string, err error) {
			err = askGDB(ask, "undeclared", frameID, &names)
			return names, err
		},
		Elements:  indexedElements,
		Registers: generalRegisters,
	},
}

var gdbInteractive = regexp.MustCompile(`^\s*((py|python|pi|python-interactive|gu|guile|gr|guile-repl|shell|!|compile( code)?)\s*$|` +
	`(q|quit|exit|comm\w*|define|document|while|if|actions|edit|explore|tui|layout)(\s|$))`)

const oldestGDB = 14

var gdbVersion = regexp.MustCompile(`^GNU gdb .*?(\d+)\.\d+\S*\n`)

// checkGDB passes over a gdb that cannot speak DAP.
func checkGDB(path string) (string, error) {
	output, err := outputOf(path, Installed{Profile: GDB, Path: path}.debuggerEnvironment(os.Environ(), "--version"), "--version")
	match := gdbVersion.FindStringSubmatch(output)
	if err != nil || match == nil {
		return "", fmt.Errorf("%s does not tell its version", path)
	}
	if version, _ := strconv.Atoi(match[1]); version < oldestGDB {
		return "", fmt.Errorf("%s is gdb %d, and only gdb %d or later speaks DAP", path, version, oldestGDB)
	}
	return path, nil
}

func invokeGDB(path string, launch Launch) (Invocation, error) {
	// gdb starts the program through $SHELL, and quotes too little. Ours ignores what gdb gives it.
	shell, script := filepath.Join(launch.Scratch, "start"), filepath.Join(launch.Scratch, "bridge.py")
	start := "#!" + posixShell + "\nexec " + shellWords(append([]string{launch.Program}, launch.Args...)...) + launch.redirections() + "\n"
	err := errors.Join(os.WriteFile(shell, []byte(start), 0o700), os.WriteFile(script, indebugger.GDBScript, 0o600)) //nolint:gosec // gdb runs it
	command := []string{path, "--quiet", "--nx", "--interpreter=dap"}
	if isFile(launch.Program) {
		command = append(command, "--se="+launch.Program)
		err = errors.Join(err, os.Symlink(launch.Program, gdbProgram(launch)))
	}
	install := fmt.Sprintf(`python import runpy; runpy.run_path(%s)["install"](%s)`, indebugger.PythonString(script), indebugger.PythonString(launch.Output))
	return Invocation{Command: append(command, "-iex", "set debuginfod enabled off", "-ex", install), Env: []string{"SHELL=" + shell}}, err
}

// gdbProgram is a plain name for the program, as gdb puts the name in a command.
func gdbProgram(launch Launch) string { return filepath.Join(launch.Scratch, "program") }

func configureGDB(launch Launch) (map[string]any, error) {
	if len(launch.SourceMap) > 0 {
		return nil, errors.New("gdb cannot follow sourceMap here; leave it out, or use an LLDB adapter")
	}
	switch {
	case launch.Output == "":
		return nil, errors.New(`the gdb adapter needs a POSIX terminal, which this platform lacks; use adapter="codelldb"`)
	case launch.Core != "":
		return nil, errors.New(`the gdb adapter cannot open a core file; use adapter="codelldb" or "lldb-dap"`)
	case launch.PID != 0:
		return map[string]any{"request": "attach", "pid": launch.PID}, nil
	}
	environment := map[string]string{} // gdb's env replaces the whole
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); !launch.OnlyEnv {
			environment[name] = value
		}
	}
	maps.Copy(environment, launch.Env)
	return map[string]any{"request": "launch", "program": gdbProgram(launch), "env": environment, "stopAtBeginningOfMainSubprogram": launch.StopAtMain}, nil
}

func askGDB(ask Ask, question string, frameID, answer any) error {
	body, err := ask.evaluate("debugger-mcp "+question, "repl", frameID)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(body.Result), answer)
}

var addressedString = regexp.MustCompile(`^0x[0-9a-f]+ (<\w+> )?"`)

func describeGDB(v dap.Variable) Description {
	description := Description{Text: v.Value, Length: v.IndexedVariables, Returned: v.Name == "(return)"}
	switch {
	case v.Value == "0x0":
		description.Text, description.Leaf = "NULL", true
	case addressedString.MatchString(v.Value):
		description.Text = v.Value[strings.IndexByte(v.Value, '"'):]
	case v.Value == "" || v.IndexedVariables > 0:
		description.Spell = Members
	case strings.HasPrefix(v.Value, "0x") || strings.HasPrefix(v.Value, "@0x"):
		description.Spell = Target
	}
	return description
}
