package inspect

import (
	"bufio"
	"bytes"
	"os"
	"path/filepath"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// SourceLine is one line of a source file.
type SourceLine struct {
	Number int
	Text   string
}

// maxSourceLine is far past any line that a person wrote.
const maxSourceLine = 1 << 20

// SourceLines reads the lines first to last, or fewer if the file is short or unreadable.
func SourceLines(path string, first, last int) []SourceLine {
	if !isFile(path) {
		return nil // opening a pipe would block
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	var lines []SourceLine
	scanner := bufio.NewScanner(file)
	scanner.Buffer(nil, maxSourceLine)
	for number := 1; number <= last && scanner.Scan(); number++ {
		if number >= first {
			lines = append(lines, SourceLine{number, Readable(bytes.TrimPrefix(scanner.Bytes(), []byte("\uFEFF")))})
		}
	}
	return lines
}

// NewerThan is nil unless a source was changed after a binary was built.
func NewerThan(source, binary string) *indebugger.Staleness {
	sourceInfo, sourceErr := os.Stat(source)
	binaryInfo, binaryErr := os.Stat(binary)
	if sourceErr != nil || binaryErr != nil || !sourceInfo.ModTime().After(binaryInfo.ModTime()) {
		return nil
	}
	return &indebugger.Staleness{Binary: binary}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func sourceAround(frame Frame) []SourceLine {
	if frame.Line == 0 {
		return nil
	}
	return SourceLines(frame.Path, frame.Line-1, frame.Line+1)
}

// ShortPath makes a path inside the workspace relative to it.
func ShortPath(workspace, path string) string {
	if isRoot := filepath.Dir(workspace) == workspace; isRoot {
		return path
	}
	for _, resolve := range []func(string) string{filepath.Clean, RealPath} { // the second reads the disk
		if inside, err := filepath.Rel(resolve(workspace), path); err == nil && filepath.IsLocal(inside) {
			return inside
		}
	}
	return path
}

// RealPath resolves the symlinks in a path, if it exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil && path != "" {
		return resolved
	}
	return path
}
