package adapter

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// lldbHooks holds the quirks that both LLDB adapters have.
func lldbHooks(stopped func(*dap.StoppedEventBody)) Hooks {
	return Hooks{
		Stopped: stopped, StopsAtAnyMain: true, RepeatsStops: true, ListsUndeclared: true, SignalsAsExitCodes: true, MissedExit: missedExit,
		LostProgram: func(exitCode int) bool { return exitCode == -1 && runtime.GOOS != "windows" }, // only there can a program exit with that
	}
}

// configureLLDB builds what the launch arguments of both LLDB adapters share.
func configureLLDB(launch Launch, stdio []string) (map[string]any, error) {
	script, err := indebugger.LLDBScript()
	if err != nil {
		return nil, err
	}
	settings := indebugger.ConfigureRequest{Dir: launch.Dir, SourceMap: launch.SourceMap, OnlyEnv: launch.OnlyEnv}
	setUp := []string{script.Load(), script.Command(indebugger.Configure.With(settings))}
	switch {
	case launch.Core != "":
		return map[string]any{"request": "attach", "program": launch.Program, "initCommands": setUp}, nil
	case launch.Remote != nil:
		return configureRemote(launch, script, setUp), nil
	case launch.PID != 0:
		config := map[string]any{
			"request": "attach", "pid": launch.PID, "stopOnEntry": launch.StopAtMain, "initCommands": setUp,
			"preRunCommands": []string{script.Command(indebugger.Prepare.With(indebugger.PrepareRequest{
				Log: launch.Output, BreakOnThrow: launch.BreakOnThrow, Forks: launch.Forks, FollowChild: launch.FollowChild,
			}))},
		}
		if isFile(launch.Program) {
			config["program"] = launch.Program
		}
		return withOwnCommands(config, launch), nil
	}
	run := indebugger.PrepareRequest{
		Stdio: stdio, Main: launch.Main, Log: launch.Output, StopAtMain: launch.StopAtMain, BreakOnThrow: launch.BreakOnThrow, Kept: launch.Kept,
		MainPattern: launch.MainPattern, BreakOnFailure: launch.BreakOnFailure,
		Forks: launch.Forks, FollowChild: launch.FollowChild, Gates: indebugger.Gates(),
	}
	startup := []string{script.Command(indebugger.Startup.With(indebugger.StartupRequest{Appending: launch.Appending}))}
	if launch.Held != nil { // it has its streams and signals from its parent
		run.Stdio, run.Log, startup = nil, launch.Held.Terminal, nil
	} else if launch.NoStartup {
		startup = nil
	}
	return withOwnCommands(map[string]any{
		"request":        "launch",
		"program":        launch.Program,
		"cwd":            launch.Dir,
		"args":           append([]string{}, launch.Args...),
		"env":            launch.Env,
		"initCommands":   setUp,
		"preRunCommands": append([]string{script.Command(indebugger.Prepare.With(run))}, startup...),
	}, launch), nil
}

func (held *Held) inScript() indebugger.HeldProcess {
	process := indebugger.HeldProcess{PID: held.PID, WaitsAt: fmt.Sprintf("%#x", held.WaitsAt), Registers: map[string]string{}, Echo: held.Echo}
	for name, value := range held.Registers {
		process.Registers[name] = fmt.Sprintf("%#x", value)
	}
	return process
}

var frameSelection = regexp.MustCompile(`^\s*(fr?a?m?e?\s+se?l?e?c?t?|f|up|down)(\s|$)`)

// SelectsFrame reports whether a raw command changes the debugger's own selected
// frame, which then overrides the frame of later requests until the next resume.
func SelectsFrame(command string) bool {
	return frameSelection.MatchString(command)
}

var errorPrefixes = regexp.MustCompile(`(?m)^(Internal debugger )?error: `)

// TrimError keeps the part of an adapter's error that says what went wrong.
func TrimError(message string) string {
	if strings.Contains(message, "Traceback (most recent call last)") {
		if _, cause, found := strings.Cut(message, "\nException: "); found {
			message = cause
		} else {
			lines := strings.Split(strings.TrimSpace(message), "\n")
			message = lines[len(lines)-1]
		}
	}
	return strings.TrimSpace(errorPrefixes.ReplaceAllString(message, ""))
}

var lldbInteractive = regexp.MustCompile(`^\s*(sc(r(i(pt?)?)?)?|e(x(pr(ession)?)?)?|p|po|call|gui|repl|(q(uit)?|exit)( +-?\d+)?|` +
	`(br\w*|wa\w*) com\w* a\w*[ \d.]*|ta\w* stop-hook add|com\w* regex \S+)\s*$`)

// streams lists the paths of standard input, output and error.
func (l Launch) streams() []string {
	return []string{l.Stdin, cmp.Or(l.Stdout, l.Output), cmp.Or(l.Stderr, l.Output)}
}

// withOwnCommands adds the user's commands after ours, so that their settings win.
func withOwnCommands(config map[string]any, launch Launch) map[string]any {
	for key, commands := range launch.Commands {
		ours, _ := config[key].([]string)
		config[key] = slices.Concat(ours, commands)
	}
	return config
}

// PrepareEntry has a CodeLLDB configuration of the person's start its program as a shell would. With stopAtMain, it
// stops at the program's own main, where its stopOnEntry would stop in the loader. All else in it stays.
func PrepareEntry(config map[string]any, stopAtMain bool) error {
	script, err := indebugger.LLDBScript()
	if err != nil {
		return err
	}
	theirs, _ := config["preRunCommands"].([]any)
	commands := append(slices.Clone(theirs), script.Load())
	if config["processCreateCommands"] == nil { // those may join a process that runs already
		commands = append(commands, script.Command(indebugger.Startup.With(indebugger.StartupRequest{})))
	}
	if stopAtMain {
		commands = append(commands, script.Command(indebugger.StopAtMain.With(indebugger.Nothing{})))
	}
	config["stopOnEntry"], config["preRunCommands"] = false, commands
	return nil
}
