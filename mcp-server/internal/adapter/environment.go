package adapter

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// LLDB and gdb embed a Python, which obeys the variables that the user set for another. So a debugger starts without
// those, and its program is given them back.

// programOnly matches the variables that would change the debugger. CodeLLDB itself obeys the last two.
var programOnly = regexp.MustCompile(`^(_?PYTHON.*|__PYVENV_LAUNCHER__|LD_(PRELOAD|AUDIT)|DYLD_INSERT_LIBRARIES|CODELLDB_STARTUP|RUST_LOG)$`)

// altered lists the variables that a debugger gets with another value. Python sets LC_CTYPE as it starts.
var altered = []string{"PATH", libraryPath, "LC_CTYPE"}

const (
	libraryPath = "LD_LIBRARY_PATH"
	// DEBUGGERMCP_PYTHONPATH is the debugger's PYTHONPATH, and so on.
	debuggerOnlyPrefix = "DEBUGGERMCP_"
)

// variableName returns a name, or that of NAME=value, in the case in which names compare.
func variableName(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

// embedsPython is false for debugpy, which shares its interpreter with the program.
func (p *Profile) embedsPython() bool { return p.Scripted || p == GDB }

// Environment returns what an adapter starts with, given what it would inherit.
func (i Installed) Environment(inherited []string) []string {
	switch {
	case i.Scripted:
		return i.debuggerEnvironment(inherited) // it exits at the end of its input
	case i.embedsPython():
		return i.debuggerEnvironment(inherited, "--version")
	}
	return inherited
}

// debuggerEnvironment takes the arguments with which the debugger loads its libraries and exits.
func (i Installed) debuggerEnvironment(inherited []string, trial ...string) []string {
	env := slices.DeleteFunc(slices.Clone(inherited), func(entry string) bool { return programOnly.MatchString(variableName(entry)) })
	env = append(env, i.pythonSettings()...)
	if runtime.GOOS != "windows" && os.Getenv("PATH") != "" { // on Windows, Python does not search it
		env = append(env, "PATH="+searchPath(i.Path))
	}
	if os.Getenv(libraryPath) != "" {
		without := slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return variableName(entry) == libraryPath })
		if runsWith(i.Path, without, trial) { // one that was built by hand may need it
			return without
		}
	}
	return env
}

// pythonSettings lists, as NAME=value, what the user has set for the debugger's Python alone, or else what we set.
func (p *Profile) pythonSettings() (entries []string) {
	for _, entry := range os.Environ() {
		if strings.HasPrefix(variableName(entry), debuggerOnlyPrefix+"PYTHON") && !strings.HasSuffix(entry, "=") {
			entries = append(entries, entry[len(debuggerOnlyPrefix):])
		}
	}
	if entries == nil && p.LacksBytecode {
		if script, err := indebugger.LLDBScript(); err == nil { // the launch reports a failure
			return []string{"PYTHONPYCACHEPREFIX=" + script.BytecodeFolder()}
		}
	}
	return entries
}

// searchPath is a debugger's PATH. An embedded Python takes its library and packages from the first python3 on that.
func searchPath(debugger string) string {
	folders := slices.DeleteFunc(pathFolders(), func(folder string) bool {
		return isFile(filepath.Join(folder, "..", "pyvenv.cfg")) || isFile(filepath.Join(folder, "..", "conda-meta", "history"))
	})
	if own := filepath.Dir(debugger); isFile(filepath.Join(own, "python3")) {
		folders = slices.Insert(folders, 0, own)
	}
	return strings.Join(folders, string(os.PathListSeparator))
}

// runs holds the answers of runsWith, by path. Our environment does not change.
var runs sync.Map

// runsWith reports whether a debugger finds its libraries in an environment.
func runsWith(path string, env, arguments []string) bool {
	if known, asked := runs.Load(path); asked {
		return known.(bool)
	}
	_, err := outputOf(path, env, arguments...)
	runs.Store(path, err == nil)
	return err == nil
}

// WithWithheld adds to a program's variables those of ours that it cannot inherit from a headless debugger.
func (p *Profile) WithWithheld(added map[string]string) map[string]string {
	if !p.embedsPython() {
		return added
	}
	given := map[string]bool{}
	for name := range added {
		given[variableName(name)] = true
	}
	env := map[string]string{}
	for _, entry := range os.Environ() {
		if key := variableName(entry); !given[key] && (programOnly.MatchString(key) || slices.Contains(altered, key)) {
			name, value, _ := strings.Cut(entry, "=")
			env[name] = value
		}
	}
	maps.Copy(env, added)
	return env
}

// RestoreEnvironment makes a headless launch give its program our environment, and not the debugger's.
func (p *Profile) RestoreEnvironment(launch Launch) Launch {
	if launch.OnlyEnv {
		return launch
	}
	launch.Env = p.WithWithheld(launch.Env)
	if p.Scripted { // LLDB's launch can only add variables
		script := []string{`script import os; os.unsetenv("LC_CTYPE")`}
		for _, entry := range p.pythonSettings() {
			script = append(script, "os.unsetenv("+indebugger.PythonString(variableName(entry))+")")
		}
		commands := map[string][]string{}
		maps.Copy(commands, launch.Commands)
		commands["initCommands"] = slices.Concat([]string{strings.Join(script, "; ")}, commands["initCommands"])
		launch.Commands = commands
	}
	return launch
}
