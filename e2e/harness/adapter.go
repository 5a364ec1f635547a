package harness

import (
	"os"
	"path/filepath"
)

const launcherName = "codelldb-launch"

// adapterWithLauncher returns a CodeLLDB adapter that can use the integrated
// terminal. For that it needs codelldb-launch near its own executable. If the
// install lacks it, the install is mirrored in dir with a stand-in added.
func adapterWithLauncher(dir string) (string, error) {
	adapter, err := CodeLLDB.Path()
	if err != nil {
		return "", err
	}
	if adapter, err = filepath.EvalSymlinks(adapter); err != nil {
		return "", err
	}
	adapterDir := filepath.Dir(adapter)
	install := filepath.Dir(adapterDir)
	for _, place := range []string{adapterDir, filepath.Join(install, "bin")} {
		if _, err := os.Stat(filepath.Join(place, launcherName)); err == nil {
			return adapter, nil
		}
	}

	launcher, err := terminalLauncher()
	if err != nil {
		return "", err
	}
	mirrorDir := filepath.Join(dir, filepath.Base(adapterDir))
	if err := linkAllBut(adapterDir, dir); err != nil {
		return "", err
	}
	if err := linkAllBut(adapter, mirrorDir); err != nil {
		return "", err
	}
	if err := copyExecutable(launcher, filepath.Join(mirrorDir, launcherName)); err != nil {
		return "", err
	}
	// A copy, because the adapter would follow a link back to its install.
	mirror := filepath.Join(mirrorDir, filepath.Base(adapter))
	return mirror, copyExecutable(adapter, mirror)
}

// linkAllBut fills dir with links to the siblings of path.
func linkAllBut(path, dir string) error {
	entries, err := os.ReadDir(filepath.Dir(path))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Name() == filepath.Base(path) {
			continue
		}
		if err := os.Symlink(filepath.Join(filepath.Dir(path), entry.Name()), filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
