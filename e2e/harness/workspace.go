package harness

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
)

// A Workspace is an empty folder that one user has to itself.
//
// Its path recurs from run to run, unlike a temporary folder's. Debug
// information holds absolute paths, so only that lets [Compile] reuse a binary.
type Workspace struct {
	Dir  string
	held *os.File
}

// NewWorkspace empties and returns the first workspace that nobody holds.
func NewWorkspace() (*Workspace, error) {
	for slot := 1; ; slot++ {
		name := "workspace-" + strconv.Itoa(slot)
		held, err := lock(name, false)
		if errors.Is(err, errLocked) {
			continue
		}
		if err != nil {
			return nil, err
		}
		dir, err := emptyDir(toolsPath("workspaces", name))
		if err != nil {
			return nil, errors.Join(err, held.Close())
		}
		return &Workspace{Dir: dir, held: held}, nil
	}
}

// Close frees the workspace. Its files stay until the next use, to be examined.
func (w *Workspace) Close() error { return w.held.Close() }

func emptyDir(dir string) (string, error) {
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}
