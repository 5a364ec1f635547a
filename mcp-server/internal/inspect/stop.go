package inspect

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Stop reads the program at one stop. Every read fails once the program has
// moved on, so a reply built from one Stop never mixes two.
type Stop struct {
	Number int
	// ThreadID is the thread that stopped the program.
	ThreadID int
	// Focus is the frame that the person chose, or nil.
	Focus *Position
	// Loop is the index of the call that does not return in that thread, at a pause which found one.
	Loop *int
	// Reason and Description say why it stopped, in the adapter's words where those are right.
	Reason, Description string

	debuggee  *Debuggee
	inspector Inspector
}

// Open makes a stop readable.
func (d *Debuggee) Open(ctx context.Context, stop Stop) *Stop {
	stop.debuggee, stop.inspector = d, d.Inspector(ctx)
	return &stop
}

// Position is one frame of one thread.
type Position struct {
	ThreadID int
	Frame    int
}

// InScript spells it for the script.
func (p Position) InScript() indebugger.Frame {
	return indebugger.Frame{Thread: p.ThreadID, Index: p.Frame}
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
	// Cut says what the debugger leaves out: the last frame's callers, or every frame's line.
	Cut string
}

const (
	// usualDepth finds the user's frame in one request at nearly every stop.
	usualDepth = 20
	// searchDepth is how far below library code the user's frame is looked for.
	searchDepth = 200
)

// arguments are written as maps, because go-dap's structs omit zeros that adapters need.
type arguments = map[string]any

func (s *Stop) request(ctx context.Context, command string, args arguments, body any) error {
	return s.debuggee.Request(ctx, s.Number, command, args, body)
}

// Script runs operations of the LLDB script at this stop.
func (s *Stop) Script() indebugger.Runner { return s.inspector.Script(s.Number) }

// Inspector returns the one that reads this stop.
func (s *Stop) Inspector() Inspector { return s.inspector }

// Thread returns the thread that is meant: the given one, the person's, or the one that stopped.
func (s *Stop) Thread(given *int) int {
	switch {
	case given != nil:
		return *given
	case s.Focus != nil:
		return s.Focus.ThreadID
	default:
		return s.ThreadID
	}
}

// Stack reads part of a thread's stack, innermost frame first.
func (s *Stop) Stack(ctx context.Context, threadID int, window Window) (Stack, error) {
	var body dap.StackTraceResponseBody
	// Adapters' totalFrames is missing or a guess, so one more frame tells whether there are more.
	err := s.request(ctx, "stackTrace", arguments{"threadId": threadID, "startFrame": window.Start, "levels": window.Count + 1}, &body)
	if message, refused := Refusal(err); refused || (err == nil && len(body.StackFrames) == 0 && window.Start == 0) {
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
	s.inspector.complete(ctx, s, stack, body.StackFrames)
	if advice, last := s.profile().LostCallers, len(stack.Frames)-1; advice != "" && !stack.More && last >= 0 && !mayBeOutermost(stack.Frames[last].Function) {
		stack.Cut = "The debugger cannot find the callers of the last frame. " + advice
	}
	if s.hidesLines() {
		stack.Cut = linesHidden
	}
	return stack, nil
}

func (s *Stop) newFrame(position Position, raw dap.StackFrame) Frame {
	frame := Frame{Position: position, Function: ShortFunctionName(raw.Name), PC: raw.InstructionPointerReference, id: raw.Id}
	if raw.Source != nil && raw.Source.Path != "" && raw.Source.SourceReference == 0 {
		frame.Path, frame.Line = raw.Source.Path, raw.Line
	}
	if frame.Path != "" && !filepath.IsAbs(frame.Path) {
		local := filepath.Join(s.debuggee.Dir, frame.Path)
		if _, err := os.Stat(local); err == nil {
			frame.Path = local
		}
	}
	frame.Library = IsLibrarySource(frame.Path) || (s.profile().Library != nil && s.profile().Library(frame.Path))
	frame.Library = frame.Library && !s.hidesLines() // it cannot be told then
	frame.Variables = &Handle{stop: s, list: func(ctx context.Context, stop *Stop, window Window) (Page, error) {
		return stop.listFrame(ctx, frame, window)
	}}
	return frame
}

// scriptFrame makes a frame of one that the adapter has given no id, and so has no variables.
func (s *Stop) scriptFrame(position Position, raw indebugger.StackFrame) Frame {
	source := cmp.Or(raw.Source, &indebugger.Source{})
	frame := s.newFrame(position, dap.StackFrame{Name: withGenerics(raw.Function, raw.Generics), InstructionPointerReference: raw.PC, Source: &dap.Source{Path: source.Path}, Line: raw.Line})
	frame.Variables, frame.Library = nil, frame.Library && !raw.Users
	return frame
}

// RecordedFrame makes a frame of one that a runtime wrote down.
func (s *Stop) RecordedFrame(function, path string, line int) Frame {
	return s.scriptFrame(Position{}, indebugger.StackFrame{Function: function, Source: &indebugger.Source{Path: filepath.Clean(path)}, Line: line})
}

// Frame returns the frame that is meant: the given one, the person's, the loop's, or the
// first of the user's own code.
func (s *Stop) Frame(ctx context.Context, selector Selector) (Frame, error) {
	threadID, index := s.Thread(selector.ThreadID), selector.Frame
	if index == nil && s.Focus != nil && s.Focus.ThreadID == threadID {
		index = &s.Focus.Frame
	} else if index == nil && threadID == s.ThreadID {
		index = s.Loop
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

// shownStack reads the stack of a stop report, and finds the frame that it describes.
func (s *Stop) shownStack(ctx context.Context) (stack Stack, shown int, err error) {
	if s.Loop == nil {
		return s.UserStack(ctx, s.ThreadID)
	}
	stack, err = s.Stack(ctx, s.ThreadID, Window{Count: *s.Loop + usualDepth})
	return stack, min(*s.Loop, len(stack.Frames)-1), err
}

func (s *Stop) profile() *adapter.Profile { return s.debuggee.Profile }

// cannot refuses what the session's adapter cannot serve.
func (d *Debuggee) cannot(what string) error {
	return fmt.Errorf("the %s adapter cannot %s; %s", d.Profile.Name, what, d.Profile.Instead)
}

// CheckText refuses an empty argument.
func CheckText(what, text string) error {
	if text == "" {
		return fmt.Errorf("the %s is empty; give one", what)
	}
	return nil
}
