package report

import (
	"fmt"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// busy names the call that does not return, and the place above it where the thread happens to be.
func (w Writer) busy(scene *debugger.Scene) []string {
	loop, shown := scene.Loop, scene.Shown
	if loop == nil {
		return nil
	}
	text := fmt.Sprintf("Busy: #%d %s has not returned in %g s.", shown.Frame, oneLine(shown.Function), debugger.LoopWatch.Seconds())
	if above := scene.Stack.Frames[:shown.Frame]; len(above) > 0 {
		text += " It is now in " + w.frame(above[max(firstOwnFrame(inspect.Stack{Frames: above}), 0)]) + "."
	}
	if inner := loop.Innermost; inner < shown.Frame {
		text += fmt.Sprintf(" The loop may be as far in as #%d %s, which could not be followed.", inner, oneLine(scene.Stack.Frames[inner].Function))
	}
	if loop.MayBeOuter {
		text += " It ran slowly meanwhile, so the loop may be in a caller."
	}
	return []string{text}
}
