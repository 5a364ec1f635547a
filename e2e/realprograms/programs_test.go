package realprograms

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// Where Debian's packages put the sources. need_real_programs in scripts/lib/tools.sh installs them.
const (
	duktape    = "/usr/share/duktape"
	googleTest = "/usr/src/googletest/googletest"
	crates     = "/usr/share/cargo/registry"
)

// A program is somebody else's code, run by a small driver of ours.
type program struct {
	name, language string
	// command returns the executable and its arguments.
	command func(*testing.T) []string
	// The test breaks in so many functions, of which only some run.
	functions, longFunctions int
}

var programs = []program{
	{"duktape", "c", func(t *testing.T) []string {
		return build(t, "duktape_driver.c", "program", harness.GCC, "-g", "-O0", "-I"+duktape, "duktape_driver.c", duktape+"/duktape.c", "-lm", "-o", "program")
	}, 16, 400},
	{"googletest", "c++", func(t *testing.T) []string {
		return build(t, "googletest_driver.cpp", "program", harness.GXX, "-g", "-O0", "-I"+googleTest, "-I"+googleTest+"/include",
			"googletest_driver.cpp", googleTest+"/src/gtest-all.cc", "-o", "program")
	}, 30, 1000},
	{"crates", "rust", func(t *testing.T) []string {
		return build(t, "crates/*", "target/debug/crates", harness.Cargo, "build", "--offline", "--target-dir=target",
			`--config=source.crates-io.replace-with="debian"`, `--config=source.debian.directory="`+crates+`"`)
	}, 20, 500},
	{"python", "c", func(t *testing.T) []string {
		return []string{must(harness.DebugPython.Path())(t), "-S", "-s", "-B", testdata("python_driver.py")}
	}, 30, 600},
	{"zig", "zig", func(t *testing.T) []string {
		return build(t, "zig_driver.zig", "program", harness.Zig, "build-exe", "-fllvm", "-ODebug", "-femit-bin=program", "zig_driver.zig",
			"--cache-dir", harness.ZigCache(), "--global-cache-dir", harness.ZigCache())
	}, 24, 700},
}

func testdata(name string) string { return harness.RepoPath("e2e", "realprograms", "testdata", name) }

// build runs a compiler on a copy of the driver's files, unless the tools folder has the result.
func build(t *testing.T, driver, output string, compiler harness.Tool, args ...string) []string {
	t.Helper()
	path, files := must(compiler.Path())(t), map[string][]byte{}
	for _, file := range must(filepath.Glob(testdata(driver)))(t) {
		files[filepath.Base(file)] = must(os.ReadFile(file))(t)
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", path, args, files))
	dir := harness.CachePath("realprograms", fmt.Sprintf("%x", key[:8]))
	done := filepath.Join(dir, "done")
	if _, err := os.Stat(done); err != nil {
		check(t, os.MkdirAll(dir, 0o750))
		for name, text := range files {
			check(t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
		}
		run(t, dir, path, args...)
		check(t, os.WriteFile(done, nil, 0o600))
	}
	return []string{filepath.Join(dir, output)}
}

func run(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v (scripts/test installs the packages)\n%s", cmd, err, output)
	}
	return strings.TrimSpace(string(output))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}
