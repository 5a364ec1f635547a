//go:build unix

package launch

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree makes a folder of empty files. Those with no extension are executable.
func tree(t *testing.T, files ...string) (root string) {
	root = t.TempDir()
	for _, file := range files {
		mode := os.FileMode(0o600)
		if filepath.Ext(file) == "" {
			mode = 0o700
		}
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, file)), 0o700))
		must(t, os.WriteFile(filepath.Join(root, file), nil, mode))
	}
	return root
}

func TestResolveMakesPathsAbsolute(t *testing.T) {
	root := tree(t, "build/app", "data/in.txt")
	got, err := Resolve(Request{
		File: "./build/app", WorkingDirectory: "data", Args: []string{"a b", ""}, Env: []string{"A=1", "B=", "A=x=y"},
		StdinFile: "data/in.txt", SourceMap: []string{"/ci=."}, BreakOnThrow: true,
	}, root)
	want := adapter.Launch{
		Program: root + "/build/app", Dir: root + "/data", Args: []string{"a b", ""}, Env: map[string]string{"A": "x=y", "B": ""},
		Stdin: root + "/data/in.txt", SourceMap: [][2]string{{"/ci", root}}, BreakOnThrow: true,
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestResolveChoosesTheWorkingDirectory(t *testing.T) {
	root := tree(t, "project/build/app")
	for workspace, want := range map[string]string{
		root + "/project": root + "/project",
		root + "/proj":    root + "/project/build",
		"/":               root + "/project/build", // where some clients start their servers
	} {
		if got, err := Resolve(Request{File: root + "/project/build/app"}, workspace); err != nil || got.Dir != want {
			t.Errorf("with the workspace %s it runs in %s, %v, want %s", workspace, got.Dir, err, want)
		}
	}
}

func TestResolveRefuses(t *testing.T) {
	root := tree(t, "app", "main.c")
	for want, request := range map[string]Request{
		"fileFullPath is missing":                  {},
		"relative path is taken against " + root:   {File: "nope"},
		"build it first":                           {File: root + "/nope"},
		"is a folder":                              {File: "."},
		"cannot be used":                           {File: "app/inner"},
		"is not an executable":                     {File: "main.c"},
		"workingDirectory main.c is a file":        {File: "app", WorkingDirectory: "main.c"},
		"stdin and stdinFile are both given":       {File: "app", Stdin: new(""), StdinFile: "main.c"},
		"stdinFile nope does not exist":            {File: "app", StdinFile: "nope"},
		"NUL character":                            {File: "app", Args: []string{"a\x00"}},
		`entry "A" has no name and value`:          {File: "app", Env: []string{"A"}},
		`entry "=1" has no name and value`:         {File: "app", Env: []string{"=1"}},
		"does not name two folders":                {File: "app", SourceMap: []string{"/ci"}},
		"the sourceMap folder nope does not exist": {File: "app", SourceMap: []string{"/ci=nope"}},
	} {
		if _, err := Resolve(request, root); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Resolve(%+v) fails with %v, want %q", request, err, want)
		}
	}
}
