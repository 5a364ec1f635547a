package harness

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Location is a line of a source file.
type Location struct {
	File string // absolute
	Line int    // from 1
}

func (l Location) String() string { return fmt.Sprintf("%s:%d", l.File, l.Line) }

// A Program is a fixture that is ready to debug.
type Program struct {
	Source string // the copy in the workspace
	Path   string // the executable; for a script, the same as Source
}

// A compiler turns one source file into an unoptimised executable with debug information.
type compiler struct {
	tool       Tool
	versionArg string
	args       func(source, output string) []string
}

var compilers = map[string]compiler{
	".c":   {GCC, "--version", gccArgs},
	".cpp": {GXX, "--version", gccArgs},
	".rs": {Rustc, "--version", func(source, output string) []string {
		return []string{"-g", "-Copt-level=0", "-o", output, source}
	}},
	".zig": {Zig, "version", func(source, output string) []string {
		// Without -fllvm, LLDB finds no local variables.
		return []string{"build-exe", "-fllvm", "-ODebug", "-femit-bin=" + output, source}
	}},
}

func gccArgs(source, output string) []string { return []string{"-g", "-O0", "-o", output, source} }

// Compile copies a file of e2e/testdata/programs into dir, and builds it with
// the extra flags: stats.c becomes dir/stats.c and dir/build/stats-c. A file
// that no compiler takes, such as a script, is only copied.
func Compile(dir, fixture string, flags ...string) (*Program, error) {
	return CompileWith(compilers[filepath.Ext(fixture)].tool, dir, fixture, flags...)
}

// CompileWith is Compile with another compiler that takes the same arguments, such as Clang for GCC.
func CompileWith(tool Tool, dir, fixture string, flags ...string) (*Program, error) {
	text, err := os.ReadFile(RepoPath("e2e", "testdata", "programs", fixture))
	if err != nil {
		return nil, fmt.Errorf("reading the fixture: %w", err)
	}
	source := filepath.Join(dir, fixture)
	if err := writeFile(source, text, 0o600); err != nil {
		return nil, err
	}
	c, compiled := compilers[filepath.Ext(fixture)]
	if !compiled {
		return &Program{Source: source, Path: source}, nil
	}
	c.tool = tool
	output := filepath.Join(dir, "build", strings.ReplaceAll(filepath.Base(fixture), ".", "-"))
	if err := c.build(dir, text, append(c.args(source, output), flags...), output); err != nil {
		return nil, err
	}
	return &Program{Source: source, Path: output}, nil
}

func (c compiler) build(dir string, text []byte, args []string, output string) error {
	path, err := c.tool.Path()
	if err != nil {
		return err
	}
	version, err := run(dir, nil, path, c.versionArg)
	if err != nil {
		return err
	}
	// Workspaces differ only in their number, so one build serves them all, with the path rewritten.
	here, anywhere := []byte(dir), []byte(filepath.Dir(dir)+"/"+strings.Repeat("\x7f", len(filepath.Base(dir))))
	key := sha256.Sum256(bytes.ReplaceAll(fmt.Appendf(nil, "%q %q %q", version, args, text), here, anywhere))
	cached := toolsPath("cache", "programs", fmt.Sprintf("%x", key[:16]))
	if binary, err := os.ReadFile(cached); err == nil {
		return writeFile(output, bytes.ReplaceAll(binary, anywhere, here), 0o700)
	}
	if err := os.MkdirAll(filepath.Dir(output), 0o750); err != nil {
		return err
	}
	zigCache := ZigCache()
	env := append(os.Environ(), "ZIG_GLOBAL_CACHE_DIR="+zigCache, "ZIG_LOCAL_CACHE_DIR="+zigCache)
	if _, err := run(dir, env, path, args...); err != nil {
		return err
	}
	binary, err := os.ReadFile(output)
	if err != nil {
		return err
	}
	// Compressed debug information, as with -gz, would keep the old path.
	if !bytes.Contains(binary, here) {
		return nil
	}
	return writeFile(cached, bytes.ReplaceAll(binary, here, anywhere), 0o600)
}

// ZigCache is where Zig keeps its standard library's builds between runs.
func ZigCache() string { return toolsPath("cache", "zig") }

var markPattern = regexp.MustCompile(`@mark:([\w-]+)`)

// Mark finds the one line of the source that has the comment @mark:name.
func (p *Program) Mark(name string) (Location, error) {
	text, err := os.ReadFile(p.Source)
	if err != nil {
		return Location{}, err
	}
	var lines []int
	for i, line := range strings.Split(string(text), "\n") {
		if slices.ContainsFunc(markPattern.FindAllStringSubmatch(line, -1), func(m []string) bool { return m[1] == name }) {
			lines = append(lines, i+1)
		}
	}
	switch len(lines) {
	case 0:
		return Location{}, fmt.Errorf("%s has no @mark:%s: add it in a comment on the line you mean", p.Source, name)
	case 1:
		return Location{File: p.Source, Line: lines[0]}, nil
	default:
		return Location{}, fmt.Errorf("%s has @mark:%s on lines %v: give each its own name", p.Source, name, lines)
	}
}
