package launch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReadEnvFile(t *testing.T) {
	t.Setenv("OUTER", "out")
	path := filepath.Join(t.TempDir(), ".env")
	text := "\uFEFF# top\r\nA=1\r\n\r\nexport B = two words # why\nC= # none\nD=C:\\new#1\nE='$A\\n'\nF=\"$A\\n${OUTER} \\\" #\"\nG="
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	got, err := readEnvFile(path)
	want := []string{"A=1", "B=two words", "C=", `D=C:\new#1`, `E=$A\n`, "F=1\nout \" #", "G="}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
	_ = os.WriteFile(path, []byte("A=1\nnonsense\n"), 0o600)
	if _, err := readEnvFile(path); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("a bad line gave %v", err)
	}
}

func TestAPathStaysTextInAShellTask(t *testing.T) {
	const folder = "/p/it's $(id) `id` \"x\""
	v := variables{folder: folder}
	for _, command := range []string{`cc ${workspaceFolder}/a.c`, `cc "${workspaceFolder}/a.c"`, `cc '${workspaceFolder}/a.c'`} {
		line, err := v.expandForShell(command)
		if words, open := shellWords(line); err != nil || open != "" || !cmp.Equal(words, []string{"cc", folder + "/a.c"}) {
			t.Errorf("%s became %s (%v)", command, line, err)
		}
	}
	const nested = `cd "$(dirname ${workspaceFolder})" && echo ${HOME}`
	if line, err := v.expandForShell(nested); err == nil {
		t.Errorf("it should be refused, and became %s", line)
	}
	if line, _ := (variables{folder: "/p/plain"}).expandForShell(nested); line != `cd "$(dirname /p/plain)" && echo ${HOME}` {
		t.Errorf("a plain path became %s", line)
	}
}
