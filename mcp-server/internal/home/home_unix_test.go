//go:build unix

package home

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must[T any](t *testing.T, find func() (T, error)) T {
	t.Helper()
	value, err := find()
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestWithNoHOMEItIsWhereTheExtensionLooks(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("HOME", "")
	if err := os.Unsetenv("HOME"); err != nil {
		t.Fatal(err)
	}
	want := strings.TrimSpace(string(must(t, exec.CommandContext(t.Context(), "node", "-p", "os.homedir()").Output)))
	if got := must(t, DataDir); got != filepath.Join(want, ".debugger-mcp") {
		t.Errorf("DataDir is %s, and Node's home folder %s", got, want)
	}
	if !slices.Contains(Environ(), "HOME="+want) || os.Getenv("HOME") != "" {
		t.Error("HOME should be set for build tools, and for them alone")
	}
	got := must(t, ConfigDir)
	t.Setenv("HOME", want)
	if want := must(t, os.UserConfigDir); got != want {
		t.Errorf("ConfigDir is %s, want %s", got, want)
	}
}

func TestARelativeHOMEIsMadeAbsolute(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("HOME", "me")
	if got := must(t, Dir); got != filepath.Join(dir, "me") {
		t.Errorf("Dir is %s", got)
	}
}

func TestTempDataDirMustBePrivate(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	dir := must(t, TempDataDir)
	if again := must(t, TempDataDir); again != dir {
		t.Errorf("it was %s, and is now %s", dir, again)
	}
	for _, spoil := range []struct {
		name string
		do   func() error
	}{
		{"a folder that all can write to", func() error { return os.Chmod(dir, 0o777) }},
		{"a link", func() error { _ = os.Remove(dir); return os.Symlink(t.TempDir(), dir) }},
	} {
		if err := spoil.do(); err != nil {
			t.Fatal(err)
		}
		if _, err := TempDataDir(); err == nil {
			t.Errorf("%s is trusted", spoil.name)
		}
	}
}
