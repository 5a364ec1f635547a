package launch

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home"
)

// The values of Request.Follow.
const (
	followParent = "parent"
	followChild  = "child"
)

// FollowsChild reports whether the child's side of each fork is debugged.
func (r Request) FollowsChild() bool { return r.Follow == followChild }

// Supervised reports whether we run the program ourselves, and then hand it to the debugger.
// A followed child's parent needs that too, as it must outlast the debugger.
func (r Request) Supervised() bool { return len(r.Via) > 0 || (r.FollowsChild() && r.PID == 0) }

// checkChildren refuses what cannot go with Via and Follow.
func (r Request) checkChildren() error {
	switch via := len(r.Via) > 0; {
	case r.Follow != "" && r.Follow != followParent && !r.FollowsChild():
		return fmt.Errorf("follow is %.40q; use parent or child", r.Follow)
	case r.Supervised() && r.CoreFile != "":
		return errors.New("a core file does not run; leave via and follow out")
	case via && r.PID != 0:
		return errors.New("pid and via are both given; keep one")
	case via && r.Configuration != "":
		return errors.New("configurationName says what to run; leave it out, and give the executable that via runs in fileFullPath")
	case via && (len(r.Args) > 0 || r.Test != ""):
		return errors.New("with via, the command gives the program its arguments; leave args and testName out, and add them to via")
	case via && compilers[filepath.Ext(r.File)] != nil:
		return errors.New("with via, fileFullPath is the executable that the command runs, such as target/debug/app, and not its source; it need not exist yet")
	case strings.ContainsRune(strings.Join(r.Via, ""), 0):
		return errors.New("a word of via holds a NUL character, which no program can receive; remove it")
	}
	return nil
}

// locateProgram finds the file to debug, and the folder that it, or the command in Via, starts in.
func locateProgram(request Request, workspace string) (program, dir string, err error) {
	if len(request.Via) == 0 {
		return locateExecutable(request, workspace)
	}
	program = Abs(workspace, request.File)
	if exists(program) { // or else the command may build it
		if _, err := locate("fileFullPath", workspace, request.File, false); err != nil {
			return "", "", err
		}
	}
	if isScript(program) {
		return "", "", fmt.Errorf("%s is a script; put it in via, and the executable that it runs in fileFullPath", program)
	}
	dir, err = locate("workingDirectory", workspace, cmp.Or(request.WorkingDirectory, "."), true)
	return program, dir, err
}

// Environment is all that a plan's program gets, as NAME=value.
func Environment(plan adapter.Launch) (entries []string) {
	if !plan.OnlyEnv {
		entries = slices.DeleteFunc(home.Environ(), func(entry string) bool {
			name, _, _ := strings.Cut(entry, "=")
			_, replaced := plan.Env[name]
			return replaced
		})
	}
	for _, name := range slices.Sorted(maps.Keys(plan.Env)) {
		entries = append(entries, name+"="+plan.Env[name])
	}
	return entries
}

func isScript(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // and opening a pipe would block
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 2)
	_, _ = file.Read(start) // a shorter file is none
	return string(start) == "#!"
}
