package harness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// extensionVariable names the folder of an installed CodeLLDB extension, to use in place of the shim's.
const extensionVariable = "CODELLDB_EXTENSION"

// provideCodeLLDB settles which extension has the debug type lldb: the shim, the real one, or none.
func (e *Editor) provideCodeLLDB(shimManifest string) error {
	folder := os.Getenv(extensionVariable)
	if e.options.NoCodeLLDB {
		return hideCodeLLDB(shimManifest)
	} else if folder == "" {
		return nil
	}
	// Without this file, the extension would download its adapter.
	if _, err := os.Stat(filepath.Join(folder, "platform.ok")); err != nil || !filepath.IsAbs(folder) {
		return fmt.Errorf("%s must be the absolute path of an installed CodeLLDB extension, with its platform.ok: correct it or unset it", extensionVariable)
	}
	if err := os.Symlink(folder, e.path("extensions", "codelldb")); err != nil {
		return err
	}
	return hideCodeLLDB(shimManifest)
}

// hideCodeLLDB takes the debug type and its settings out of the shim's manifest.
func hideCodeLLDB(manifestPath string) error {
	data, err := os.ReadFile(manifestPath)
	if err != nil {
		return err
	}
	var manifest map[string]any
	if err := json.Unmarshal(data, &manifest); err != nil {
		return err
	}
	contributes := manifest["contributes"].(map[string]any)
	contributes["debuggers"] = slices.DeleteFunc(contributes["debuggers"].([]any), func(debugger any) bool {
		return debugger.(map[string]any)["type"] == "lldb"
	})
	settings := contributes["configuration"].(map[string]any)["properties"].(map[string]any)
	maps.DeleteFunc(settings, func(name string, _ any) bool { return strings.HasPrefix(name, "lldb.") })
	return writeJSON(manifestPath, manifest)
}

// EditorPythonPath is the PYTHONPATH of the person who started the editor.
const EditorPythonPath = "/the/persons/modules"

// adapterEnv is for the setting lldb.adapterEnv, as CodeLLDB keeps the editor's PYTHONPATH from its adapter.
func adapterEnv() map[string]string {
	env := map[string]string{}
	for _, entry := range bytecodeEnv("") {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return env
}

// rustProfile is a ~/.profile with which CodeLLDB can run cargo, and find Rust's formatters.
// Extensions get a login shell's environment, and /etc/profile may reset PATH.
func rustProfile() []byte {
	cargo, err := Cargo.Path()
	if err != nil {
		return nil // a test that needs it says so
	}
	rustup := cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(os.Getenv("HOME"), ".rustup"))
	return fmt.Appendf(nil, "export PATH=\"$PATH\":%q RUSTUP_HOME=%q\n", filepath.Dir(cargo), rustup)
}
