package debugger

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// Stop reads the program at one stop. Every read fails once the program has
// moved on, so a reply built from one Stop never mixes two.
type Stop struct {
	Session *Session
	Number  int
	StopEvent

	focus *Position
}

// Selector is an agent's choice of thread and frame; nil means the default.
type Selector struct {
	ThreadID *int
	Frame    *int
}

// Frame is one frame of a stack.
type Frame struct {
	Position
	Function string
	// Path is empty for a frame without a source file.
	Path string
	Line int
	PC   string
	// Library marks code that is not the user's own.
	Library bool
	// Variables lists the frame's variables.
	Variables *Handle

	id int
}

// Stack is part of one thread's stack.
type Stack struct {
	ThreadID int
	Frames   []Frame
	More     bool
}

const (
	// usualDepth finds the user's frame in one request at nearly every stop.
	usualDepth = 20
	// searchDepth is how far below library code the user's frame is looked for.
	searchDepth = 200
)

// arguments are written as maps, because go-dap's structs omit zeros that adapters need.
type arguments = map[string]any

// Request sends a DAP request that belongs to this stop.
func (s *Stop) Request(ctx context.Context, command string, args arguments, body any) error {
	return s.Session.backend.Request(ctx, s.Number, command, args, body)
}

// Thread returns the thread that is meant: the given one, the person's, or the one that stopped.
func (s *Stop) Thread(given *int) int {
	switch {
	case given != nil:
		return *given
	case s.focus != nil:
		return s.focus.ThreadID
	default:
		return s.ThreadID
	}
}

// Stack reads part of a thread's stack, innermost frame first.
func (s *Stop) Stack(ctx context.Context, threadID int, window Window) (Stack, error) {
	var body dap.StackTraceResponseBody
	// Adapters' totalFrames is missing or a guess, so one more frame tells whether there are more.
	err := s.Request(ctx, "stackTrace", arguments{"threadId": threadID, "startFrame": window.Start, "levels": window.Count + 1}, &body)
	if message, refused := refusal(err); refused || (err == nil && len(body.StackFrames) == 0 && window.Start == 0) {
		next := "check debugger_getState"
		if threadID != s.Thread(nil) {
			next = fmt.Sprintf("leave threadId out to use thread %d", s.Thread(nil))
		}
		return Stack{}, fmt.Errorf("cannot read the stack of thread %d (%s); %s", threadID, cmp.Or(adapter.TrimError(message), "it has no frames"), next)
	}
	if err != nil {
		return Stack{}, err
	}
	stack := Stack{ThreadID: threadID, More: len(body.StackFrames) > window.Count}
	for i, raw := range Of(Window{Count: window.Count}, body.StackFrames) {
		stack.Frames = append(stack.Frames, s.newFrame(Position{threadID, window.Start + i}, raw))
	}
	return stack, nil
}

func (s *Stop) newFrame(position Position, raw dap.StackFrame) Frame {
	frame := Frame{Position: position, Function: shortFunctionName(raw.Name), PC: raw.InstructionPointerReference, id: raw.Id}
	if raw.Source != nil && raw.Source.Path != "" && raw.Source.SourceReference == 0 {
		frame.Path, frame.Line = raw.Source.Path, raw.Line
	}
	if frame.Path != "" && !filepath.IsAbs(frame.Path) {
		local := filepath.Join(s.Session.Dir, frame.Path)
		if _, err := os.Stat(local); err == nil {
			frame.Path = local
		}
	}
	frame.Library = isLibrarySource(frame.Path) || (s.profile().Library != nil && s.profile().Library(frame.Path))
	frame.Variables = &Handle{stop: s, list: func(ctx context.Context, stop *Stop, window Window) (Page, error) {
		return stop.listFrame(ctx, frame, window)
	}}
	return frame
}

// Frame returns the frame that is meant: the given one, the person's, or the
// first of the user's own code.
func (s *Stop) Frame(ctx context.Context, selector Selector) (Frame, error) {
	threadID, index := s.Thread(selector.ThreadID), selector.Frame
	if index == nil && s.focus != nil && s.focus.ThreadID == threadID {
		index = &s.focus.Frame
	}
	if index == nil {
		stack, shown, err := s.UserStack(ctx, threadID)
		if err != nil {
			return Frame{}, err
		}
		return stack.Frames[shown], nil
	}
	stack, err := s.Stack(ctx, threadID, Window{Start: *index, Count: 1})
	if err != nil {
		return Frame{}, err
	}
	if len(stack.Frames) == 0 {
		return Frame{}, fmt.Errorf("thread %d has no frame #%d; debugger_listStackFrames shows its frames", threadID, *index)
	}
	return stack.Frames[0], nil
}

// UserStack reads the top of a stack, and finds the first frame of the user's
// own code in it. Without one, that is frame 0.
func (s *Stop) UserStack(ctx context.Context, threadID int) (stack Stack, first int, err error) {
	for _, depth := range []int{usualDepth, searchDepth} {
		if stack, err = s.Stack(ctx, threadID, Window{Count: depth}); err != nil {
			return Stack{}, 0, err
		}
		for i, frame := range stack.Frames {
			if !frame.Library {
				return stack, i, nil
			}
		}
		if !stack.More {
			break
		}
	}
	return stack, 0, nil
}

func (s *Stop) profile() *adapter.Profile { return s.Session.Profile }
