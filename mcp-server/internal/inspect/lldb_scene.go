package inspect

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// watchTimeout interrupts a watched expression that calls into the program.
const watchTimeout = time.Second

// noFrameID is one that every adapter refuses, for a frame that only the script has read.
const noFrameID = -1

// errStaleFrames means that the script has had LLDB unwind again, so that all must be read again.
var errStaleFrames = errors.New("the frames were stale")

// An earlyReport is of the top frame, and came with the causes of a step's stop.
type earlyReport struct {
	stop, thread int
	answer       indebugger.StopAnswer
}

func reportRequest(at Position, onlyIfUsers, renew bool, watches []string) indebugger.StopRequest {
	return indebugger.StopRequest{
		Frame: at.InScript(), Shape: ReportShape, OnlyIfUsers: onlyIfUsers, Renew: renew, Expressions: watches, Timeout: watchTimeout.Seconds(),
	}
}

func (l lldb) scene(ctx context.Context, s *Stop, request SceneRequest) (Scene, error) {
	// LLDB can keep old frames if it is asked for some while the program runs, which only the editor does.
	scene, err := l.readScene(ctx, s, request, l.Shared)
	if errors.Is(err, errStaleFrames) {
		return l.readScene(ctx, s, request, false)
	}
	return scene, err
}

func (l lldb) readScene(ctx context.Context, s *Stop, request SceneRequest, renew bool) (Scene, error) {
	describe := func(frame int, first bool) (indebugger.StopAnswer, error) {
		// Only the step's own call takes it, as a later one may follow an assignment.
		early := l.earlyReport.Swap(nil)
		if early != nil && first && early.stop == s.Number && early.thread == s.ThreadID && request.SteppedFrom != nil && len(request.Watches) == 0 {
			return early.answer, nil
		}
		return indebugger.Stop.Run(ctx, l.Script(s.Number), reportRequest(Position{s.ThreadID, frame}, first, first && renew, request.Watches))
	}
	var answer indebugger.StopAnswer
	var failure error
	// The top frame is nearly always the one to show, so it is read beside the stack, or before it.
	var reading sync.WaitGroup
	if from := request.SteppedFrom; from != nil && from.file != "" && !from.Shown.Library && from.Shown.Position == (Position{ThreadID: s.ThreadID}) {
		if answer, failure = describe(0, true); answer.FrameKey == from.call && answer.File == from.file && answer.Line > 0 {
			// The report of a step within a function shows no callers.
			frame := Frame{Position: from.Shown.Position, Function: from.Shown.Function, Path: from.Shown.Path, Line: answer.Line, PC: answer.PC, id: noFrameID}
			return s.sceneFrom(Stack{ThreadID: s.ThreadID, Frames: []Frame{frame}, More: true}, 0, answer, failure)
		}
	} else {
		reading.Go(func() {
			failure = guard.Run(func() (err error) {
				answer, err = describe(0, true)
				return err
			})
		})
	}
	stack, shown, err := s.shownStack(ctx)
	switch reading.Wait(); {
	case answer.Renewed:
		return Scene{}, errStaleFrames
	case err != nil:
		return Scene{}, err
	case failure == nil && (answer.Skipped || shown != 0):
		answer, failure = describe(shown, false)
	}
	return s.sceneFrom(stack, shown, answer, failure)
}

func (s *Stop) sceneFrom(stack Stack, shown int, answer indebugger.StopAnswer, failure error) (Scene, error) {
	scene := newScene(stack, shown, answer.Stale)
	if message, failed := scriptFailure(failure); failed {
		scene.Locals.Note = "The variables could not be read: " + message
		return scene, nil
	}
	scene.call, scene.file, scene.Problems, scene.Access = answer.FrameKey, answer.File, answer.Problems, answer.Access
	scene.Locals, scene.Watches, scene.IsAlone = s.variablesFrom(answer.VariablesAnswer), s.fromScript(answer.Watches...), answer.Alone
	if answer.Returned != nil {
		scene.Returned = &s.fromScript(*answer.Returned)[0]
	}
	return scene, failure
}

func (l lldb) crash(ctx context.Context, s *Stop, mayCall bool) (Crash, error) {
	facts, err := indebugger.Diagnose.Run(ctx, l.Script(s.Number), indebugger.DiagnoseRequest{Thread: s.ThreadID, MayCall: mayCall})
	return Crash{Crash: facts}, err
}
