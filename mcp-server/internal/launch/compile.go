package launch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// sourceBuild is a source file to make an executable of.
type sourceBuild struct {
	source, test       string
	scratch, workspace string
}

// product is what a build made, and how it wants to be run.
type product struct {
	// main is set for a test that the build has chosen.
	program, dir, main string
	args, env, notes   []string
}

// withArgs adds the user's arguments. Those of a test give way, as Rust's harness refuses an option that comes twice.
func (p product) withArgs(given []string) []string {
	isGiven := func(own string) bool {
		return p.main != "" && slices.ContainsFunc(given, func(arg string) bool { return testOption(arg) == testOption(own) })
	}
	return slices.Concat(slices.DeleteFunc(slices.Clone(p.args), isGiven), given)
}

func (p product) into(request Request) Request {
	request.File, request.WorkingDirectory = p.program, cmp.Or(request.WorkingDirectory, p.dir)
	request.Args, request.Env = p.withArgs(request.Args), slices.Concat(p.env, request.Env)
	return request
}

var compilers = map[string]func(context.Context, sourceBuild) (product, error){
	".c": compileC, ".cc": compileC, ".cpp": compileC, ".cxx": compileC, ".rs": compileRust, ".zig": compileZig,
}

func (b sourceBuild) output() string {
	name := strings.TrimSuffix(filepath.Base(b.source), filepath.Ext(b.source))
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(b.scratch, name)
}

// compile runs in the scratch folder, where a compiler leaves its own files.
func (b sourceBuild) compile(ctx context.Context, argv ...string) (product, error) {
	_, err := tool{argv: argv, dir: b.scratch}.run(ctx)
	return product{program: b.output()}, err
}

// ancestors yields a file's folders from the innermost, up to the workspace or a repository's root.
func ancestors(file, workspace string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := filepath.Dir(file); !adapter.OpenToAll(dir) && yield(dir) && dir != workspace && !exists(filepath.Join(dir, ".git")) && dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
		}
	}
}

var (
	buildFiles = []string{"Makefile", "makefile", "GNUmakefile", "Makefile.am", "CMakeLists.txt", "meson.build", "BUILD", "BUILD.bazel", "compile_commands.json"}
	needsMore  = regexp.MustCompile(`undefined (reference|symbol)|Undefined symbols`)
)

// owningBuild returns the build file that names the source, if there is one.
func (b sourceBuild) owningBuild() string {
	extension := filepath.Ext(b.source)
	stem := regexp.QuoteMeta(strings.TrimSuffix(filepath.Base(b.source), extension))
	naming := regexp.MustCompile(`(?:^|[^\w-])(?:([\w.-]+)/)?` + stem + `(` + regexp.QuoteMeta(extension) + `|\.o)\b`)
	siblings, _ := os.ReadDir(filepath.Dir(b.source))
	siblings = slices.DeleteFunc(siblings, func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) != extension })
	for dir := range ancestors(b.source, b.workspace) {
		for _, name := range buildFiles {
			text, _ := os.ReadFile(filepath.Join(dir, name))
			named := slices.ContainsFunc(naming.FindAllSubmatch(text, -1), func(match [][]byte) bool {
				// src/main.c is not scratch/main.c, while an object file may be anywhere.
				return len(match[1]) == 0 || string(match[2]) == ".o" || string(match[1]) == filepath.Base(filepath.Dir(b.source))
			})
			if named || (len(siblings) > 1 && bytes.Contains(text, []byte("*"+extension))) {
				return filepath.Join(dir, name)
			}
		}
	}
	return ""
}

const askForExecutable = "build it with debug information (-g), and give the executable in fileFullPath"

func compileC(ctx context.Context, b sourceBuild) (product, error) {
	if owner := b.owningBuild(); owner != "" {
		return product{}, fmt.Errorf("%s is part of the build in %s, whose flags and other files it needs; %s", filepath.Base(b.source), owner, askForExecutable)
	}
	argv := []string{"cc", "-g", "-O0", "-pthread", "-o", b.output(), b.source, "-lm"}
	if filepath.Ext(b.source) != ".c" {
		argv = []string{"c++", "-std=gnu++20", "-g", "-O0", "-pthread", "-o", b.output(), b.source}
	}
	built, err := b.compile(ctx, argv...)
	if failure := (*buildFailure)(nil); errors.As(err, &failure) && needsMore.MatchString(failure.messages) {
		err = fmt.Errorf("%w\n%s needs other files or libraries; %s", err, filepath.Base(b.source), askForExecutable)
	}
	return built, err
}

func compileRust(ctx context.Context, b sourceBuild) (product, error) {
	for dir := range ancestors(b.source, "") {
		if manifest := filepath.Join(dir, "Cargo.toml"); exists(manifest) {
			return buildInPackage(ctx, b, manifest)
		}
	}
	argv := []string{"rustc", "--edition", "2021", "-g", "--crate-name", crateName(b.source), "-o", b.output(), b.source}
	if b.test == "" {
		return b.compile(ctx, argv...)
	}
	built, err := b.compile(ctx, append(argv, "--test")...)
	if err != nil {
		return built, err
	}
	_, test, err := findRustTest(ctx, []artifact{{Executable: built.program, Target: cargoTarget{Name: crateName(b.source)}, Profile: cargoProfile{Test: true}}}, b.test)
	return test, err
}

var notInIdentifier = regexp.MustCompile(`\W`)

func crateName(source string) string {
	return notInIdentifier.ReplaceAllString(strings.TrimSuffix(filepath.Base(source), ".rs"), "_")
}
