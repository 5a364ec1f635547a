package inspect

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// frameDetails remembers what the script has added to frames, so that only new code costs a request.
type frameDetails struct {
	sync.Mutex
	known map[frameKey]indebugger.StackFrame
}

// frameKey is a place in the code. A caller's line is that of the address before its own.
type frameKey struct {
	pc, name string
	line     int
	isCaller bool
}

// maxFrameDetails bounds the memory of a long session.
const maxFrameDetails = 10_000

// lacksDetails reports whether the adapter may know less than LLDB. CodeLLDB hides the line of
// a source that is gone, a relative path may be anyone's, and Rust's symbols have no generic arguments.
func lacksDetails(frame Frame) bool {
	return !filepath.IsAbs(frame.Path) || lacksName(frame)
}

// lacksName is also true of the constructors that LLDB names only by their class.
func lacksName(frame Frame) bool {
	return filepath.Ext(frame.Path) == ".rs" || strings.HasSuffix(frame.Function, "::")
}

func (l lldb) complete(ctx context.Context, s *Stop, stack Stack, raw []dap.StackFrame) {
	keyOf := func(i int) frameKey {
		return frameKey{raw[i].InstructionPointerReference, raw[i].Name, raw[i].Line, stack.Frames[i].Frame > 0}
	}
	request := indebugger.FramesRequest{Thread: stack.ThreadID}
	var asked []int
	l.details.Lock()
	if l.details.known == nil || len(l.details.known) > maxFrameDetails {
		l.details.known = map[frameKey]indebugger.StackFrame{}
	}
	for i, frame := range stack.Frames {
		if details, known := l.details.known[keyOf(i)]; known {
			s.amend(&stack.Frames[i], details)
		} else if lacksDetails(frame) {
			request.Frames, asked = append(request.Frames, frame.Frame), append(asked, i)
		}
	}
	l.details.Unlock()
	if len(asked) == 0 {
		return
	}
	answer, _ := indebugger.Frames.Run(ctx, l.Script(s.Number), request) // the stack stands without these details
	l.details.Lock()
	defer l.details.Unlock()
	for n, details := range Of(Window{Count: len(asked)}, answer.Frames) {
		l.details.known[keyOf(asked[n])] = details
		s.amend(&stack.Frames[asked[n]], details)
	}
}

func (s *Stop) amend(frame *Frame, details indebugger.StackFrame) {
	if details.Source == nil {
		return
	}
	described := s.scriptFrame(frame.Position, details)
	if !filepath.IsAbs(frame.Path) {
		frame.Path, frame.Line, frame.Library = described.Path, described.Line, described.Library
	}
	if lacksName(*frame) {
		frame.Function = described.Function
	}
}

func (plainDAP) complete(context.Context, *Stop, Stack, []dap.StackFrame) {}
