package launch

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

func TestSanitizerOptionsYieldToTheUsers(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the options are set for ELF programs")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.c"), []byte("int main(void) { return 0; }\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("ASAN_OPTIONS", "detect_leaks=1")
	for flag, want := range map[string]string{"-g": "", "-fsanitize=address": "detect_leaks=0:abort_on_error=1:detect_leaks=1"} {
		build := exec.CommandContext(t.Context(), "gcc", flag, "main.c", "-o", "app")
		build.Dir = dir
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("gcc: %v\n%s", err, output)
		}
		plan := adapter.Launch{Program: filepath.Join(dir, "app"), Env: map[string]string{}}
		if addSanitizerOptions(plan); plan.Env["ASAN_OPTIONS"] != want {
			t.Errorf("built with %s: got %q, want %q", flag, plan.Env["ASAN_OPTIONS"], want)
		}
	}
}
