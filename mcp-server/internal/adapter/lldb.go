package adapter

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// configureLLDB builds what the launch arguments of both LLDB adapters share.
func configureLLDB(launch Launch, stdio []string) (map[string]any, error) {
	script, err := LLDBScript()
	if err != nil {
		return nil, err
	}
	setUp := []string{script.Load(), script.Command("configure", map[string]any{"dir": launch.Dir, "sourceMap": launch.SourceMap, "onlyEnv": launch.OnlyEnv})}
	switch {
	case launch.Core != "":
		return map[string]any{"request": "attach", "program": launch.Program, "initCommands": setUp}, nil
	case launch.PID != 0:
		config := map[string]any{
			"request": "attach", "pid": launch.PID, "stopOnEntry": launch.StopAtMain, "initCommands": setUp,
			"preRunCommands": []string{script.Command("prepare", map[string]any{"log": launch.Output, "breakOnThrow": launch.BreakOnThrow})},
		}
		if isFile(launch.Program) {
			config["program"] = launch.Program
		}
		return withOwnCommands(config, launch), nil
	}
	return withOwnCommands(map[string]any{
		"request":      "launch",
		"program":      launch.Program,
		"cwd":          launch.Dir,
		"args":         append([]string{}, launch.Args...),
		"env":          launch.Env,
		"initCommands": setUp,
		"preRunCommands": []string{script.Command("prepare", map[string]any{
			"stdio": stdio, "main": launch.Main, "log": launch.Output, "stopAtMain": launch.StopAtMain, "breakOnThrow": launch.BreakOnThrow,
		})},
	}, launch), nil
}

// restart always has arguments: CodeLLDB aborts without them.
func restart(config map[string]any) Request {
	return Request{"restart", map[string]any{"arguments": config}}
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

// StopAtMain makes a CodeLLDB configuration of the person's stop at the program's own
// main, where its stopOnEntry would stop in the loader. All else in it stays.
func StopAtMain(config map[string]any) error {
	script, err := LLDBScript()
	if err != nil {
		return err
	}
	theirs, _ := config["preRunCommands"].([]any)
	config["stopOnEntry"], config["preRunCommands"] = false, append(slices.Clone(theirs), script.Load(), script.Command("stopAtMain", nil))
	return nil
}
