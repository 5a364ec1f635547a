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
	Executable   string
	Target       cargoTarget
	ManifestPath string `json:"manifest_path"`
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

// product runs as cargo would run it: a test in its package's folder.
func (a artifact) product() product {
	if a.ManifestPath == "" {
		return product{program: a.Executable}
	}
	dir := filepath.Dir(a.ManifestPath)
	return product{program: a.Executable, dir: dir, env: []string{"CARGO_MANIFEST_DIR=" + dir}}
}

// selector returns cargo's flags for the target whose root is the source, if there is one.
func selector(ctx context.Context, source, manifest string) ([]string, error) {
	answer, err := tool{argv: []string{"cargo", "metadata", "--no-deps", "--format-version=1"}, dir: filepath.Dir(manifest), answers: true}.run(ctx)
	var metadata struct {
		Packages []struct{ Targets []cargoTarget }
	}
	if err == nil {
		err = json.Unmarshal(answer, &metadata)
	}
	wanted, _ := os.Stat(source)
	for _, pkg := range metadata.Packages {
		for _, target := range pkg.Targets {
			if root, _ := os.Stat(target.SrcPath); os.SameFile(root, wanted) && slices.Contains([]string{"bin", "example", "test", "bench"}, target.Kind[0]) {
				return []string{"--" + target.Kind[0], target.Name}, nil
			}
		}
	}
	return nil, err
}

func buildInPackage(ctx context.Context, b sourceBuild, manifest string) (product, error) {
	flags, err := selector(ctx, b.source, manifest)
	if err != nil {
		return product{}, err
	}
	command := []string{"build"}
	if b.test != "" {
		command = []string{"test", "--no-run"}
	}
	artifacts, err := cargoBuild(ctx, filepath.Dir(manifest), nil, append(command, flags...)...)
	switch {
	case err != nil:
		return product{}, err
	case b.test != "":
		return findTest(ctx, artifacts, b.test)
	case len(flags) > 0: // a test target also builds the package's binaries
		artifacts = slices.DeleteFunc(artifacts, func(a artifact) bool { return "--"+a.Target.Kind[0] != flags[0] || a.Target.Name != flags[1] })
	}
	built, err := onlyOne(artifacts, "give the main source file of one in fileFullPath, or a test's name in testName")
	return built.product(), err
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

// findTest finds the one test with this name, or whose path ends in it.
func findTest(ctx context.Context, artifacts []artifact, name string) (product, error) {
	var all []string
	var matches []product
	for _, built := range artifacts {
		if !built.Profile.Test || !isTestHarness(built.Executable) {
			continue // asking any other for its list would run it
		}
		listing, err := tool{argv: []string{built.Executable, "--list", "--format=terse"}, answers: true}.run(ctx)
		if err != nil {
			return product{}, err
		}
		for line := range strings.Lines(string(listing)) {
			test, isTest := strings.CutSuffix(strings.TrimSpace(line), ": test")
			if !isTest {
				continue
			}
			match := built.product()
			match.args = []string{test, "--exact", "--include-ignored", "--nocapture", "--test-threads=1"}
			match.main = strings.ReplaceAll(built.Target.Name, "-", "_") + "::" + test
			if all = append(all, match.main); strings.HasSuffix("::"+match.main, "::"+name) {
				matches = append(matches, match)
			}
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	if len(matches) > 1 {
		all = slices.DeleteFunc(all, func(test string) bool { return !strings.HasSuffix(test, "::"+name) })
	}
	return product{}, fmt.Errorf("%d tests are called %s; give one of these in testName: %s", len(matches), name, strings.Join(all, ", "))
}

// isTestHarness looks for one of the standard harness's own option texts.
func isTestHarness(executable string) bool {
	binary, _ := os.ReadFile(executable)
	return bytes.Contains(binary, []byte("include-ignored"))
}
