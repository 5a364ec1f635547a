// Package home finds the user's folders, also under a client that passes on no HOME.
package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
)

// Dir returns the home folder. With no HOME that is the account's, as it is for the extension.
func Dir() (string, error) {
	if dir, err := os.UserHomeDir(); err == nil {
		return filepath.Abs(dir) // an adapter runs in another folder
	}
	account, err := user.Current()
	if err != nil || account.HomeDir == "" {
		return "", errors.New("HOME is not set, and this account has no home folder; set HOME")
	}
	return account.HomeDir, nil
}

// Environ is os.Environ, with a HOME if it has none. It is for build tools, which keep their caches there.
func Environ() []string {
	if _, err := os.UserHomeDir(); err != nil {
		if dir, err := Dir(); err == nil {
			return append(os.Environ(), "HOME="+dir)
		}
	}
	return os.Environ()
}

// ConfigDir is os.UserConfigDir, which it also finds with no HOME.
func ConfigDir() (string, error) {
	config, err := os.UserConfigDir()
	if _, homeErr := os.UserHomeDir(); err == nil || homeErr == nil {
		return config, err
	}
	dir, err := Dir()
	if err != nil {
		return "", err
	}
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(dir, "AppData", "Roaming"), nil
	case "darwin":
		return filepath.Join(dir, "Library", "Application Support"), nil
	default:
		return filepath.Join(dir, ".config"), nil
	}
}

// DataDir returns ~/.debugger-mcp, which the sidecar shares with the extension. It may not exist yet.
func DataDir() (string, error) {
	dir, err := Dir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, ".debugger-mcp"), nil
}

// TempDataDir makes a folder to use where DataDir cannot be written. It is the same for all of one user's sidecars.
func TempDataDir() (string, error) {
	dir, err := filepath.Abs(filepath.Join(os.TempDir(), fmt.Sprint("debugger-mcp-user", os.Getuid())))
	if err != nil {
		return "", err
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	// Anyone could have made it first, and a debugger runs the code in it.
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || !OnlyUserWrites(info) {
		return "", fmt.Errorf("%s is not a folder that only you can write to", dir)
	}
	return dir, nil
}
