//go:build unix

package launch

import (
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// newProject has a program, app, and a tasks.json whose one shell task has these keys.
func newProject(t *testing.T, task string) (root string) {
	root = tree(t, "app", "src/a.c", ".vscode/tasks.json")
	must(t, os.WriteFile(root+"/.vscode/tasks.json", []byte(`{"tasks": [{"label": "build", "type": "shell", `+task+`}]}`), 0o600))
	return root
}

// runEntry does the work for a headless start of an entry with these keys.
func runEntry(t *testing.T, root, keys string) (adapter.Launch, error) {
	return runEntryFor(t, root, keys, Request{})
}

func runEntryFor(t *testing.T, root, keys string, request Request) (adapter.Launch, error) {
	must(t, os.WriteFile(root+"/.vscode/launch.json", []byte(`{"configurations": [{"name": "App", "program": "app", `+keys+`}]}`), 0o600))
	request.Configuration = "App"
	job, err := NewJob(request, root)
	must(t, err)
	return job.Run(t.Context(), false)
}

func TestEachDebugTypesSpellingIsRead(t *testing.T) {
	root := newProject(t, "")
	for _, keys := range []string{
		`"env": {"A": 1, "B": null}, "sourceMap": {"/ci": ".", "/ci/lib": "src", "/other": "/absent"}`,
		`"env": ["A=1"], "sourceMap": [["/ci/lib", "src"], ["/ci", "${workspaceFolder}"]], "launchCommands": []`,
		`"environment": [{"name": "A", "value": "1"}], "sourceMap": {"/ci/lib": "src", "/ci": "."}, "miDebuggerPath": "${config:gdb}"`,
		`"env": {"A": 1}, "sourceFileMap": {"/ci": "${workspaceFolder}", "/ci/lib": {"editorPath": "src", "useForBreakpoints": true}}`,
	} {
		plan, err := runEntry(t, root, keys)
		if want := [][2]string{{"/ci/lib", root + "/src"}, {"/ci", root}}; err != nil || !reflect.DeepEqual(plan.SourceMap, want) || fmt.Sprint(plan.Env) != "map[A:1]" {
			t.Errorf("%s gives %+v, %v", keys, plan, err)
		}
	}
}

func TestFollowIsRefusedBeforeAnEntryHasAnyEffect(t *testing.T) {
	root := newProject(t, `"command": "echo built > log"`)
	for keys, want := range map[string]string{
		`"type": "cppdbg", "args": [">", "log"]`: "sends output to a file",
		`"stdio": [null, null, "log"]`:           "sends output to a file",
		`"request": "attach", "pid": 1`:          "it attaches",
	} {
		must(t, os.WriteFile(root+"/log", []byte("kept"), 0o600))
		_, err := runEntryFor(t, root, `"preLaunchTask": "build", `+keys, Request{Follow: followChild})
		if log, _ := os.ReadFile(root + "/log"); err == nil || !strings.Contains(err.Error(), want) || string(log) != "kept" {
			t.Errorf("%s gives %v, and leaves %q", keys, err, log)
		}
	}
}

func TestAnEntryThatWouldRunSomethingElseIsRefused(t *testing.T) {
	root := newProject(t, `"command": "true", "options": {"shell": {"executable": "docker"}}`)
	for keys, want := range map[string]string{
		`"launchCommands": ["target create other"]`: "its own target",
		`"coreDumpPath": "core"`:                    "coreDumpPath",
		`"pipeTransport": {"pipeProgram": "ssh"}`:   "pipeTransport",
		`"args": ["${fileBasename}"]`:               "${fileBasename}",
		`"preLaunchTask": "build"`:                  "whose shell is docker",
		`"request": "attach", "pid": 4294967297`:    "without a pid",
		`"type": "cppdbg", "args": ["|", "less"]`:   "a pipe",
		`"type": "cppdbg", "args": ["<<<", "x"]`:    "<<<x",
		`"type": "cppdbg", "args": ["3>x"]`:         "3>x",
		`"type": "cppdbg", "args": [">"]`:           "> has no file",
		`"type": "cppdbg", "args": ["<", "absent"]`: "/absent does not exist",
		`"type": "cppdbg", "args": [">no/out"]`:     "create its folder",
		`"env": 7`:                                  "its env cannot hold a JSON number",
	} {
		if _, err := runEntry(t, root, keys); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s fails with %v, want %q", keys, err, want)
		}
	}
}

func TestAnAttachKeepsTheEntrysSettings(t *testing.T) {
	root, process := newProject(t, ""), exec.CommandContext(t.Context(), "sleep", "600")
	must(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() }) // the test's end kills it
	plan, err := runEntry(t, root, fmt.Sprintf(`"request": "attach", "pid": "%d", "sourceMap": {"/ci": "."}, "initCommands": ["version"]`, process.Process.Pid))
	if err != nil || plan.PID != process.Process.Pid || len(plan.SourceMap) != 1 || len(plan.Commands["initCommands"]) != 1 {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestAShellTaskGetsItsArgumentsAsQuoted(t *testing.T) {
	root := newProject(t, `"command": "filename=abc; >got printf '[%s]' ${filename} ${filename:1}", "args": ["src/*.c", "a b",
		{"value": "$filename;false", "quoting": "strong"}, {"value": "$filename *", "quoting": "weak"}, {"value": "it's $filename", "quoting": "escape"}]`)
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the task needs bash")
	}
	_, err := runEntry(t, root, `"preLaunchTask": "build"`)
	if got, _ := os.ReadFile(root + "/got"); err != nil || string(got) != "[abc][bc][src/a.c][a b][$filename;false][abc *][it's abc]" {
		t.Errorf("the task got %s, %v", got, err)
	}
}

func TestTheSearchForATestRunsNoOtherProgram(t *testing.T) {
	root := t.TempDir()
	var built []artifact
	// Both read as a test harness does.
	for name, script := range map[string]string{"tests": "echo 'adds: test'", "demo": "touch " + root + "/ran"} {
		must(t, os.WriteFile(root+"/"+name, []byte("#!/bin/sh\n"+script+" # --include-ignored\n"), 0o700))
		built = append(built, artifact{Executable: root + "/" + name, Target: cargoTarget{Name: name}, Profile: cargoProfile{Test: name == "tests"}})
	}
	if _, test, err := findRustTest(t.Context(), built, "adds"); err != nil || test.main != "tests::adds" || exists(root+"/ran") {
		t.Errorf("the search found %+v, %v, or ran the example", test, err)
	}
}

func TestRedirectionsAreReadAsAShellReadsThem(t *testing.T) {
	for _, args := range [][]string{
		{"a", "<", "in", "b", ">", "out"},
		{"<in>out", "2>err"},
		{"-v>out", "2", ">>", "err"},
		{"2>&1", "1>out"},
		{"2>", "err", ">&2"},
		{">", "err", ">", "out", "2>&1"},
		{"&>", "out"},
		{">", `"out"`, "a > b", "f(<)"},
	} {
		root := t.TempDir()
		line := []string{`sh -c 'printf [%s] "$@"; cat; echo 2 >&2' sh`}
		for _, arg := range args {
			if strings.ContainsAny(arg, " (") {
				arg = `"` + arg + `"`
			}
			line = append(line, arg)
		}
		must(t, os.WriteFile(root+"/in", []byte("input"), 0o600))
		shell := exec.CommandContext(t.Context(), "bash", "-c", strings.Join(line, " "))
		shell.Dir = root
		terminal, err := shell.CombinedOutput()
		must(t, err)

		rest, r, err := takeRedirections(args, root)
		must(t, err)
		printed := "[" + strings.Join(rest, "][") + "]"
		if r.input == root+"/in" {
			printed += "input"
		}
		expected := map[string]string{}
		for descriptor, text := range []string{"", printed, "2\n"} {
			name := "terminal"
			if file := r.outputs[descriptor]; file != nil {
				name = strings.TrimPrefix(file.path, root+"/")
			}
			expected[name] += text
		}
		must(t, os.WriteFile(root+"/terminal", terminal, 0o600))
		for _, name := range []string{"terminal", "out", "err"} {
			if got, _ := os.ReadFile(root + "/" + name); string(got) != expected[name] {
				t.Errorf("with %q, bash leaves %q in %s, and we would leave %q", args, got, name, expected[name])
			}
		}
	}
}
