package debugger

import (
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// ListedCallers is how many lines of callers a stop report holds.
const ListedCallers = 8

// rememberedCalls bounds the calls whose locals are kept for a step that returns to one.
const rememberedCalls = 32

// FrameRange is the frames from First up to End, which it does not hold.
type FrameRange struct{ First, End int }

// told is what earlier reports have said, and a new one need not repeat.
type told struct {
	// frames are the shown one and its listed callers, in the last report that had any.
	frames []inspect.Frame
	// calls holds the last report of each call that may still be on the stack.
	calls []*inspect.Scene
	notes []toldNote
}

// A toldNote is a note on the variables of one source file, as a program may mix ways of building.
type toldNote struct{ path, text string }

// abridge marks what a scene repeats, and remembers the rest.
func (t *told) abridge(scene *Scene) {
	now := new(scene.Scene)
	if at := slices.IndexFunc(t.calls, now.InSameCall); at >= 0 {
		if earlier := t.calls[at]; !scene.Stepped && scene.Stop.Cause == CauseStep && scene.Event == "" && t.wasCaller(scene.Shown) {
			scene.IsBack, scene.Changed = true, now.ChangedSince(earlier)
		}
		t.calls = slices.Delete(t.calls, at, at+1)
	}
	t.calls = append(t.calls[max(len(t.calls)-rememberedCalls, 0):], now)
	if scene.Stepped {
		return // its report has no callers and no note
	}
	frames := scene.Stack.Frames[scene.Shown.Frame:]
	t.calls = slices.DeleteFunc(t.calls, func(call *inspect.Scene) bool {
		return !slices.ContainsFunc(frames, func(frame inspect.Frame) bool { return frame.Function == call.Shown.Function })
	})
	if cause := scene.Stop.Cause; cause == CauseStep || cause == CauseBreakpoint || cause == CauseWatchpoint {
		scene.SameCallers = sameRun(frames[1:], t.frames)
	}
	t.frames = frames[:min(len(frames), ListedCallers+1)]
	if note := (toldNote{scene.Shown.Path, scene.Locals.Note}); slices.Contains(t.notes, note) {
		scene.Locals.Note = ""
	} else if scene.Locals.IsAboutBuild {
		t.notes = append(t.notes, note)
	}
}

func (t *told) wasCaller(frame inspect.Frame) bool {
	return len(t.frames) > 0 && slices.ContainsFunc(t.frames[1:], func(caller inspect.Frame) bool { return caller.Function == frame.Function })
}

// sameRun finds the first caller, of the user's, from which on the stack is what was listed before.
func sameRun(callers, before []inspect.Frame) FrameRange {
	isSame := func(a, b inspect.Frame) bool {
		return a.ThreadID == b.ThreadID && a.Function == b.Function && a.Path == b.Path && a.Line == b.Line
	}
	for i, first := range callers {
		for j := range before {
			if rest := before[j:]; !first.Library && len(rest) <= len(callers[i:]) && slices.EqualFunc(callers[i:][:len(rest)], rest, isSame) {
				return FrameRange{first.Frame, first.Frame + len(rest)}
			}
		}
	}
	return FrameRange{}
}
