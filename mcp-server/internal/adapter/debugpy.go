package adapter

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Debugpy debugs Python. It is found as a package's folder, which any interpreter can run,
// so the project's own need not have it installed.
var Debugpy = &Profile{
	Name:          "debugpy",
	Configuration: configureDebugpy,
	Breakpoint:    debugpyBreakpoint,
	Output: func(category, text string) Speaker {
		if strings.Contains(text, "Error while evaluating expression in conditional breakpoint") {
			return BadCondition
		}
		return speakerOf(category, text)
	},
	Expression: unchanged,
	Describe:   describeDebugpy,
	Hooks: Hooks{
		Instead:   insteadOfRecording,
		NoMachine: true,
		SlowPause: "debugpy pauses only between lines of Python, so the program is inside a blocking call or native code. It stops when that returns.",
		Invoke: func(path string, launch Launch) (Invocation, error) {
			interpreter, err := interpreterFor(launch.Program)
			return Invocation{Command: []string{interpreter, filepath.Join(path, "adapter")}}, err
		},
		Prepare:   prepareDebugpy,
		Entry:     "at the first line",
		OmitsHits: true,
		Tidy:      tidyDebugpy,
		Crash:     debugpyCrash,
		ExitNote: func(exitCode int) string {
			if signal := 256 - exitCode; signal > 1 && signal < 32 {
				return fmt.Sprintf("Or it was killed by signal %d: debugpy reports both alike.", signal)
			}
			return ""
		},
		Library:  pythonLibrary.MatchString,
		Elements: pythonElements,
		Assign: func(ask Ask, frameID int, statement string) error {
			_, err := ask.evaluate(statement, "repl", frameID)
			return err
		},
	},
}

var pythonLibrary = regexp.MustCompile(`[/\\]((site|dist)-packages|lib(64)?[/\\]python3[\d.]*t?)[/\\]`)

// interpreters lists those that could run a program, the project's own first.
func interpreters(program string) (paths []string) {
	environments := []string{os.Getenv("VIRTUAL_ENV")}
	if program != "" {
		own := nearest(filepath.Dir(program), filepath.Join(".venv", "pyvenv.cfg"), filepath.Join("venv", "pyvenv.cfg"))
		environments = slices.Insert(environments, 0, filepath.Dir(own))
	}
	for _, dir := range absolute(environments) {
		paths = append(paths, filepath.Join(dir, "bin", "python"), filepath.Join(dir, "Scripts", "python.exe"))
	}
	for _, name := range []string{"python3", "python"} {
		if path, err := exec.LookPath(name); err == nil {
			paths = append(paths, path)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !isExecutable(path) })
}

func interpreterFor(program string) (string, error) {
	if found := interpreters(program); len(found) > 0 {
		return found[0], nil
	}
	return "", errors.New("no Python was found in a .venv folder above the program, or on PATH; install Python 3, or create the project's .venv")
}

// debugpyHomes lists the interpreters and commands that may lead to the package, and the editors' copies of it.
func debugpyHomes(program string) []string {
	homes := append(interpreters(program), entriesOf(pathFolders(), "debugpy")...)
	for _, extension := range entriesOf(extensionFolders(), "ms-python.debugpy-") {
		homes = append(homes, filepath.Join(extension, "bundled", "libs", "debugpy"))
	}
	return homes
}

// locateDebugpy returns the package's folder.
func locateDebugpy(home string) (string, error) {
	if isFile(filepath.Join(home, "adapter", "__main__.py")) {
		return home, nil
	}
	interpreter := home
	if strings.HasPrefix(filepath.Base(home), "debugpy") { // a command, beside the interpreter that it was installed for
		resolved, _ := filepath.EvalSymlinks(home)
		interpreter = filepath.Join(filepath.Dir(resolved), "python3")
	}
	output, err := outputOf(interpreter, nil, "-c", `import importlib.util as u; print(u.find_spec("debugpy").submodule_search_locations[0])`)
	if err != nil {
		return "", fmt.Errorf("%s has no debugpy", interpreter)
	}
	return strings.TrimSpace(output), nil
}

func configureDebugpy(launch Launch) (map[string]any, error) {
	if len(launch.SourceMap) > 0 {
		return nil, errors.New("debugpy cannot follow sourceMap here; leave it out")
	}
	interpreter, err := interpreterFor(launch.Program)
	switch {
	case err != nil:
		return nil, err
	case launch.PID != 0 || launch.Core != "":
		return nil, errors.New("the debugpy adapter cannot attach to a process or open a core file; start the .py file with start_debugging")
	case launch.Output == "" && launch.Stdin != "":
		return nil, errors.New("the debugpy adapter cannot give the program input on this platform; leave stdin and stdinFile out")
	}
	command := []string{interpreter}
	if launch.Output != "" {
		command = []string{posixShell, "-c", `exec "$0" "$@"` + launch.redirections(), interpreter}
	}
	config := map[string]any{
		"request": "launch", "program": launch.Program, "cwd": launch.Dir, "args": append([]string{}, launch.Args...),
		"python": command, "debugLauncherPython": interpreter, "console": "internalConsole", "redirectOutput": launch.Output == "",
		"stopOnEntry": launch.StopAtMain, "justMyCode": true, "showReturnValue": true,
		"subProcess":           false, // a child would wait for a debugger of its own
		"breakOnSystemExit":    []int{},
		"variablePresentation": map[string]string{"special": "hide", "function": "hide", "class": "hide", "protected": "inline"},
	}
	if len(launch.Env) > 0 {
		config["env"] = launch.Env
	}
	return config, nil
}

func prepareDebugpy(launch Launch) []Request {
	filters := []string{"uncaught"}
	if launch.BreakOnThrow {
		filters = append(filters, "raised")
	}
	return []Request{
		{"setExceptionBreakpoints", map[string]any{"filters": filters}},
		// By default, a condition that fails counts as false, and one with an unknown name does so in silence.
		{"setDebuggerProperty", map[string]any{"skipSuspendOnBreakpointException": []string{}, "skipPrintBreakpointException": []string{}}},
	}
}

// debugpyBreakpoint counts hits in the condition. debugpy's own count is an alternative
// to the condition, and starts again whenever the file's breakpoints change.
func debugpyBreakpoint(rule Rule) (Fields, error) {
	fields := Fields{Condition: rule.Condition, LogMessage: literalPercents(rule.LogMessage)}
	if rule.HitCondition == "" {
		return fields, nil
	}
	test := "==" + rule.HitCondition
	if strings.HasPrefix(rule.HitCondition, "%") {
		test = rule.HitCondition + "==0"
	} else if strings.HasPrefix(rule.HitCondition, ">=") {
		test = rule.HitCondition
	}
	fields.Condition = fmt.Sprintf(`(%s) and __import__("sys").__dict__.setdefault("_debugger_mcp_hits", {}).setdefault(%s, __import__("itertools").count(1)).__next__()%s`,
		cmp.Or(rule.Condition, "True"), indebugger.PythonString(rule.At), test)
	return fields, nil
}

func tidyDebugpy(text string) string {
	if !strings.Contains(text, "in conditional breakpoint") {
		return text
	}
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return "The condition could not be evaluated, so it stopped: " + lines[len(lines)-1]
}

func debugpyCrash(ask Ask, stop dap.StoppedEventBody) (indebugger.Crash, error) {
	if stop.Reason != "exception" {
		return indebugger.Crash{}, nil
	}
	var info dap.ExceptionInfoResponseBody
	if err := ask("exceptionInfo", map[string]any{"threadId": stop.ThreadId}, &info); err != nil {
		return indebugger.Crash{}, err
	}
	name, _, _ := strings.Cut(info.ExceptionId, " ") // a note may follow
	crash := indebugger.Crash{Kind: indebugger.CrashNamed, Type: "uncaught " + name, Message: info.Description}
	if info.BreakMode != "unhandled" {
		crash.Type = name + " raised, may be caught"
	}
	return crash, nil
}

var (
	defaultRepr = regexp.MustCompile(`^<(?:__main__\.)?(\S+) object at 0x[0-9a-f]+>$`)
	// plainPath matches an expression that can be evaluated again without calling anything.
	plainPath = regexp.MustCompile(`^[^()]+$`)
)

func describeDebugpy(v dap.Variable) Description {
	description := Description{Text: v.Value, Hidden: v.Name == "len()"}
	description.ReturnedBy, description.Returned = strings.CutPrefix(v.Name, "(return) ")
	if match := defaultRepr.FindStringSubmatch(v.Value); match != nil {
		description.Text, description.Spell = match[1], Members
	}
	return description
}

// pythonElements reads by index, as debugpy ignores paging and groups all but the first 100.
func pythonElements(ask Ask, frameID int, v dap.Variable, start, count int) (page []dap.Variable, total int, err error) {
	if (v.Type != "list" && v.Type != "tuple") || !plainPath.MatchString(v.EvaluateName) {
		return nil, 0, nil
	}
	length, err := ask.evaluate("("+v.EvaluateName+").__len__()", "watch", frameID)
	total, _ = strconv.Atoi(length.Result)
	for i := start; i < min(start+count, total) && err == nil; i++ {
		var element dap.EvaluateResponseBody
		path := fmt.Sprintf("%s[%d]", v.EvaluateName, i)
		element, err = ask.evaluate(path, "watch", frameID)
		page = append(page, dap.Variable{Name: fmt.Sprintf("[%d]", i), EvaluateName: path, Value: element.Result, Type: element.Type, VariablesReference: element.VariablesReference})
	}
	return page, total, err
}
