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
	must(t, os.WriteFile(root+"/.vscode/launch.json", []byte(`{"configurations": [{"name": "App", "program": "app", `+keys+`}]}`), 0o600))
	job, err := NewJob(Request{Configuration: "App"}, root)
	must(t, err)
	return job.Run(t.Context(), false)
}

func TestEachDebugTypesSpellingIsRead(t *testing.T) {
	root := newProject(t, "")
	for _, keys := range []string{
		`"env": {"A": 1, "B": null}, "sourceMap": {"/ci": ".", "/ci/lib": "src", "/other": "/absent"}`,
		`"env": ["A=1"], "sourceMap": [["/ci/lib", "src"], ["/ci", "${workspaceFolder}"]], "launchCommands": []`,
		`"environment": [{"name": "A", "value": "1"}], "sourceMap": {"/ci/lib": "src", "/ci": "."}, "miDebuggerPath": "${config:gdb}"`,
	} {
		plan, err := runEntry(t, root, keys)
		if want := [][2]string{{"/ci/lib", root + "/src"}, {"/ci", root}}; err != nil || !reflect.DeepEqual(plan.SourceMap, want) || fmt.Sprint(plan.Env) != "map[A:1]" {
			t.Errorf("%s gives %+v, %v", keys, plan, err)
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

// withFakeCargo records cargo's arguments in the file "asked". It reports a test, and an
// example that reads as a test harness does, and that leaves the file "ran" if it is run.
func withFakeCargo(t *testing.T, root string) {
	const artifact = `{"executable": "%s/%s", "target": {"name": "%[2]s", "kind": ["%s"]}, "profile": {"test": %v}}`
	for name, script := range map[string]string{
		"cargo": fmt.Sprintf("echo \"$@\" >%s/asked; [ $1 = metadata ] && echo {} && exit\necho '%s'; echo '%s'", root,
			fmt.Sprintf(artifact, root, "tests", "lib", true), fmt.Sprintf(artifact, root, "demo", "example", false)),
		"tests": "echo 'adds: test' # --include-ignored",
		"demo":  "touch " + root + "/ran # --include-ignored",
	} {
		must(t, os.WriteFile(root+"/"+name, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	}
	t.Setenv("PATH", root+":"+os.Getenv("PATH"))
}

func TestCargoOnlyBuilds(t *testing.T) {
	root := newProject(t, "")
	withFakeCargo(t, root)
	for cargo, want := range map[string]struct{ asked, program string }{
		`{"args": ["r"], "filter": {"kind": "example"}}`: {"build ", "/demo"},
		`["t"]`: {"t --no-run ", "/tests"},
	} {
		plan, err := runEntry(t, root, `"cargo": `+cargo)
		if asked, _ := os.ReadFile(root + "/asked"); err != nil || !strings.HasPrefix(string(asked), want.asked) || plan.Program != root+want.program {
			t.Errorf("%s asks for %s, and gives %s, %v", cargo, asked, plan.Program, err)
		}
	}
	built, err := buildInPackage(t.Context(), sourceBuild{test: "adds"}, root+"/Cargo.toml")
	if err != nil || built.main != "tests::adds" || exists(root+"/ran") {
		t.Errorf("the search for a test found %+v, %v, or ran the example", built, err)
	}
}
