package debugger

import (
	"context"
	"errors"
	"slices"
	"time"
)

// reportDepth spells out the fields of an array of structs, as far as a value's width allows.
const reportDepth = 3

// watchTimeout interrupts a watched expression that calls into the program.
const watchTimeout = time.Second

// Scene is the place where the program stopped.
type Scene struct {
	Stop *Stop
	// Cause says why it stopped, when more is known than the adapter said. Details follow it.
	Cause   string
	Details []string
	// LocalsOf is set when Locals are another frame's than the shown one's.
	LocalsOf *Frame
	// Trails are stacks from before the stop that bear on its cause.
	Trails []Trail
	// OwnOutput replaces the observation's output, when Cause summarises the end of that.
	OwnOutput *Output
	// Reached names the hidden breakpoint that caused the stop: entry, until, throw or panic.
	Reached string
	Hit     []Breakpoint
	// Access is set when one of the agent's watchpoints caused the stop.
	Access *Access
	// Stack holds only the top frame when Stepped is set.
	Stack Stack
	// Shown is the frame that the rest describes.
	Shown    Frame
	Source   []SourceLine
	Locals   Variables
	Watches  []Value
	Returned *Value
	// Stepped is set after a step within one function. Changed then holds the locals that differ.
	Stepped bool
	Changed []Value
	// OlderBinary names the binary that the source is newer than, the first time that matters.
	OlderBinary string
	// Instructions stand in for Source where there is none.
	Instructions []Instruction
	// Threads is set at a stop that no thread caused, such as a pause.
	Threads Threads

	key, file string
	problems  []string
	// firstNewLine is where the output that the agent has not seen begins.
	firstNewLine int
}

// scriptStop is the script's account of one frame at a stop.
type scriptStop struct {
	scriptVariables
	// Skipped is set when the frame is a library's, and only the user's was asked for.
	Skipped bool
	// Renewed is set when LLDB had stale frames, so that all must be read again.
	Renewed         bool
	Access          *Access
	Reached, Binary string
	File, PC        string
	Line            int
	Problems        []string
	Watches         []ScriptValue

	err error
}

func (s *Stop) describe(ctx context.Context, frame int, onlyIfUsers, renew bool) (answer scriptStop) {
	request := arguments{"onlyIfUsers": onlyIfUsers, "depth": reportDepth, "expressions": s.Session.Watches, "timeout": watchTimeout.Seconds()}
	request["renew"] = renew
	answer.err = Guard(func() error { return s.Script(ctx, "stop", Position{s.ThreadID, frame}.request(request), &answer) })
	return answer
}

// scene reads the stop. since is the frame that a step began in, or nil.
func (s *Stop) scene(ctx context.Context, since *frameView) (*Scene, error) {
	return s.readScene(ctx, since, s.Session.Shared) // only the editor asks for frames while the program runs
}

func (s *Stop) readScene(ctx context.Context, since *frameView, renew bool) (*Scene, error) {
	// The top frame is nearly always the one to show, so it is read beside the stack, or before it.
	top := make(chan scriptStop, 1)
	if s.Reason == "step" && since != nil && since.file != "" && !since.Library && since.Position == (Position{ThreadID: s.ThreadID}) {
		answer := s.describe(ctx, 0, true, renew)
		if answer.Renewed {
			return s.readScene(ctx, since, false)
		}
		if answer.err == nil && answer.FrameKey == since.key && answer.File == since.file && answer.Line > 0 {
			// The report of a step within a function shows no callers.
			frame := Frame{Position: since.Position, Function: since.Function, Path: since.Path, Line: answer.Line, PC: answer.PC, id: noFrameID}
			return s.sceneFrom(ctx, Stack{ThreadID: s.ThreadID, Frames: []Frame{frame}, More: true}, 0, answer)
		}
		top <- answer
	} else {
		go func() { top <- s.describe(ctx, 0, true, renew) }()
	}
	stack, first, err := s.UserStack(ctx, s.ThreadID)
	answer := <-top
	if answer.Renewed {
		return s.readScene(ctx, since, false)
	}
	if err != nil {
		return nil, err
	}
	if answer.err == nil && (answer.Skipped || first != 0) {
		answer = s.describe(ctx, first, false, false)
	}
	return s.sceneFrom(ctx, stack, first, answer)
}

// noFrameID is one that every adapter refuses, for a frame that only the script has read.
const noFrameID = -1

func (s *Stop) sceneFrom(ctx context.Context, stack Stack, first int, answer scriptStop) (*Scene, error) {
	shown := stack.Frames[first]
	scene := &Scene{
		Stop: s, Stack: stack, Shown: shown, Source: sourceAround(shown),
		Reached: answer.Reached, key: answer.FrameKey, file: answer.File, problems: answer.Problems,
	}
	for _, breakpoint := range s.Session.Breakpoints() {
		if slices.ContainsFunc(breakpoint.AdapterIDs, func(id int) bool { return slices.Contains(s.Hit, id) }) {
			scene.Hit = append(scene.Hit, breakpoint)
		}
	}
	scene.Access = s.Session.identify(answer.Access)
	if errors.Is(answer.err, ErrNoScript) {
		return scene, s.fillByDAP(ctx, scene)
	}
	if message, refused := refusal(answer.err); refused {
		scene.Locals.Note = "The variables could not be read: " + message
		return scene, nil
	}
	scene.Locals, scene.Watches = s.variablesFrom(answer.scriptVariables), s.FromScript(answer.Watches)
	if answer.Returned != nil {
		scene.Returned = &s.FromScript([]ScriptValue{*answer.Returned})[0]
	}
	if !shown.Library && isNewer(shown.Path, answer.Binary) {
		scene.OlderBinary = answer.Binary
	}
	return scene, answer.err
}
