package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// These hold the product to what CodeLLDB's own extension does, which the shim does too.

// formattedWord is how the Variables pane shows a String with Rust's formatters.
const formattedWord = `word = "till"`

func tillSource(version string) string {
	return "fn main() {\n    let word = String::from(\"till\");\n    let version = " + version + ";\n    panic!(\"{word} {version}\");\n}\n"
}

// wantPanic checks the report of the program's panic, and the Variables pane at it.
func (s *script) wantPanic(reply, version string) {
	s.t.Helper()
	mustSay(s.t, reply, "Stopped: panic: till "+version, "main at src/main.rs:4")
	s.person.AwaitStop()
	s.person.SelectFrame("till::main")
	s.person.AwaitText(harness.Variables, formattedWord)
}

func TestCodeLLDBsCargoEntries(t *testing.T) {
	s := inEditor.begin(t)
	s.write("Cargo.toml", "[package]\nname = \"till\"\nversion = \"1.0.0\"\nedition = \"2021\"\n[workspace]\n")
	s.write("src/main.rs", tillSource("1"))
	t.Cleanup(func() {
		_ = os.RemoveAll(filepath.Join(s.folder, "target"))
		_ = os.Remove(filepath.Join(s.folder, "Cargo.lock"))
	})
	launches := s.write("launches", "")
	s.person.SetSettings(harness.Settings{"lldb.launch.preRunCommands": []string{fmt.Sprintf("script print('launch', file=open(%q, 'a'), flush=True)", launches)}})
	wantLaunches := func(want int) {
		t.Helper()
		if text, err := os.ReadFile(launches); strings.Count(string(text), "launch") != want {
			t.Errorf("after %d launches, the settings' command has written %q, %v", want, text, err)
		}
	}

	s.person.Debug(harness.Launch{
		"name": "Till", "type": "lldb", "request": "launch", "terminal": "console",
		"cargo": map[string]any{"args": []string{"build", "--manifest-path=${workspaceFolder}/Cargo.toml"}},
	})
	mustSay(t, s.OK("wait_for_stop", nil), "Stopped: panic: till 1")

	s.write("src/main.rs", tillSource("2"))
	s.wantPanic(s.OK("restart_debugging", nil), "2")
	wantLaunches(2)

	s.write("src/main.rs", tillSource("missing"))
	mustSay(t, s.Fails("restart_debugging", nil), "cannot find value `missing`", "restart_debugging")
	s.write("src/main.rs", tillSource("3"))
	mustSay(t, s.OK("restart_debugging", nil), "Stopped: panic: till 3")
	wantLaunches(3)
	s.OK("stop_debugging", nil)

	s.write(".vscode/launch.json", `{"configurations": [
		{"name": "Cargo", "type": "lldb", "request": "launch", "terminal": "console", "cargo": ["build"]},
		{"name": "Built", "type": "lldb", "request": "launch", "terminal": "console", "program": "${workspaceFolder}/target/debug/till"}]}`)
	for _, name := range []string{"Cargo", "Built"} {
		s.person.AwaitEnd()
		s.wantPanic(s.OK("start_debugging", args{"configurationName": name}), "3")
		mustSay(t, s.OK("continue_execution", nil), "Exited with code 101")
	}
	wantLaunches(5)
}

func TestCodeLLDBsDisassemblySetting(t *testing.T) {
	onlyInLongMode(t)
	s := inEditor.begin(t)
	always := harness.Settings{"lldb.showDisassembly": "always"}
	s.person.SetSettings(always)
	mustSay(t, s.runTo("cart.c", "accumulate"), "cart_total at "+s.at("accumulate"), "total += line_total", "total = 0")
	mustSay(t, s.OK("step_into", nil), "line_total at "+s.at("amount"))
	mustSay(t, s.OK("step_over", nil), s.at("return-amount"), "amount = 6")
	mustSay(t, s.OK("debugger_listStackFrames", nil), s.at("return-amount"), s.at("accumulate"), s.at("call"))
	mustSay(t, s.OK("step_out", nil), "cart_total at "+s.at("accumulate"), "Returned: 6")

	// Without the script, nothing can find the lines.
	always["mcpDebugger.access"] = "inspect"
	s.person.SetSettings(always)
	reader := s.person.Agent()
	for _, tool := range []string{"wait_for_stop", "debugger_listStackFrames"} {
		reply := reader.OK(tool, nil)
		mustSay(t, reply, "cart_total", "main", "lldb.showDisassembly")
		if strings.Contains(reply, "no debug information") || strings.Contains(reply, "sourceMap") {
			t.Errorf("%s blames the build:\n%s", tool, reply)
		}
	}
	s.person.SetSettings(harness.Settings{"mcpDebugger.access": "inspect"})
	harness.MustAwait(t, "the lines to come back", func() error {
		if reply := reader.OK("debugger_listStackFrames", nil); !strings.Contains(reply, s.at("call")) || strings.Contains(reply, "showDisassembly") {
			return errNotYet
		}
		return nil
	})
}

func TestCodeLLDBsConsoleModes(t *testing.T) {
	onlyInLongMode(t)
	for _, mode := range []string{"evaluate", "split"} {
		t.Run(mode, func(t *testing.T) {
			s := inEditor.begin(t)
			s.person.SetSettings(harness.Settings{"lldb.consoleMode": mode})
			mustSay(t, s.runTo("cart.c", "print"), "main at "+s.at("print"), "Cart v1")
			if mode == "split" {
				s.person.AwaitText(".part.panel", "CodeLLDB: ")
			}
			mustSay(t, s.OK("evaluate_expression", args{"expression": "due + 1"}), "= 16")
			mustSay(t, s.OK("debugger_executeLldbCommand", args{"command": "frame variable due"}), "(int) due = 15")
			if output := s.OK("get_output", nil); !strings.Contains(output, "Cart v1") || strings.Contains(output, "terminal") || strings.Contains(output, "Console is") {
				t.Errorf("want only the program's output:\n%s", output)
			}
			mustSay(t, s.OK("continue_execution", nil), "Exited with code 3", "due 15")
		})
	}
}
