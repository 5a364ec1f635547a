// Package investigate holds the recipes that answer an engineer's question in one
// call: why it crashed, why it hangs, where it goes wrong, and who wrote a value.
// Each reports only what the debugger can establish.
package investigate

import (
	"context"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// Explain adds to a stop's scene what can be found out about its cause. A nil scene is left alone.
func Explain(ctx context.Context, scene *debugger.Scene) {
	if scene == nil {
		return
	}
	// Last, since an explainer may choose another frame to show.
	defer showInstructions(ctx, scene)
	if scene.Stepped {
		return
	}
	for _, explain := range explainers {
		explain(ctx, scene)
	}
}

// explainers each return at once from a stop that is not of their kind.
var explainers = []func(context.Context, *debugger.Scene){
	explainCrash,
	explainHang,
}
