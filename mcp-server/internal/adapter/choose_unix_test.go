//go:build unix

package adapter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// answering makes a program that prints one line, whatever it is asked.
func answering(t *testing.T, path, line string) {
	must(t, os.WriteFile(path, []byte("#!/bin/sh\necho "+shellWords(line)+"\n"), 0o700))
}

func TestFindForChoosesByTheProgram(t *testing.T) {
	root := machine(t, "bin/codelldb", "bin/gdb", "home/go/bin/dlv", "bin/python3", "app/main.go", "app/a.out", "tool.py")
	answering(t, "bin/gdb", "GNU gdb (Ubuntu 15.1-1ubuntu1~24.04) 15.1")
	answering(t, "bin/python3", root+"/site/debugpy")
	goExecutable, err := os.Executable()
	must(t, err)
	for _, test := range []struct {
		program, name, override string
		want                    *Profile
	}{
		{"app/a.out", "", "", CodeLLDB},
		{"app/a.out", "gdb", "", GDB},
		{"app/a.out", "", "gdb", GDB},
		{"app/a.out", "", "python3", CodeLLDB},
		{"app/main.go", "", "codelldb", Delve},
		{"app", "", "", Delve},
		{goExecutable, "", "", Delve},
		{goExecutable, "gdb", "", GDB},
		{"tool.py", "", "codelldb", Debugpy},
	} {
		if got, err := FindFor(test.program, test.name, test.override); err != nil || got.Profile != test.want {
			t.Errorf("FindFor(%q, %q, %q) = %s, %v, want %s", test.program, test.name, test.override, got.Path, err, test.want.Name)
		}
	}
	if _, err := FindFor("tool.py", "gdb", ""); err == nil || !strings.Contains(err.Error(), "gdb cannot run Python source") {
		t.Errorf("gdb for a script gives %v", err)
	}
}

func TestFindPassesOverAnOldGDB(t *testing.T) {
	root := machine(t, "bin/gdb", "bin2/gdb")
	answering(t, "bin/gdb", "GNU gdb (Debian 13.1-3) 13.1")
	answering(t, "bin2/gdb", "GNU gdb (GDB) Red Hat Enterprise Linux 14.2-3.el9")
	if got, err := Find("", ""); err != nil || got.Path != root+"/bin2/gdb" {
		t.Errorf("found %s, %v, want the newer one", got.Path, err)
	}
	must(t, os.Remove("bin2/gdb"))
	for _, override := range []string{"", "gdb"} {
		if _, err := Find("", override); err == nil || !strings.Contains(err.Error(), "bin/gdb is gdb 13, and only gdb 14 or later speaks DAP") {
			t.Errorf("with override %q, the error is %v", override, err)
		}
	}
}

func TestTheProjectsInterpreterComesFirst(t *testing.T) {
	root := machine(t, "bin/python3", "project/.venv/pyvenv.cfg", "project/.venv/bin/python")
	t.Setenv("VIRTUAL_ENV", "")
	for program, want := range map[string]string{"project/src/app.py": "project/.venv/bin/python", "other/app.py": "bin/python3"} {
		if got, err := interpreterFor(filepath.Join(root, program)); err != nil || got != filepath.Join(root, want) {
			t.Errorf("%s gets %s, %v, want %s", program, got, err, want)
		}
	}
}
