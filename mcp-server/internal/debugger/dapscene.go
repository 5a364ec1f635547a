package debugger

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// intent is what the agent's move was for, which plain DAP's account of the next stop does not say.
type intent struct {
	// from is the stop that the move left.
	from int
	// leaving is the function that a step out left.
	leaving string
	// until holds the adapter's ids of the breakpoint that stands for an until location.
	until []int
}

func (s *Session) intend(purpose intent) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.agent.intent = purpose
}

// fillByDAP completes a scene where the LLDB script does not run.
func (s *Stop) fillByDAP(ctx context.Context, scene *Scene) (err error) {
	for _, frame := range scene.Stack.Frames[scene.Shown.Frame:] {
		scene.key += frame.Function + "\n"
	}
	shape := Shape{Depth: reportDepth}
	if scene.Locals, err = s.adapterVariables(ctx, scene.Shown, Locals, shape); err == nil && !s.Session.Status().InspectOnly {
		scene.Watches, err = s.adapterEvaluate(ctx, scene.Shown, s.Session.Watches, shape)
	}
	if !s.Session.Shared {
		s.explainByIntent(ctx, scene)
	}
	return err
}

func (s *Stop) explainByIntent(ctx context.Context, scene *Scene) {
	s.Session.mu.Lock()
	purpose := s.Session.agent.intent
	s.Session.mu.Unlock()
	if purpose.from != s.Number-1 {
		purpose = intent{}
	}
	isUntil := func(id int) bool { return slices.Contains(purpose.until, id) }
	switch {
	case s.Reason == "entry":
		scene.Reached, scene.Cause = "entry", s.profile().Entry
	case slices.ContainsFunc(s.Hit, isUntil):
		scene.Reached = "until"
		scene.Hit = slices.DeleteFunc(scene.Hit, func(b Breakpoint) bool { return slices.ContainsFunc(b.AdapterIDs, isUntil) })
	case s.Reason == "step" && purpose.leaving != "":
		s.showReturned(ctx, scene, purpose.leaving)
	}
	scene.problems = s.Problems
	if program := s.Session.Program; !scene.Shown.Library && adapter.IsBuilt(program) && isNewer(scene.Shown.Path, program) {
		scene.OlderBinary = program
	}
}

func (s *Stop) showReturned(ctx context.Context, scene *Scene, function string) {
	if s.profile().NoReturnValue {
		scene.Details = append(scene.Details, fmt.Sprintf("The %s adapter does not give the return value; step_over to see where it is stored.", s.profile().Name))
	}
	for _, result := range scene.Locals.results {
		if by := s.profile().Describe(result).ReturnedBy; by == "" || by == function || strings.HasSuffix(by, "."+function) {
			scene.Returned = new(s.reader(scene.Shown, Shape{}).value(ctx, result))
		}
	}
}

// AdapterCrash has the adapter describe a stop that may be a crash, where the LLDB script does not run.
func (s *Stop) AdapterCrash(ctx context.Context) (adapter.Crash, error) {
	if s.profile().Crash == nil {
		return adapter.Crash{}, nil
	}
	return s.profile().Crash(s.ask(ctx), dap.StoppedEventBody{Reason: s.Reason, Description: s.Description, ThreadId: s.ThreadID})
}

// cannot refuses what the session's adapter cannot serve.
func (s *Session) cannot(what string) error {
	return fmt.Errorf("the %s adapter cannot %s; %s", s.Profile.Name, what, s.Profile.Instead)
}
