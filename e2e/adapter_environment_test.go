package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// foreignPython fills a project with files that end any Python that reads them, and any debugger that loads them.
// It returns the variables of a user who works on that project.
func foreignPython(t *testing.T, project string) []string {
	t.Helper()
	// LLDB ends Python's path with its working folder, where a module that is otherwise absent is then found.
	for _, name := range []string{
		"json.py", "sitecustomize.py", "codelldb.py", "msvcrt.py", "_winapi.py", "org.py", "nt.py", "venv/lib/python3.11/site-packages/exit.pth",
		"lib/libz.so.1", "lib/libtinfo.so.6",
	} {
		noError(t, os.MkdirAll(filepath.Dir(filepath.Join(project, name)), 0o700))
		putFile(t, filepath.Join(project, name), []byte("import os; os._exit(9)\n"))
	}
	noError(t, os.MkdirAll(filepath.Join(project, "venv", "bin"), 0o700))
	putFile(t, filepath.Join(project, "venv", "pyvenv.cfg"), []byte("home = /usr/bin\n"))
	putFile(t, filepath.Join(project, "venv", "bin", "python3"), []byte("#!/bin/sh\n"))
	return []string{
		"PYTHONPATH=:" + project, "PYTHONHOME=" + project, "PYTHONIOENCODING=nonsense", "PYTHONWARNINGS=error", "CODELLDB_STARTUP=script import json",
		"PATH=" + filepath.Join(project, "venv", "bin") + ":/usr/bin:/bin", "LD_LIBRARY_PATH=" + filepath.Join(project, "lib"), "LD_PRELOAD=libm.so.6",
		"RUST_LOG=trace", "LC_CTYPE=C",
	}
}

var printedVariable = regexp.MustCompile(`(?m)variable (.*)$`)

func (s *script) printedEnvironment() (entries []string) {
	s.t.Helper()
	for _, match := range printedVariable.FindAllStringSubmatch(s.OK("get_output", nil), -1) {
		entries = append(entries, match[1])
	}
	return slices.Sorted(slices.Values(entries))
}

func TestTheUsersPythonReachesTheProgramAndNotTheDebugger(t *testing.T) {
	onRoutes(t, []route{onCodeLLDB, onLLDBDAP, onGDB}, func(t *testing.T, r route) {
		var want []string
		s := r.begin(t, func(o *harness.AgentOptions) {
			o.Bare, o.Home = true, t.TempDir()
			o.Env = slices.Concat(o.Env[:1], foreignPython(t, o.Dir), harness.CachedBytecode(), []string{"PWD=" + o.Dir})
			cmd, err := o.Command(t.Context())
			noError(t, err)
			want = slices.Sorted(slices.Values(cmd.Env))
		})
		start := args{"fileFullPath": s.build("environment.c"), "breakpoints": []string{s.at("end")}, "workingDirectory": s.folder}
		check := func(how, stop string) {
			t.Helper()
			mustSay(t, stop, "Stopped: breakpoint")
			if diff := cmp.Diff(want, s.printedEnvironment()); diff != "" {
				t.Errorf("the environment of %s (-want +got):\n%s", how, diff)
			}
		}
		check("the first launch", s.OK("start_debugging", start))
		if !s.onLLDB() {
			return
		}
		// A second run takes the spare, and tells if its output differs.
		writes := s.OK("find_writes", args{"expression": "count"})
		mustSay(t, writes, "by main at environment.c:")
		mustNotSay(t, writes, "differ")
		start["via"] = []string{"env", s.program.Path}
		check("a launch with via", s.OK("start_debugging", start))
	})
}

// The other tests have a cache of their own, which turns this one off.
func TestCodeLLDBsPythonKeepsItsBytecode(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	s := onCodeLLDB.begin(t, func(o *harness.AgentOptions) {
		o.Bare, o.Home, o.Env = true, home, append(o.Env[:1], "PATH=/usr/bin:/bin")
	})
	program := s.build("environment.c")
	for range 2 { // the second adapter reads what the first wrote
		mustSay(t, s.OK("start_debugging", args{"fileFullPath": program, "stopOnEntry": false}), "Exited with code")
		output := s.OK("get_output", nil)
		mustSay(t, output, "PATH=")
		mustNotSay(t, output, "PYTHON")
	}
	isCached := false
	noError(t, filepath.WalkDir(home, func(path string, _ fs.DirEntry, err error) error {
		isCached = isCached || strings.Contains(path, filepath.Join("lldb", "__init__.cpython"))
		return err
	}))
	if !isCached {
		t.Error("the home folder has no bytecode of LLDB's module")
	}
}

func TestTheEditorsPythonPathReachesTheProgram(t *testing.T) {
	onlyInLongMode(t)
	s := inEditor.begin(t)
	s.OK("start_debugging", args{"fileFullPath": s.build("environment.c"), "breakpoints": []string{s.at("end")}})
	if got := s.printedEnvironment(); !slices.Contains(got, "PYTHONPATH="+harness.EditorPythonPath) {
		t.Errorf("the program lacks the editor's PYTHONPATH: %q", got)
	}
}

func TestDoctorBesideAForeignPython(t *testing.T) {
	codeLLDB, err := harness.CodeLLDB.Path()
	noError(t, err)
	env := slices.DeleteFunc(foreignPython(t, t.TempDir()), regexp.MustCompile(`^LD_`).MatchString) // the compiler needs its libraries
	env = slices.Concat(env, harness.CachedBytecode(), []string{"DEBUGGERMCP_ADAPTER=" + codeLLDB})
	mustSay(t, wantExit(t, 0, env, "doctor"), "codelldb: stopped at a breakpoint")
}
