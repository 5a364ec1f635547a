package adapter

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

//go:embed lldbscript/*.py
var scriptFiles embed.FS

// Script is our Python package, installed where LLDB can import it.
type Script struct {
	dir string
	// name is both the package's and its command's. It holds a hash of the
	// contents, so that sidecars of two versions can share one session.
	name string
}

// LLDBScript installs the package on first use. It lives under the home folder
// because a breakpoint in the editor may call it after the sidecar has gone.
var LLDBScript = sync.OnceValues(func() (*Script, error) {
	home, err := os.UserHomeDir()
	if err == nil {
		var script *Script
		if script, err = installScript(filepath.Join(home, ".debugger-mcp", "lldb")); err == nil {
			return script, nil
		}
	}
	return nil, fmt.Errorf("cannot install the LLDB script in ~/.debugger-mcp: %w; set HOME to a folder that you can write to", err)
})

func installScript(dir string) (*Script, error) {
	files, _ := fs.Sub(scriptFiles, "lldbscript")
	names, _ := fs.Glob(files, "*")
	hash := sha256.New()
	for _, name := range names {
		data, _ := fs.ReadFile(files, name) // embedded files always read
		fmt.Fprintf(hash, "%s %d %s", name, len(data), data)
	}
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

func pythonString(text string) string {
	return inert.Replace(strconv.Quote(strings.ToValidUTF8(text, "\uFFFD")))
}

// Load returns the command that adds the script's own command to LLDB.
func (s *Script) Load() string {
	return fmt.Sprintf("script import site; site.addsitedir(%s); import %s; %[2]s.register(lldb.debugger)", pythonString(s.dir), s.name)
}

// Command returns the command that runs one of the script's operations.
func (s *Script) Command(operation string, request map[string]any) string {
	fields := map[string]any{"op": operation}
	maps.Copy(fields, request)
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(fields) // requests hold only strings, numbers and lists
	return s.name + " " + inert.Replace(strings.TrimSpace(text.String()))
}

// ScriptFailure is the script's own account of why an operation failed.
type ScriptFailure string

func (f ScriptFailure) Error() string { return string(f) }

// DecodeAnswer reads the output of Command into answer, if that is not nil.
func DecodeAnswer(output string, answer any) error {
	output = strings.TrimSpace(output)
	data := []byte(output[strings.LastIndexByte(output, '\n')+1:])
	var outcome struct{ Failure ScriptFailure }
	if err := json.Unmarshal(data, &outcome); err != nil {
		return ScriptFailure(fmt.Sprintf("the LLDB script gave no answer: %.300s", output))
	}
	if outcome.Failure != "" {
		return outcome.Failure
	}
	if answer == nil {
		return nil
	}
	return json.Unmarshal(data, answer)
}
