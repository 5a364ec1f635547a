package launch

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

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
