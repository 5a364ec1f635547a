// Package launch works out what to run, and makes the terminals that it runs in.
package launch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// Request is a program to debug, as the agent describes it.
type Request struct {
	File             string
	WorkingDirectory string
	Args             []string
	// Env holds KEY=value entries.
	Env []string
	// Stdin is all of the input. With neither it nor StdinFile, input can be sent later.
	Stdin     *string
	StdinFile string
	// SourceMap holds built=local entries.
	SourceMap    []string
	BreakOnThrow bool
	// PID stands in place of File, and CoreFile goes with it.
	PID      int
	CoreFile string
	// Remote is the address of a gdb stub that runs File.
	Remote string
	// Configuration names an entry of launch.json, in place of File.
	Configuration string
	// Test names the test to run, of a C++ test executable or a source file.
	Test string
	// Via is a command that runs File, and Follow the side of a fork that is debugged.
	Via    []string
	Follow string
}

// checkOneTarget refuses a request that asks for two things at once.
func (r Request) checkOneTarget() error {
	switch {
	case r.PID != 0 && r.CoreFile != "":
		return errors.New("pid and coreFile are both given; keep one")
	case (r.PID != 0 || r.CoreFile != "") && (len(r.Args)+len(r.Env) > 0 || r.Stdin != nil || r.StdinFile != ""):
		return errors.New("args, env and stdin only apply to a launch; leave them out with pid or coreFile")
	}
	return nil
}

// Abs takes a relative path against the workspace.
func Abs(workspace, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(workspace, path)
}

// locate finds the file or folder that an argument names.
func locate(argument, workspace, path string, wantDir bool) (string, error) {
	full := Abs(workspace, path)
	info, err := os.Stat(full)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !filepath.IsAbs(path):
		return "", fmt.Errorf("%s %s does not exist (a relative path is taken against %s); give its absolute path, or make it first", argument, path, workspace)
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s %s does not exist; check the path, or build it first", argument, path)
	case err != nil:
		return "", fmt.Errorf("%s cannot be used: %w; check the path and its permissions", argument, err)
	case info.IsDir() && !wantDir:
		return "", fmt.Errorf("%s %s is a folder; name a file", argument, path)
	case !info.IsDir() && wantDir:
		return "", fmt.Errorf("%s %s is a file; name a folder", argument, path)
	}
	return full, nil
}

// Resolve checks a request, and makes its paths absolute.
func Resolve(request Request, workspace string) (plan adapter.Launch, err error) {
	if err := request.checkOneTarget(); err != nil {
		return plan, err
	}
	switch {
	case request.PID != 0:
		plan, err = resolveProcess(request, workspace)
	case request.Remote != "":
		plan, err = resolveRemote(request, workspace)
	default:
		plan, err = resolveProgram(request, workspace)
	}
	if err != nil {
		return plan, err
	}
	plan.SourceMap, err = resolveSourceMap(request.SourceMap, workspace)
	return plan, err
}

func resolveProgram(request Request, workspace string) (plan adapter.Launch, err error) {
	if request.File == "" {
		return plan, errors.New("fileFullPath is missing; give the path of the program to debug")
	}
	plan = adapter.Launch{Args: request.Args, BreakOnThrow: request.BreakOnThrow, Env: map[string]string{}}
	if plan.Program, plan.Dir, err = locateProgram(request, workspace); err != nil {
		return plan, err
	}
	if request.StdinFile != "" {
		if request.Stdin != nil {
			return plan, errors.New("stdin and stdinFile are both given; keep one")
		}
		if plan.Stdin, err = locate("stdinFile", workspace, request.StdinFile, false); err != nil {
			return plan, err
		}
	}
	if strings.ContainsRune(strings.Join(request.Args, "")+strings.Join(request.Env, ""), 0) {
		return plan, errors.New("an argument or variable holds a NUL character, which no program can receive; remove it")
	}
	for _, entry := range request.Env {
		name, value, found := strings.Cut(entry, "=")
		if !found || name == "" {
			return plan, fmt.Errorf(`the env entry %.60q has no name and value; write it as "KEY=value"`, entry)
		}
		plan.Env[name] = value
	}
	addSanitizerOptions(plan)
	if request.CoreFile != "" {
		if plan.Core, err = locate("coreFile", workspace, request.CoreFile, false); err != nil {
			return plan, err
		}
	}
	return plan, nil
}

func locateExecutable(request Request, workspace string) (program, dir string, err error) {
	// As in a shell there, and in CodeLLDB's launch.json entries.
	if path := Abs(workspace, request.File); runtime.GOOS == "windows" && !exists(path) && exists(path+".exe") {
		request.File += ".exe"
	}
	if program, err = locate("fileFullPath", workspace, request.File, isGoPackage(Abs(workspace, request.File))); err != nil {
		return "", "", err
	}
	if _, err := exec.LookPath(program); err != nil && adapter.IsNative(program) {
		return "", "", fmt.Errorf("%s is not an executable, nor a source file that can be built; build the program with -g and give the result, or add its execute permission", program)
	}
	dir, err = workingDirectory(request, workspace, program)
	return program, dir, err
}

func isGoPackage(path string) bool {
	entries, _ := os.ReadDir(path) // anything but a folder has none
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return filepath.Ext(entry.Name()) == ".go" })
}

// workingDirectory defaults to the workspace, unless the program lies outside it.
func workingDirectory(request Request, workspace, program string) (string, error) {
	if request.WorkingDirectory != "" {
		return locate("workingDirectory", workspace, request.WorkingDirectory, true)
	}
	if inside, err := filepath.Rel(workspace, program); err == nil && filepath.IsLocal(inside) && filepath.Dir(workspace) != workspace {
		return workspace, nil
	}
	return filepath.Dir(program), nil
}

func resolveSourceMap(entries []string, workspace string) (pairs [][2]string, err error) {
	for _, entry := range entries {
		built, local, found := strings.Cut(entry, "=")
		if !found || built == "" {
			return nil, fmt.Errorf(`the sourceMap entry %.200q does not name two folders; write it as "built=local"`, entry)
		}
		if local, err = locate("the sourceMap folder", workspace, local, true); err != nil {
			return nil, err
		}
		pairs = append(pairs, [2]string{built, local})
	}
	return pairs, nil
}
