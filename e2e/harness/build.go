package harness

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
)

// Sidecar builds debugger-mcp on first use and returns its path. It has the
// race detector when this process does.
func Sidecar() (string, error) { return sidecar() }

const sidecarPackage = "./mcp-server/cmd/debugger-mcp"

// SidecarWithoutTerminals is a build that connects a program's streams as on Windows.
var SidecarWithoutTerminals = sync.OnceValues(func() (string, error) {
	const variable = "github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter.streamsAsOn"
	return goBuild(builtPath("no-terminals", "debugger-mcp"), "-ldflags=-w -X "+variable+"=windows", sidecarPackage)
})

var sidecar = sync.OnceValues(func() (string, error) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return goBuild(builtPath("race", "debugger-mcp"), "-race", sidecarPackage)
	}
	return goBuild(builtPath("debugger-mcp"), sidecarPackage)
})

var terminalLauncher = sync.OnceValues(func() (string, error) {
	return goBuild(builtPath(launcherName), "./e2e/harness/"+launcherName)
})

// packedExtension holds the VSIX in memory, since another process may pack it again.
var packedExtension = sync.OnceValues(func() ([]byte, error) {
	held, err := lock("extension", true)
	if err != nil {
		return nil, err
	}
	defer held.Close()
	if err := npmRun("package"); err != nil {
		return nil, err
	}
	return os.ReadFile(RepoPath("vscode-extension", "mcp-debugger-bridge.vsix"))
})

var compileExtension = sync.OnceValue(func() error {
	held, err := lock("extension", true)
	if err != nil {
		return err
	}
	defer held.Close()
	return npmRun("compile")
})

// builtPath is a place for this checkout's programs. Several checkouts may
// share a tools folder, and one must not run another's sidecar.
func builtPath(parts ...string) string {
	checkout := sha256.Sum256([]byte(RepoPath()))
	return toolsPath("bin", hex.EncodeToString(checkout[:4]), filepath.Join(parts...))
}

func goBuild(output string, args ...string) (string, error) {
	output = executable(output)
	held, err := lock("go-build", true)
	if err != nil {
		return "", err
	}
	defer held.Close()
	_, err = run(RepoPath(), nil, "go", append([]string{"build", "-o", output}, args...)...)
	return output, err
}

func npmRun(script string) error {
	if _, err := nodeModules(); err != nil {
		return err
	}
	_, err := run(RepoPath("vscode-extension"), nil, "npm", "run", script)
	return err
}

// nodeModules returns the folder of the extension's npm packages, and installs them if it is missing.
func nodeModules() (string, error) {
	dir := RepoPath("vscode-extension", "node_modules")
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	_, err := run(filepath.Dir(dir), nil, "npm", "ci")
	return dir, err
}
