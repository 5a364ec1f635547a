package debugger

import (
	"context"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Scene is the place where the program stopped, with what is known of why.
type Scene struct {
	inspect.Scene
	Stop *Stop
	// Explanation says why it stopped, when more is known than the adapter said.
	Explanation string
	Hit         []breakpoints.Breakpoint
	// Access is set when one of the agent's watchpoints caused the stop.
	Access *Access
	// Event says what ended a step, if that was no ordinary flow.
	Event string
	// Loop is set when the shown frame is the call that a busy program does not return from.
	Loop *indebugger.Loop
	// Waiting lists the threads that stopped at the same time, and have yet to be reported.
	Waiting []int
	// Stepped is set after a step within one function. Changed then holds the locals that differ.
	Stepped bool
	Changed []inspect.Value
	// IsOnlyThread is set when the agent has had no cause to tell threads or processes apart.
	IsOnlyThread bool
	// IsBack is set after a step that returned to a call whose locals were reported. Changed is then set too.
	IsBack bool
	// SameCallers are those that the last report listed too.
	SameCallers FrameRange

	// Package investigate adds the rest.

	// IsOverflow is set when the stack ran out, which it does in any function.
	IsOverflow bool
	// LocalsOf is set when Locals are another frame's than the shown one's.
	LocalsOf *inspect.Frame
	// Trails are stacks from before the stop that bear on its cause.
	Trails []Trail
	// OwnOutput replaces the observation's output, when Explanation summarises the end of that.
	OwnOutput *Output
	// Instructions stand in for Source where there is none.
	Instructions []inspect.Instruction
	// Threads is set at a stop that no thread caused, such as a pause.
	Threads inspect.Threads

	// firstNewLine is where the output that the agent has not seen begins.
	firstNewLine int
}

// Trail is a stack from the program's past, such as where a block was freed.
type Trail struct {
	Event string
	// Frames are the user's own, innermost first.
	Frames []inspect.Frame
}

func (s *Session) readScene(ctx context.Context, status Status, since *inspect.Scene) (*Scene, error) {
	stop, _ := s.StopIn(ctx, status)
	request := inspect.SceneRequest{Watches: s.Watches}
	if stop.Cause == CauseStep {
		s.mu.Lock()
		request.SteppedFrom, request.Left = since, s.stop.run.leaving
		s.mu.Unlock()
	}
	read, err := stop.Scene(ctx, request)
	if err != nil {
		return nil, err
	}
	scene := &Scene{Scene: read, Stop: stop, Access: s.identify(read.Access), Loop: status.Outcome.Loop}
	scene.Problems = slices.Concat(status.Event.Problems, read.Problems)
	if scene.Event = status.Outcome.Event; status.Outcome.Caveat != "" {
		scene.Problems = append(scene.Problems, status.Outcome.Caveat)
	}
	for _, other := range s.waitingAt(status.Stop) {
		scene.Waiting = append(scene.Waiting, other.ThreadID)
	}
	if stop.Landmark == indebugger.AtEntry {
		scene.Explanation = s.Profile.Entry
	}
	if hit := status.Outcome.Hit; len(hit) > 0 {
		scene.Hit = slices.DeleteFunc(s.Breakpoints(), func(b breakpoints.Breakpoint) bool { return !b.IsAmong(hit) })
	}
	plain := stop.Cause == CauseStep || (stop.Cause == CauseBreakpoint && stop.Landmark == "" && len(scene.Problems) == 0)
	if scene.Stepped = plain && scene.InSameCall(since); scene.Stepped {
		scene.Changed = scene.ChangedSince(since)
	}
	return scene, nil
}
