package launch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type cargoTarget struct {
	Name    string
	Kind    []string
	SrcPath string `json:"src_path"`
}

type cargoProfile struct{ Test bool }

// artifact is an executable that cargo reports.
type artifact struct {
	Executable string
	Target     cargoTarget
	// Profile tells a test from the binaries and examples that are built beside it.
	Profile cargoProfile
}

// cargoBuild runs a cargo command that only builds, and returns its executables.
func cargoBuild(ctx context.Context, dir string, env []string, arguments ...string) ([]artifact, error) {
	argv := append([]string{"cargo"}, append(arguments, "--message-format=json-render-diagnostics", "--quiet")...)
	messages, err := tool{argv: argv, dir: dir, env: env, answers: true}.run(ctx)
	var artifacts []artifact
	for line := range bytes.Lines(messages) {
		var built artifact
		if json.Unmarshal(line, &built) == nil && built.Executable != "" {
			artifacts = append(artifacts, built)
		}
	}
	return artifacts, err
}

// selector returns cargo's flags that choose the target.
func (t cargoTarget) selector() []string {
	if slices.Contains([]string{"bin", "example", "test", "bench"}, t.Kind[0]) {
		return []string{"--" + t.Kind[0], t.Name}
	}
	return []string{"--lib"}
}

// selectorOf returns cargo's flags for the executable whose root is the source, if there is one.
func selectorOf(ctx context.Context, source, manifest string) ([]string, error) {
	answer, err := tool{argv: []string{"cargo", "metadata", "--no-deps", "--format-version=1"}, dir: filepath.Dir(manifest), answers: true}.run(ctx)
	var metadata struct {
		Packages []struct{ Targets []cargoTarget }
	}
	if err == nil {
		err = json.Unmarshal(answer, &metadata)
	}
	for _, pkg := range metadata.Packages {
		for _, target := range pkg.Targets {
			if flags := target.selector(); flags[0] != "--lib" && isSameFile(target.SrcPath, source) {
				return flags, nil
			}
		}
	}
	return nil, err
}

// buildInPackage starts the program as cargo run or cargo test would, in the package's folder.
func buildInPackage(ctx context.Context, b sourceBuild, manifest string) (product, error) {
	flags, err := selectorOf(ctx, b.source, manifest)
	if err != nil {
		return product{}, err
	}
	run, command := cargoRun{dir: filepath.Dir(manifest), args: []string{"run"}}, []string{"build"}
	if b.test != "" || (len(flags) > 0 && (flags[0] == "--test" || flags[0] == "--bench")) {
		run.args, command = []string{"test"}, []string{"test", "--no-run"}
	}
	artifacts, err := cargoBuild(ctx, run.dir, nil, append(command, flags...)...)
	if err != nil {
		return product{}, err
	}
	if b.test != "" {
		built, test, err := findRustTest(ctx, artifacts, b.test)
		if err != nil {
			return product{}, err
		}
		run.args = append(run.args, flags...)
		started, err := run.start(ctx, built)
		test.dir, test.env = started.dir, started.env
		return test, err
	}
	if len(flags) > 0 { // a test target also builds the package's binaries
		artifacts = slices.DeleteFunc(artifacts, func(a artifact) bool { return !slices.Equal(a.Target.selector(), flags) })
	}
	built, err := onlyOne(artifacts, "give the main source file of one in fileFullPath, or a test's name in testName")
	if err != nil {
		return product{}, err
	}
	run.args = append(run.args, built.Target.selector()...)
	return run.start(ctx, built)
}

func onlyOne(artifacts []artifact, next string) (artifact, error) {
	var names []string
	for _, built := range artifacts {
		names = append(names, fmt.Sprintf("%s %s (%s)", built.Target.Kind[0], built.Target.Name, built.Target.SrcPath))
	}
	switch len(artifacts) {
	case 0:
		return artifact{}, errors.New("cargo built no executable; " + next)
	case 1:
		return artifacts[0], nil
	default:
		return artifact{}, fmt.Errorf("cargo built several executables: %s; %s", strings.Join(names, ", "), next)
	}
}

// findRustTest finds the one test with this name, or whose path ends in it, and the executable that holds it.
func findRustTest(ctx context.Context, artifacts []artifact, name string) (artifact, product, error) {
	var all []string
	var matches []product
	var holder artifact
	for _, built := range artifacts {
		if !built.Profile.Test || !isTestHarness(built.Executable) {
			continue // asking any other for its list would run it
		}
		listing, err := tool{argv: []string{built.Executable, "--list", "--format=terse"}, answers: true}.run(ctx)
		if err != nil {
			return artifact{}, product{}, err
		}
		for line := range strings.Lines(string(listing)) {
			test, isTest := strings.CutSuffix(strings.TrimSpace(line), ": test")
			if !isTest {
				continue
			}
			match := product{program: built.Executable}
			match.args = []string{test, "--exact", "--include-ignored", "--nocapture", "--test-threads=1"}
			match.main = strings.ReplaceAll(built.Target.Name, "-", "_") + "::" + test
			if all = append(all, match.main); strings.HasSuffix("::"+match.main, "::"+name) {
				matches, holder = append(matches, match), built
			}
		}
	}
	if len(matches) == 1 {
		return holder, matches[0], nil
	}
	if len(matches) > 1 {
		all = slices.DeleteFunc(all, func(test string) bool { return !strings.HasSuffix(test, "::"+name) })
	}
	return artifact{}, product{}, fmt.Errorf("%d tests are called %s; give one of these in testName: %s", len(matches), name, strings.Join(all, ", "))
}

// testOption names the setting that an argument of the test harness is for.
func testOption(argument string) string {
	name, _, _ := strings.Cut(argument, "=")
	if name == "--ignored" { // the two exclude each other
		return "--include-ignored"
	}
	return name
}

// isTestHarness looks for one of the standard harness's own option texts.
func isTestHarness(executable string) bool {
	binary, _ := os.ReadFile(executable)
	return bytes.Contains(binary, []byte("include-ignored"))
}
