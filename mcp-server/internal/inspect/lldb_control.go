package inspect

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// BeginRun is needed because LLDB's steps lose their way at a throw, a signal or a breakpoint that passes.
func (l lldb) BeginRun(ctx context.Context, stop int, request indebugger.BeginRunRequest) (indebugger.BeginRunAnswer, error) {
	return indebugger.BeginRun.Run(ctx, l.Script(stop), request)
}

// Causes is needed because LLDB leaves a reason on every thread that met something, and its adapters name any of them.
func (l lldb) Causes(ctx context.Context, stop, stepper int) (*indebugger.CausesAnswer, error) {
	request := indebugger.CausesRequest{Stepper: stepper}
	if stepper != 0 {
		request.Report = new(reportRequest(Position{ThreadID: stepper}, true, l.Shared, nil))
	}
	answer, err := indebugger.Causes.Run(ctx, l.Script(stop), request)
	if err != nil {
		return nil, err
	}
	if answer.Report != nil {
		l.earlyReport.Store(&earlyReport{stop, stepper, *answer.Report})
		answer.Report = nil
	}
	return &answer, nil
}

// AbandonStep is needed because LLDB would keep the step, and stop at its end in some later move.
func (l lldb) AbandonStep(ctx context.Context, stop int) error {
	_, err := indebugger.AbandonStep.Run(ctx, l.Script(stop), indebugger.Nothing{})
	return err
}

// Pause insists, as LLDB drops an interrupt that comes while it decides a hit. The adapters' own pause would then freeze them.
func (l lldb) Pause(ctx context.Context, _ int, taken bool) error {
	_, err := indebugger.Pause.Run(ctx, l.runner(AnyStop, Command{Pauses: !taken}), indebugger.PauseRequest{Insist: taken})
	return err
}

func (l lldb) CallOffPause(ctx context.Context) error {
	_, err := indebugger.CallOffPause.Run(ctx, l.Script(AnyStop), indebugger.Nothing{})
	return err
}

func (l lldb) AfterPause(ctx context.Context, stop int) {
	_, _ = indebugger.ClearGates.Run(ctx, l.Script(stop), indebugger.Nothing{}) // reading the stop reports a frozen debugger
}

// lastSignal is the highest number that a signal has.
const lastSignal = 64

func (l lldb) Killer(ctx context.Context, exitCode int) string {
	if exitCode <= 0 || exitCode > lastSignal {
		return ""
	}
	answer, err := indebugger.Killer.Run(ctx, l.Script(AnyStop), indebugger.Nothing{})
	if err != nil {
		slog.Debug("cannot tell an exit code from a signal", "error", err)
	}
	return answer.Signal
}

// firstHits is the time in which a run that has just begun shows whether its hits are frequent.
const firstHits = 50 * time.Millisecond

// CheckChange is needed because LLDB can freeze if breakpoints change while it decides a hit.
func (l lldb) CheckChange(ctx context.Context, runEndsWithin func(time.Duration) bool) error {
	if runEndsWithin(firstHits) {
		return nil
	}
	hits, _ := indebugger.FrequentHits.Run(ctx, l.Script(AnyStop), indebugger.Nothing{}) // the change itself reports a frozen debugger
	if hits.Frequent && !runEndsWithin(0) {
		return fmt.Errorf("keeps passing a logpoint or a conditional breakpoint, and %s can freeze if breakpoints "+
			"change meanwhile; call pause on it, repeat this call, then call continue_execution", l.Profile.Name)
	}
	return nil
}

// slowPlaceLimit keeps a debugger that is busy, or frozen, from holding up the reply.
const slowPlaceLimit = time.Second

func (l lldb) SlowPlace(ctx context.Context) *indebugger.SlowPlace {
	ctx, cancel := context.WithTimeout(ctx, slowPlaceLimit)
	defer cancel()
	hits, _ := indebugger.FrequentHits.Run(ctx, l.Script(AnyStop), indebugger.Nothing{}) // the reply stands without it
	return hits.Slowest
}

func (l lldb) CheckCondition(ctx context.Context, condition string) error {
	_, err := indebugger.Check.Run(ctx, l.Script(AnyStop), indebugger.CheckRequest{Expressions: []string{condition}})
	if failure, refused := errors.AsType[indebugger.Failure](err); refused {
		return breakpoints.BadCondition(condition, string(failure))
	}
	return nil
}

func (l lldb) ForgetHits(ctx context.Context, spec breakpoints.Spec) {
	if spec.HitCondition+spec.LogMessage != "" {
		_, _ = indebugger.ForgetHits.Run(ctx, l.Script(AnyStop), indebugger.ForgetHitsRequest{At: spec.String()}) // the change itself reports a frozen debugger
	}
}

// maxRefined keeps the request within the size of one command.
const maxRefined = 200

func (l lldb) Refine(ctx context.Context, list []breakpoints.Breakpoint) {
	var request indebugger.DescribeBreakpointsRequest
	var bound []*breakpoints.Breakpoint
	for i := range list {
		if b := &list[i]; b.Bound && len(b.AdapterIDs) > 0 && len(bound) < maxRefined {
			request.Breakpoints, bound = append(request.Breakpoints, indebugger.NamedBreakpoint{ID: b.AdapterIDs[0], At: b.String()}), append(bound, b)
		}
	}
	if len(bound) == 0 {
		return
	}
	answer, _ := indebugger.DescribeBreakpoints.Run(ctx, l.Script(AnyStop), request) // the list stands without these details
	for i, details := range Of(Window{Count: len(bound)}, answer.Breakpoints) {
		b := bound[i]
		b.Locations = details.Locations
		if b.Function != "" {
			b.BoundPath, b.BoundLine = details.Path, details.Line
		} else if b.BoundLine > 0 && b.BoundLine != b.Line && details.Line > 0 {
			b.BoundLine = details.Line // an adapter gives the callee's line if the code begins with an inlined call
		}
		if b.LogMessage != "" && b.Owner == breakpoints.Agent {
			b.Hits = details.Hits
		}
		b.Stale = details.Stale
	}
}
