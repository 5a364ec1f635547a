package inspect

import (
	"context"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// ReportShape spells out the fields of an array of structs, as far as a value's width allows.
var ReportShape = Shape{Depth: 3}

// Scene is the place where the program stopped.
type Scene struct {
	// Stack holds only the top frame after a step within one call.
	Stack Stack
	// Shown is the frame that the rest describes.
	Shown    Frame
	Source   []SourceLine
	Locals   Variables
	Watches  []Value
	Returned *Value
	// Details say more of why it stopped, and Problems which conditions had no value.
	Details, Problems []string
	// Access is set when a hidden watchpoint caused the stop.
	Access *indebugger.Access
	// Stale is set when the source was edited after the build. Source is then empty.
	Stale *indebugger.Staleness
	// SourceGone is set when the frame is the user's, and its file is not there.
	SourceGone bool
	// IsAlone is set when the program is known to have one thread.
	IsAlone bool

	// call is the same for one call of a function. file is the script's name for its source.
	call, file string
}

// SceneRequest says what is known of a stop before it is read.
type SceneRequest struct {
	Watches []string
	// SteppedFrom is the scene at which the step began, if the stop is the end of one.
	SteppedFrom *Scene
	// Left is the function that a step out has left.
	Left string
}

// Scene reads all that a stop report shows of the program.
func (s *Stop) Scene(ctx context.Context, request SceneRequest) (Scene, error) {
	return s.inspector.scene(ctx, s, request)
}

func newScene(stack Stack, shown int, stale *indebugger.Staleness) Scene {
	scene := Scene{Stack: stack, Shown: stack.Frames[shown], Stale: stale}
	if stale == nil {
		scene.Source = sourceAround(scene.Shown)
		scene.SourceGone = len(scene.Source) == 0 && !scene.Shown.Library && scene.Shown.Path != "" && !isFile(scene.Shown.Path)
	}
	return scene
}

// InSameCall reports whether both show one call of a function.
func (scene *Scene) InSameCall(earlier *Scene) bool {
	return earlier != nil && earlier.call == scene.call && earlier.Shown.ThreadID == scene.Shown.ThreadID
}

// ChangedSince lists the locals that differ.
func (scene *Scene) ChangedSince(earlier *Scene) []Value {
	return slices.DeleteFunc(slices.Clone(scene.Locals.Values), func(now Value) bool {
		return slices.ContainsFunc(earlier.Locals.Values, func(old Value) bool {
			return old.Name == now.Name && old.Text == now.Text && old.digest == now.digest
		})
	})
}

// Crash is what can be established about a signal, exception or panic. Kind is empty at any other stop.
type Crash struct {
	indebugger.Crash
	// MessageInOutput is set when only the program's output can have the message.
	MessageInOutput bool
}

// Crash looks into a stop that may be one. mayCall lets it call an exception's what().
func (s *Stop) Crash(ctx context.Context, mayCall bool) (Crash, error) {
	return s.inspector.crash(ctx, s, mayCall)
}
