package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// Writer writes replies for an agent that works in one folder.
type Writer struct {
	// Workspace is the folder that paths are shown relative to, and that tools resolve them against.
	Workspace string
}

// Path shortens a path inside the workspace.
func (w Writer) Path(path string) string {
	isRoot := filepath.Dir(w.Workspace) == w.Workspace
	if inside, err := filepath.Rel(w.Workspace, path); err == nil && filepath.IsLocal(inside) && !isRoot {
		path = inside
	}
	return oneLine(path)
}

func (w Writer) place(frame debugger.Frame) string {
	path := w.Path(frame.Path)
	if frame.Library {
		path = filepath.Base(path)
	}
	return fmt.Sprintf("%s:%d", path, frame.Line)
}

func (w Writer) frame(frame debugger.Frame) string {
	text := fmt.Sprintf("#%d %s", frame.Frame, oneLine(frame.Function))
	switch {
	case frame.Path != "":
		return text + " at " + w.place(frame)
	case frame.PC != "":
		return text + " at " + strings.ToLower(frame.PC)
	default:
		return text
	}
}

// Stack lists frames, each with the reference to its variables.
func (w Writer) Stack(stack debugger.Stack, start int) string {
	if len(stack.Frames) == 0 {
		return fmt.Sprintf("Thread %d has no frames from #%d on.", stack.ThreadID, start)
	}
	var page list
	page.note("Thread %d", stack.ThreadID)
	for _, frame := range stack.Frames {
		if !page.add(fmt.Sprintf("%s [ref %d]", w.frame(frame), frame.Variables.Ref())) {
			break
		}
	}
	if stack.More || page.count < len(stack.Frames) {
		page.note("More: debugger_listStackFrames(threadId=%d, start=%d)", stack.ThreadID, start+page.count)
	}
	return page.String()
}
