package harness

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func TestABuildFromAnotherWorkspaceNamesThisOne(t *testing.T) {
	first := MustCompile(t, MustWorkspace(t), "harness/loop.c")
	second := MustCompile(t, MustWorkspace(t), "harness/loop.c")
	binary, err := os.ReadFile(second.Path)
	check(t, err)
	if !bytes.Contains(binary, []byte(second.Source)) || bytes.Contains(binary, []byte(first.Source)) {
		t.Errorf("%s should name %s, and not %s", second.Path, second.Source, first.Source)
	}
}

func TestMarkRefusesWhatIsNotUnique(t *testing.T) {
	program := MustCompile(t, MustWorkspace(t), "harness/loop.c")
	for name, want := range map[string]string{"absent": "has no @mark:absent", "squ": "has no @mark:squ", "twice": "on lines [8 9]"} {
		if _, err := program.Mark(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Mark(%q) gave %v, want an error with %q", name, err, want)
		}
	}
}
