package adapter

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Delve debugs Go, and builds a source file or package first.
var Delve = &Profile{
	Name:          "delve",
	Configuration: configureDelve,
	Breakpoint: func(rule Rule) (Fields, error) {
		return Fields{rule.Condition, rule.HitCondition, literalPercents(rule.LogMessage)}, nil
	},
	Output: func(category, text string) Speaker {
		switch {
		case category == "stderr" && strings.HasPrefix(text, "Build Error: "):
			return Compiler
		case category == "stdout" && strings.HasPrefix(text, "Building "):
			return Debugger
		}
		return speakerOf(category, text)
	},
	Expression: unchanged,
	Describe:   describeDelve,
	Hooks: Hooks{
		Instead:       insteadOfRecording,
		NoReturnValue: true,
		NoAddresses:   true,
		Invoke:        invokeDelve,
		Main:          "main.main",
		Stopped:       delveStopped,
		Tidy:          tidyDelve,
		Crash:         delveCrash,
		Killer: func(_ Ask, exitCode int) string {
			if exitCode >= 0 {
				return ""
			}
			return fmt.Sprint("signal ", -exitCode)
		},
		Library:   isGoLibrary,
		ScopeNote: delveScopeNote,
		Elements:  indexedElements,
		Assign: func(ask Ask, frameID int, statement string) error {
			_, err := ask.evaluate("call "+statement, "repl", frameID)
			return err
		},
		Registers: generalRegisters,
	},
}

var (
	delveAdditions = regexp.MustCompile(`^> \[Go \d+\]: |^Build Error: .*\n| \(exit status \d+\)\n$`)
	delveLogError  = regexp.MustCompile(`\{eval err: &\{%!e\(string=(.*?)\)\}\}`)
)

func tidyDelve(text string) string {
	return delveLogError.ReplaceAllString(delveAdditions.ReplaceAllString(text, ""), "<$1>")
}

// goBinaries lists where `go install` puts Delve, which is often not on PATH.
func goBinaries(string) (paths []string) {
	dirs := []string{os.Getenv("GOBIN")}
	for _, root := range filepath.SplitList(os.Getenv("GOPATH")) {
		dirs = append(dirs, filepath.Join(root, "bin"))
	}
	if homeDir, err := home.Dir(); err == nil {
		dirs = append(dirs, filepath.Join(homeDir, "go", "bin"))
	}
	return entriesOf(absolute(append(pathFolders(), dirs...)), "dlv")
}

func invokeDelve(path string, launch Launch) (Invocation, error) {
	socket := filepath.Join(launch.Scratch, "dap")
	command := []string{path, "dap", "--client-addr=unix:" + socket}
	if launch.Output != "" && launch.Stdin != "" {
		// Delve puts the program in the foreground of its input's terminal, which must then be Delve's own.
		command = []string{posixShell, "-c", "exec " + shellWords(command...) + " <" + shellWords(launch.Stdin)}
	}
	return Invocation{Command: command, Socket: socket}, nil
}

func configureDelve(launch Launch) (map[string]any, error) {
	config := map[string]any{"showGlobalVariables": true, "showRegisters": true, "hideSystemGoroutines": true}
	var substitutions []map[string]string
	for _, pair := range launch.SourceMap {
		substitutions = append(substitutions, map[string]string{"from": pair[1], "to": pair[0]})
	}
	config["substitutePath"] = substitutions
	switch {
	case launch.Core != "":
		return nil, errors.New("the delve adapter cannot open a core file here; run `dlv core PROGRAM CORE` in a terminal")
	case launch.BreakOnThrow:
		return nil, errors.New("the delve adapter stops only at a panic that is not recovered; leave breakOnThrow out, and break on runtime.gopanic to stop at every one")
	case launch.PID != 0:
		config["request"], config["mode"], config["processId"], config["stopOnEntry"] = "attach", "local", launch.PID, launch.StopAtMain
		return config, nil
	}
	config["request"], config["cwd"], config["args"], config["env"] = "launch", launch.Dir, launch.Args, launch.Env
	config["mode"], config["program"], config["stdinFrom"] = "exec", launch.Program, launch.Stdin
	if launch.Output == "" {
		config["outputMode"] = "remote"
	} else {
		config["stdoutTo"], config["stderrTo"] = launch.streams()[1], launch.streams()[2]
	}
	if isGoSource(launch.Program) {
		config["mode"], config["output"] = "debug", filepath.Join(launch.Scratch, "program")
		config["buildFlags"] = []string{"-gcflags=std="} // the standard library comes from the cache, and is not built again unoptimised
		config["dlvCwd"], config["program"] = goTarget(launch.Program)
		if strings.HasSuffix(launch.Program, "_test.go") {
			config["mode"] = "test"
		}
	}
	return config, nil
}

var ignoredByBuild = regexp.MustCompile(`(?m)^//go:build ignore\b`)

// goTarget returns what to build, and where. A file in a module stands for its package, which holds what it calls.
func goTarget(source string) (dir, target string) {
	if !isFile(source) {
		return source, "."
	}
	dir = filepath.Dir(source)
	text, _ := os.ReadFile(source) // the build reports a file that cannot be read
	if nearest(dir, "go.mod") == "" || ignoredByBuild.Match(text) {
		return dir, source
	}
	return dir, "."
}

// mainGoroutine stands in at a stop on a thread that runs none, as in a deadlock.
const mainGoroutine = 1

func delveStopped(stop *dap.StoppedEventBody) {
	if stop.ThreadId <= 0 {
		stop.ThreadId = mainGoroutine
	}
	if stop.Reason != "exception" {
		return
	}
	if why, found := strings.CutPrefix(stop.Text, "error evaluating expression: "); found {
		stop.Reason, stop.Description = "breakpoint", "a breakpoint whose condition could not be evaluated: "+why
		return
	}
	message := stop.Text
	if unquoted, err := strconv.Unquote(message); err == nil {
		message = unquoted
	}
	stop.Description += ": " + message
}

func delveCrash(_ Ask, stop dap.StoppedEventBody) (indebugger.Crash, error) {
	kind, message, _ := strings.Cut(stop.Description, ": ")
	if stop.Reason != "exception" {
		return indebugger.Crash{}, nil
	}
	return indebugger.Crash{Kind: indebugger.CrashNamed, Type: kind, Message: message}, nil
}

// isGoLibrary recognises the module cache, and a Go installation wherever it is.
func isGoLibrary(path string) bool {
	path = filepath.ToSlash(path)
	parts := strings.SplitAfter(path, "/src/")
	for i := 1; i < len(parts); i++ {
		if isFile(strings.Join(parts[:i], "") + "runtime/proc.go") {
			return true
		}
	}
	return strings.Contains(path, "/pkg/mod/") || strings.Contains(path, "/src/runtime/")
}

func delveScopeNote(name string) string {
	if strings.Contains(name, "optimized") {
		return "This code is optimised, so a value may be out of date; go build -gcflags='all=-N -l' gives exact ones."
	}
	if owner, found := strings.CutPrefix(name, "Globals (package "); found && owner != "main)" {
		return "These are of package " + strings.TrimSuffix(owner, ")") + ", where it stopped; evaluate_expression reads others, as in main.name."
	}
	return ""
}

func describeDelve(v dap.Variable) Description {
	// ~r0 is the place for a result that has no name.
	return Description{Text: v.Value, Length: v.IndexedVariables, Hidden: strings.HasPrefix(v.Name, "~r")}
}
