package indebugger

import (
	"io/fs"
	"os"
	"path"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func filesIn(t *testing.T, files fs.FS, keep func(name string) bool) (names []string) {
	t.Helper()
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && keep(name) {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestExactlyThePackagesSourceIsEmbedded(t *testing.T) {
	embedded, _ := fs.Sub(scriptFiles, "lldb")
	want := filesIn(t, os.DirFS("lldb"), func(name string) bool { return path.Ext(name) == ".py" })
	if diff := cmp.Diff(want, filesIn(t, embedded, func(string) bool { return true })); diff != "" {
		t.Errorf("correct the go:embed patterns in script.go (-on disk +embedded):\n%s", diff)
	}
}
