package harness

import (
	"os"
	"path/filepath"
)

// builtIns are the extensions of VS Code's own that the tests and the demo use.
// Every window would otherwise scan a hundred, and start a dozen.
var builtIns = []string{"cpp", "javascript", "json", "make", "ms-vscode.js-debug", "rust", "theme-defaults", "theme-seti"}

// linkBuiltIns fills dir with links to builtIns. It reports false if this
// code-server keeps them where neither conda-forge's nor its own release does.
func linkBuiltIns(codeServer, dir string) bool {
	launcher, err := filepath.EvalSymlinks(codeServer)
	if err != nil || os.Mkdir(dir, 0o700) != nil {
		return false
	}
	for _, install := range []string{"../share/code-server", ".."} {
		all := filepath.Join(filepath.Dir(launcher), install, "lib", "vscode", "extensions")
		if _, err := os.Stat(all); err != nil {
			continue
		}
		for _, name := range builtIns {
			if os.Symlink(filepath.Join(all, name), filepath.Join(dir, name)) != nil {
				return false
			}
		}
		return true
	}
	return false
}
