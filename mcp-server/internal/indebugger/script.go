package indebugger

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home"
)

//go:embed lldb/*.py lldb/*/*.py lldb/*/*/*.py
var scriptFiles embed.FS

// GDBScript is the one file that runs inside gdb.
//
//go:embed gdb/bridge.py
var GDBScript []byte

// Script is our Python package, installed where LLDB can import it.
type Script struct {
	dir string
	// name is both the package's and its command's. It holds a hash of the
	// contents, so that sidecars of two versions can share one session.
	name string
}

// LLDBScript installs the package on first use. It lives under the home folder, where that can be written,
// because a breakpoint in the editor may call it after the sidecar has gone.
var LLDBScript = sync.OnceValues(func() (*Script, error) {
	script, homeErr := installIn(home.DataDir)
	if homeErr == nil {
		return script, nil
	}
	script, tempErr := installIn(home.TempDataDir)
	if tempErr != nil {
		return nil, fmt.Errorf("cannot install the LLDB script in ~/.debugger-mcp (%w) or in the temporary folder (%w); "+
			"set HOME to a folder that you can write to", homeErr, tempErr)
	}
	slog.Info("the LLDB script is in the temporary folder", "dir", script.dir, "cause", homeErr)
	return script, nil
})

func installIn(dataDir func() (string, error)) (*Script, error) {
	dir, err := dataDir()
	if err != nil {
		return nil, err
	}
	return installScript(filepath.Join(dir, "lldb"))
}

func installScript(dir string) (*Script, error) {
	files, _ := fs.Sub(scriptFiles, "lldb")
	hash := sha256.New()
	_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
		data, _ := fs.ReadFile(files, name) // embedded files always read, and a folder adds only its name
		fmt.Fprintf(hash, "%s %d %s", name, len(data), data)
		return nil
	})
	script := &Script{dir: dir, name: fmt.Sprintf("debugger_mcp_%.4x", hash.Sum(nil))}
	final := filepath.Join(dir, script.name)
	if isFile(filepath.Join(final, "__init__.py")) {
		return script, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// Written aside and renamed, as another sidecar may be doing the same.
	draft, err := os.MkdirTemp(dir, "draft")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(draft)
	if err := os.CopyFS(draft, files); err != nil {
		return nil, err
	}
	if err := os.Rename(draft, final); err != nil && !isFile(filepath.Join(final, "__init__.py")) {
		return nil, err
	}
	return script, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// inert spells, as escapes that both JSON and Python read, what LLDB, CodeLLDB or VS Code would act on.
var inert = strings.NewReplacer("`", `\u0060`, "$", `\u0024`)

// PythonString spells a text as a Python literal that nothing on its way expands.
func PythonString(text string) string {
	return inert.Replace(strconv.Quote(strings.ToValidUTF8(text, "\uFFFD")))
}

// pythonPath spells a path as a Python expression that names the same file in any locale, as paths.py does.
func pythonPath(path string) string {
	if !strings.ContainsFunc(path, func(r rune) bool { return r > unicode.MaxASCII }) {
		return PythonString(path)
	}
	return fmt.Sprintf(`__import__("os").fsdecode(%s.encode())`, PythonString(path))
}

// BytecodeFolder is where the script caches its own, and that of a Python which has it as its prefix.
func (s *Script) BytecodeFolder() string { return filepath.Join(s.dir, s.name, "bytecode") }

// Load returns the command that adds the script's own command to LLDB.
func (s *Script) Load() string {
	return fmt.Sprintf("script import site; site.addsitedir(%s); import %s; %[2]s.register(lldb.debugger)", pythonPath(s.dir), s.name)
}

// Command returns the command that makes a call.
func (s *Script) Command(call Call) string {
	return s.name + " " + inert.Replace(call.encode())
}

// Condition spells a rule as a CodeLLDB condition. That imports the script by
// itself, since the person may start a session with it that no sidecar prepares.
func (s *Script) Condition(rule Rule) string {
	var arguments []string
	for _, field := range [][2]string{{"when", rule.Condition}, {"count", rule.HitCondition}, {"log", rule.LogMessage}, {"at", rule.At}} {
		if field[1] != "" {
			arguments = append(arguments, field[0]+"="+PythonString(field[1]))
		}
	}
	return fmt.Sprintf(`/py (lambda agent: agent.hit(%s))(__import__("sys").modules.get("%s") or [__import__("site").addsitedir(%s), __import__("%[2]s")][1])`,
		strings.Join(arguments, ", "), s.name, pythonPath(s.dir))
}
