package adapter

import "testing"

func TestInteractiveCommands(t *testing.T) {
	for want, commands := range map[bool][]string{
		true: {"script", " sc ", "expr", "expression", "p", "po", "gui", "repl", "q", "quit", "quit 1", "exit", "exit 0",
			"breakpoint command add", "br com add 1.1 2", "watchpoint command add 1", "target stop-hook add", "command regex f"},
		false: {"", "script print(1)", "expr 1 + 1", "p quit", "po x", "call exit(0)", "bt", "process status", "help quit",
			"breakpoint command add -o bt 1", "breakpoint command list 1", "target stop-hook add -o bt", "command regex f s/a/b/"},
	} {
		for _, command := range commands {
			if CodeLLDB.Interactive(command) != want || LLDBDAP.Interactive(command) != want {
				t.Errorf("Interactive(%q) is not %t", command, want)
			}
		}
	}
}

func TestSelectsFrame(t *testing.T) {
	for want, commands := range map[bool][]string{
		true:  {"frame select 1", "fr s 2", " frame  sel -r 1", "f 3", "f", "up", "up 2", "down"},
		false: {"", "frame variable", "fr v up", "frame info", "finish", "file a.out", "p up", "update", "help frame select"},
	} {
		for _, command := range commands {
			if SelectsFrame(command) != want {
				t.Errorf("SelectsFrame(%q) is not %t", command, want)
			}
		}
	}
}
