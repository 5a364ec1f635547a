package adapter

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// A language is a family of programs that the same adapters debug.
type language string

const (
	native language = "native"
	golang language = "Go"
	python language = "Python"
)

func languageOf(program string) language {
	if filepath.Ext(program) == ".py" {
		return python
	}
	if isGoSource(program) {
		return golang
	}
	if !isFile(program) {
		return native // and opening a pipe would block
	}
	if _, err := buildinfo.ReadFile(program); err == nil {
		return golang
	}
	return native
}

func isGoSource(program string) bool {
	info, err := os.Stat(program)
	return filepath.Ext(program) == ".go" || (err == nil && info.IsDir())
}

// IsBuilt reports whether a program is an executable, and not source that its adapter builds or runs.
func IsBuilt(program string) bool { return filepath.Ext(program) != ".py" && !isGoSource(program) }

// IsNative reports whether a program is one for LLDB or gdb, and so one that the editor can start.
func IsNative(program string) bool { return languageOf(program) == native }

// FindFor returns the adapter for a program. A name, if given, overrides the choice.
// override is the value of DEBUGGERMCP_ADAPTER, which counts only if it is a wanted adapter.
func FindFor(program, name, override string) (Installed, error) {
	written := languageOf(program)
	wanted := slices.DeleteFunc(slices.Clone(kinds), func(k kind) bool {
		return k.profile.Name != name && (name != "" || k.language != written)
	})
	if len(wanted) == 0 {
		return Installed{}, errNoSuchAdapter(name)
	}
	if !IsBuilt(program) && wanted[0].language != written {
		return Installed{}, fmt.Errorf("%s cannot run %s source; leave adapter out", name, written)
	}
	return findAmong(wanted, program, override)
}

// nearest returns the first of the files that is in dir or the closest folder above it, or "".
func nearest(dir string, names ...string) string {
	for !OpenToAll(dir) {
		for _, name := range names {
			if path := filepath.Join(dir, name); isFile(path) {
				return path
			}
		}
		if filepath.Dir(dir) == dir {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return ""
}

// OpenToAll reports whether a folder is one like /tmp, where any user may have left a project file that would run code.
func OpenToAll(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.Mode()&os.ModeSticky != 0 && info.Mode().Perm()&0o002 != 0
}
