package launch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debuginfo"
)

// maxSearched bounds the search of a workspace, which may be a whole home folder.
const maxSearched = 50_000

// Sources finds the source file that an agent means.
type Sources struct {
	Workspace string
	// Program and Dir are those of the session, if there is one.
	Program, Dir string
	SourceMap    [][2]string
	// Reported are the files that the session has shown, which the executable need not list.
	Reported []string
}

// Find returns the absolute path for a path, a relative path or a bare name. A
// name is looked up among the program's own sources before the whole workspace,
// which often has many a main.c.
func (s Sources) Find(name string) (string, error) {
	if filepath.IsAbs(name) {
		return debuginfo.LocalPath(filepath.Clean(name), s.SourceMap), nil
	}
	for _, base := range []string{s.Workspace, s.Dir} {
		if info, err := os.Stat(filepath.Join(base, name)); base != "" && err == nil && !info.IsDir() {
			return filepath.Join(base, name), nil
		}
	}
	suffix := string(filepath.Separator) + filepath.Clean(name)
	matches := s.inProgram(suffix)
	if len(matches) == 0 {
		var whole bool
		// A match in part of the folder need not be the only one.
		if matches, whole = inFolder(s.Workspace, suffix, maxSearched); !whole {
			return "", fmt.Errorf("%s is not known as a source of the program, and %s has too many files to search; give its absolute path", name, s.Workspace)
		}
	}
	slices.Sort(matches)
	switch matches = slices.Compact(matches); len(matches) {
	case 0:
		return "", fmt.Errorf("there is no source file %s in the program or under %s; give its absolute path", name, s.Workspace)
	case 1:
		return matches[0], nil
	default:
		return "", fmt.Errorf("%d source files are called %s; give more of the path: %s", len(matches), name, strings.Join(matches[:min(len(matches), 10)], ", "))
	}
}

func (s Sources) inProgram(suffix string) (matches []string) {
	var gone []string
	for _, recorded := range debuginfo.Sources(s.Program) {
		if path := Abs(s.Dir, debuginfo.LocalPath(recorded, s.SourceMap)); strings.HasSuffix(path, suffix) && exists(path) {
			matches = append(matches, path)
		} else if strings.HasSuffix(path, suffix) {
			gone = append(gone, path)
		}
	}
	for _, reported := range s.Reported {
		if path := Abs(s.Dir, reported); strings.HasSuffix(path, suffix) && !exists(path) {
			gone = append(gone, path)
		}
	}
	if len(matches) == 0 {
		return gone // a breakpoint needs only the lines that the program has
	}
	return matches
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// inFolder gives up after limit files, and then whole is false.
func inFolder(folder, suffix string, limit int) (matches []string, whole bool) {
	searched := 0
	_ = fs.WalkDir(os.DirFS(folder), ".", func(relative string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, relative)
		switch searched++; {
		case searched > limit:
			return fs.SkipAll
		case err != nil:
			return nil //nolint:nilerr // an unreadable folder holds no source of the user's
		case entry.IsDir() && relative != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && strings.HasSuffix(path, suffix):
			matches = append(matches, path)
		}
		return nil
	})
	return matches, searched <= limit
}
