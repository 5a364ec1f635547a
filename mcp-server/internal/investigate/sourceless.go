package investigate

import (
	"context"
	"log/slog"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// How much machine code stands in for a stop's source lines.
const (
	instructionsBefore = 2
	instructionsShown  = 4
)

// showInstructions stands in for the source of a frame that has none. The user's own line says more, even without its text.
func showInstructions(ctx context.Context, scene *debugger.Scene) {
	if len(scene.Source) > 0 || (!scene.Shown.Library && scene.Shown.Line > 0) {
		return
	}
	var err error
	if scene.Instructions, err = scene.Stop.InstructionsAround(ctx, scene.Shown, instructionsBefore, instructionsShown); err != nil {
		slog.Debug("the stop has neither source nor readable code", "error", err)
	}
}
