//go:build unix

package launch

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestSourcesFind(t *testing.T) {
	root := tree(t, "top.c", "a/top.c", "a/main.c", "b/src/main.c", "b/domain.c", "b/only.c", "run/here.c", "a/here.c",
		".git/only.c", "node_modules/only.c", "dir.c/inner.c")
	sources := Sources{Workspace: root, Dir: root + "/run", SourceMap: [][2]string{{"/ci", root}}}
	for name, want := range map[string]string{
		"/not/../there.c": "/there.c",
		"/ci/a/main.c":    root + "/a/main.c",
		"/city/main.c":    "/city/main.c",
		"top.c":           root + "/top.c",
		"./a/main.c":      root + "/a/main.c",
		"here.c":          root + "/run/here.c",
		"only.c":          root + "/b/only.c",
		"src/main.c":      root + "/b/src/main.c",
	} {
		if got, err := sources.Find(name); err != nil || got != want {
			t.Errorf("Find(%q) = %q, %v, want %q", name, got, err, want)
		}
	}
	for name, want := range map[string]string{
		"main.c": "2 source files are called main.c; give more of the path: " + root + "/a/main.c, " + root + "/b/src/main.c",
		"nly.c":  "there is no source file nly.c",
		"dir.c":  "there is no source file dir.c",
	} {
		if got, err := sources.Find(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Find(%q) = %q, %v, want the error %q", name, got, err, want)
		}
	}
}

func TestASearchThatGivesUpSaysSo(t *testing.T) {
	root := tree(t, "a.c", "b.c", "c.c")
	for limit, want := range map[int]bool{3: false, 4: true} { // the folder itself counts
		if _, whole := inFolder(root, "/a.c", limit); whole != want {
			t.Errorf("with a limit of %d, whole is %v", limit, whole)
		}
	}
}

func TestSourcesFindPrefersTheProgramsOwn(t *testing.T) {
	root := tree(t, "a/main.c", "b/main.c")
	must(t, os.WriteFile(root+"/b/main.c", []byte("int main(void) { return 0; }\n"), 0o600))
	for builtIn, sourceMap := range map[string][][2]string{root: nil, "/ci": {{"/ci", root}}} {
		args := []string{"-g", "-fdebug-prefix-map=" + root + "=" + builtIn, "-o", filepath.Join(root, "app"), root + "/b/main.c"}
		if runtime.GOOS == "darwin" {
			args = append(args, "-c") // its linker leaves the debug information in the object file
		}
		if output, err := exec.CommandContext(t.Context(), "cc", args...).CombinedOutput(); err != nil {
			t.Fatalf("cc: %v\n%s", err, output)
		}
		sources := Sources{Workspace: root, Dir: root, Program: root + "/app", SourceMap: sourceMap}
		if got, err := sources.Find("main.c"); err != nil || got != root+"/b/main.c" {
			t.Errorf("built in %s: Find = %q, %v, want b/main.c", builtIn, got, err)
		}
	}
}
