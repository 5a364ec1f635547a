package inspect

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

func (p plainDAP) scene(ctx context.Context, s *Stop, request SceneRequest) (Scene, error) {
	stack, shown, err := s.UserStack(ctx, s.ThreadID)
	if err != nil {
		return Scene{}, err
	}
	scene := newScene(stack, shown, p.staleByTime(stack.Frames[shown]))
	scene.SourceGone = scene.SourceGone && p.Profile.Scripted // the advice is for LLDB
	for _, frame := range stack.Frames[shown:] {
		scene.call += frame.Function + "\n"
	}
	if scene.Locals, err = p.variables(ctx, s, scene.Shown, Locals, ReportShape); err == nil && !p.Session.InspectOnly() {
		scene.Watches, err = p.evaluate(ctx, s, scene.Shown, request.Watches, ReportShape, 0)
	}
	if p.Shared { // we know too little of the editor's other adapters for the rest
		return scene, err
	}
	if request.Left != "" {
		p.showReturned(ctx, s, &scene, request.Left)
	}
	return scene, err
}

// staleByTime takes all of the user's code to be in the executable, as DAP does not say where it is.
func (p plainDAP) staleByTime(frame Frame) *indebugger.Staleness {
	if frame.Library || !adapter.IsBuilt(p.Program) || (p.Shared && !p.Profile.Scripted) {
		return nil
	}
	return NewerThan(frame.Path, p.Program)
}

func (p plainDAP) showReturned(ctx context.Context, s *Stop, scene *Scene, function string) {
	if p.Profile.NoReturnValue {
		scene.Details = append(scene.Details, fmt.Sprintf("The %s adapter does not give the return value; step_over to see where it is stored.", p.Profile.Name))
	}
	for _, result := range scene.Locals.results {
		if by := p.Profile.Describe(result).ReturnedBy; by == "" || by == function || strings.HasSuffix(by, "."+function) {
			scene.Returned = new(s.reader(scene.Shown, Shape{}).value(ctx, result))
		}
	}
}

func (p plainDAP) crash(ctx context.Context, s *Stop, _ bool) (crash Crash, err error) {
	if crash.MessageInOutput = true; p.Profile.Crash != nil {
		crash.Crash, err = p.Profile.Crash(s.ask(ctx), dap.StoppedEventBody{Reason: s.Reason, Description: s.Description, ThreadId: s.ThreadID})
	}
	return crash, err
}
