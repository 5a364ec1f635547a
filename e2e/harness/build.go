package harness

import (
	"os"
	"runtime/debug"
	"slices"
	"sync"
)

// Sidecar builds debugger-mcp on first use and returns its path. It has the
// race detector when this process does.
func Sidecar() (string, error) { return sidecar() }

var sidecar = sync.OnceValues(func() (string, error) {
	const pkg = "./mcp-server/cmd/debugger-mcp"
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return goBuild(toolsPath("bin", "race", "debugger-mcp"), "-race", pkg)
	}
	return goBuild(toolsPath("bin", "debugger-mcp"), pkg)
})

var terminalLauncher = sync.OnceValues(func() (string, error) {
	return goBuild(toolsPath("bin", launcherName), "./e2e/harness/"+launcherName)
})

// packedExtension holds the VSIX in memory, since another process may pack it again.
var packedExtension = sync.OnceValues(func() ([]byte, error) {
	held, err := lock("extension", 0)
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
	held, err := lock("extension", 0)
	if err != nil {
		return err
	}
	defer held.Close()
	return npmRun("compile")
})

func goBuild(output string, args ...string) (string, error) {
	held, err := lock("go-build", 0)
	if err != nil {
		return "", err
	}
	defer held.Close()
	_, err = run(RepoPath(), nil, "go", append([]string{"build", "-o", output}, args...)...)
	return output, err
}

func npmRun(script string) error {
	dir := RepoPath("vscode-extension")
	if _, err := os.Stat(RepoPath("vscode-extension", "node_modules")); err != nil {
		if _, err := run(dir, nil, "npm", "ci"); err != nil {
			return err
		}
	}
	_, err := run(dir, nil, "npm", "run", script)
	return err
}
