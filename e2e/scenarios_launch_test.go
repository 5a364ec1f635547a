package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func init() {
	addScenarios(map[string]func(*script){"source-files": sourceFiles, "cargo": cargoPackage, "launch-json": launchJSON, "secrets": secrets})
}

// withCompilers lets a sidecar under a throw-away home find the toolchains.
func withCompilers(t *testing.T, options *harness.AgentOptions) {
	t.Helper()
	zig, err := harness.Zig.Path()
	home, homeErr := os.UserHomeDir()
	if err != nil || homeErr != nil {
		t.Fatal(err, homeErr)
	}
	options.Env = append(options.Env, "PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(zig), "ZIG_GLOBAL_CACHE_DIR="+harness.ZigCache())
	if os.Getenv("RUSTUP_HOME") == "" {
		options.Env = append(options.Env, "RUSTUP_HOME="+filepath.Join(home, ".rustup"))
	}
}

func sourceFiles(s *script) {
	source := s.write("lone é/-x.c", "int main(void) {\n    int version = 1\n    return version;\n}\n")
	mustSay(s.t, s.Fails("start_debugging", args{"fileFullPath": source, "breakpoints": []string{"-x.c:3"}}), "build failed", "-x.c:", "expected", "restart_debugging")
	s.write("lone é/-x.c", "int main(void) {\n    int version = 2;\n    return version;\n}\n")
	mustSay(s.t, s.say("restart_debugging", nil), "version = 2")
	if left, _ := os.ReadDir(filepath.Dir(source)); len(left) != 1 {
		s.t.Errorf("the build left files in the user's folder: %v", left)
	}

	s.write("big/Makefile", "app: main.o util.o\n")
	s.refused("start_debugging", args{"fileFullPath": s.write("big/src/main.c", "int main(void) {}\n")})
	mustSay(s.t, s.Fails("start_debugging", args{"fileFullPath": s.write("part/a.c", "int b(void);\nint main(void) { return b(); }\n")}), "give the executable")
	s.refused("start_debugging", args{"fileFullPath": source, "testName": "x"})
}

const zigTests = `test "not a square" {
    @panic("it ran");
}
test "a square.of one" {}
test "a square" {
    _ = area(2, 2, 1);
    _ = struct {
        fn inner() void {}
    }.inner();
}
`

func TestALoneFileOfEachLanguageIsBuilt(t *testing.T) {
	for _, fixture := range []string{"shapes.cpp", "shapes.rs", "shapes.zig"} {
		t.Run(fixture, func(t *testing.T) {
			t.Parallel()
			s := onLLDBDAP.begin(t)
			text, err := os.ReadFile(filepath.Join("testdata", "programs", fixture))
			s.must(err)
			s.program = &harness.Program{Source: s.write(fixture, string(text))}
			mustSay(t, s.OK("start_debugging", args{"fileFullPath": fixture, "breakpoints": []string{s.at("stop")}}), "result = 30.0")
			if fixture == "shapes.zig" {
				s.write(fixture, string(text)+zigTests)
				reply := s.OK("start_debugging", args{"fileFullPath": fixture, "testName": "a square", "stopOnEntry": true})
				mustSay(t, reply, "area(2, 2, 1)", `from "shapes.test.a square.of one", which runs too.`)
			}
		})
	}
}

func (s *script) writeCargoPackage() {
	s.write("shop/Cargo.toml", "[package]\nname = \"corner-shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[workspace]\n")
	s.write("shop/src/main.rs", "mod prices;\n\nfn main() {\n    println!(\"{}\", prices::double(std::env::args().count()));\n}\n")
	s.write("shop/src/prices.rs", `pub fn double(n: usize) -> usize {
    n * 2 + 1
}

#[test]
fn doubles() {
    assert_eq!(double(21), 42);
}
`)
}

func cargoPackage(s *script) {
	s.writeCargoPackage()
	s.say("start_debugging", args{"fileFullPath": "shop/src/prices.rs", "breakpoints": []string{"prices.rs:2"}})
	s.OK("stop_debugging", nil)
	s.refused("start_debugging", args{"fileFullPath": "shop/src/prices.rs", "testName": "triples"})
	mustSay(s.t, s.OK("start_debugging", args{"fileFullPath": "shop/src/prices.rs", "testName": "doubles"}), "prices::doubles at shop/src/prices.rs:7")
	mustSay(s.t, s.OK("continue_execution", nil), "panic", "left: 43")
	s.OK("stop_debugging", nil)

	s.write("shop/.vscode/launch.json", `{"configurations": [{"name": "Shop", "type": "lldb", "request": "launch", "terminal": "console",
		"cargo": {"args": ["run", "--bin=corner-shop", "--", "a"], "filter": {"name": "corner-shop", "kind": "bin"}}, "args": "b 'c d'"}]}`)
	mustSay(s.t, s.say("start_debugging", args{"configurationName": "Shop", "workingDirectory": "shop"}), "Output: 9")
}

// As people save it: a byte order mark, CRLF, comments and trailing commas.
var launchFile = "\uFEFF" + strings.ReplaceAll(`{
	// Use IntelliSense to learn about possible attributes.
	"version": "0.2.0",
	"configurations": [
		{
			"name": "Arguments", "type": "lldb", "request": "launch", "terminal": "console",
			"program": "${workspaceFolder}/out é/app", /* built by the task */
			"args": ["${workspaceFolderBasename}", "${env:DEBUGGERMCP_UNSET}x"],
			"cwd": "${workspaceFolder}/out é",
			"envFile": "${workspaceFolder}/out é/.env",
			"preLaunchTask": "build",
		},
		{"name": "Entry", "type": "lldb", "request": "launch", "terminal": "console", "program": "${workspaceFolder}/out é/app", "stopOnEntry": true},
		{"name": "Broken", "type": "lldb", "request": "launch", "program": "x", "preLaunchTask": "broken"},
		{"name": "Absent", "type": "lldb", "request": "launch", "terminal": "console", "program": "${workspaceFolder}/absent"},
		{"name": "Pick", "type": "lldb", "request": "launch", "program": "${command:pickProgram}"},
		{"name": "Files", "type": "lldb", "request": "launch", "program": "${workspaceFolder}/build/echo-c", "stdio": ["in.txt", "out é/out.txt", null]},
	],
}
// the end`, "\n", "\r\n")

const tasksFile = `{"version": "2.0.0", "tasks": [
	{"label": "build", "type": "shell", "command": "gcc -g arguments.c -o \"${workspaceFolder}/out é/app\"", "dependsOn": ["folder"]},
	{"label": "folder", "type": "process", "command": "mkdir", "args": ["-p", "${workspaceFolder}/out é"]},
	{"label": "broken", "type": "shell", "command": "gcc", "args": ["no such.c"]},
]}`

func launchJSON(s *script) {
	s.build("arguments.c")
	s.write("out é/.env", "# comment\r\nexport ODD=\"from the file\" # why\r\n")
	s.write(".vscode/tasks.json", tasksFile)
	s.write(".vscode/launch.json", "{\n\"configurations\": [}")
	mustSay(s.t, s.refused("start_debugging", args{"configurationName": "Arguments"}), "line 2")
	s.write(".vscode/launch.json", launchFile)
	s.refused("start_debugging", args{"configurationName": "arguments"})

	mustSay(s.t, s.OK("start_debugging", args{"configurationName": "Arguments"}), "Exited", "["+filepath.Base(s.folder)+"]", "[x]", "ODD=from the file", "in /out é")
	mustSay(s.t, s.OK("start_debugging", args{"configurationName": "Entry"}), "start of main", "arguments.c")
	s.OK("stop_debugging", nil)
	mustSay(s.t, s.Fails("start_debugging", args{"configurationName": "Broken"}), `"Broken"`, "no such.c: No such file")
	if s.person == nil {
		mustSay(s.t, s.Fails("start_debugging", args{"configurationName": "Pick"}), "${command:pickProgram}", "only VS Code")
		s.build("echo.c")
		s.write("in.txt", "redirected\n")
		mustSay(s.t, s.OK("start_debugging", args{"configurationName": "Files"}), "Exited with code 1", "out.txt")
		if written, _ := os.ReadFile(filepath.Join(s.folder, "out é", "out.txt")); string(written) != "redirected\n" {
			s.t.Errorf("stdout's file has %q", written)
		}
	}
	mustSay(s.t, s.Fails("start_debugging", args{"configurationName": "Absent"}), "Absent", "absent")
	if s.person != nil {
		s.person.AwaitText(".monaco-dialog-box", "absent") // or it could come in the next test
	}
}

func TestAStartThatOutlastsItsWaitCarriesOn(t *testing.T) {
	s := onLLDBDAP.begin(t)
	s.build("cart.c")
	gate := filepath.Join(s.folder, "gate")
	s.must(harness.Mkfifo(gate))
	s.write(".vscode/tasks.json", `{"tasks": [{"label": "slow", "type": "shell", "command": "cat gate; true"}]}`)
	s.write(".vscode/launch.json", `{"configurations": [{"name": "Slow", "program": "build/cart-c", "preLaunchTask": "slow"}]}`)
	start := args{"configurationName": "Slow", "breakpoints": []string{s.at("due")}, "timeoutSeconds": 0}
	// Opening the pipe returns once the task reads it.
	taskIsWaiting := func() *os.File {
		open, err := os.OpenFile(gate, os.O_WRONLY, 0)
		s.must(err)
		return open
	}

	mustSay(t, s.OK("start_debugging", start), "Session s1", "Still starting")
	open := taskIsWaiting()
	family := descendants(s.Process.Pid)
	s.OK("stop_debugging", nil)
	awaitGone(t, family)
	s.must(open.Close())

	mustSay(t, s.OK("start_debugging", start), "Session s2", "Still starting")
	mustSay(t, s.OK("start_debugging", start), "Session s2")
	mustSay(t, s.Fails("step_over", nil), "still starting", "wait_for_stop")
	if state := stateOf(t, s.TestAgent).State; state != "starting" {
		t.Errorf("the state is %s", state)
	}
	s.must(taskIsWaiting().Close())
	mustSay(t, s.OK("wait_for_stop", args{"timeoutSeconds": 45}), s.at("due"))
	mustSay(t, s.OK("debugger_getState", nil), `"session":"s2"`)
}

func secrets(s *script) {
	credential := "ghp_" + strings.Repeat("x7", 18)
	reply := s.say("start_debugging", args{"fileFullPath": s.build("login.c"), "env": []string{"PASS=hunter2"}, "breakpoints": []string{s.at("stop")}})
	mustSay(s.t, reply, "password = <masked, length 7>", `key = "name"`, `token = "IDENT"`)
	s.say("evaluate_expression", args{"expressions": []string{"login.password", "header"}})
	reply += s.say("trace_execution", args{"locations": []string{s.at("end")}, "expressions": []string{"login.password"}})
	mustNotSay(s.t, reply, "hunter2", credential)
}

func TestShowSecrets(t *testing.T) {
	s := onLLDBDAP.begin(t, func(o *harness.AgentOptions) { o.Flags = []string{"--show-secrets"} })
	mustSay(t, s.OK("start_debugging", args{"fileFullPath": s.build("login.c"), "env": []string{"PASS=hunter2"}, "breakpoints": []string{s.at("stop")}}), "hunter2", "ghp_x7")
}
