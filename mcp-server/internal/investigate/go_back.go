package investigate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// BackRequest has To or Write. Seeking starts the runs that find the moment, and Kept the one that stays there.
type BackRequest struct {
	To            *breakpoints.Spec
	Write         string
	Frame         inspect.Frame
	Seeking, Kept Relaunch
}

// Past is a live stop in a run that went as a session's did.
type Past struct {
	BackRequest
	// Check is that of the run which found the moment. Nothing else holds unless it matched.
	Check Check
	// Count is how many passes or writes came before the session's stop. With IsPartial there were more.
	Count     int
	IsPartial bool
	// Old and New are what a write changed, and By and Source its line.
	Old, New string
	By       indebugger.CodePlace
	Source   string
	Notes    []string
	// Session is nil if there is no such moment, or with Astray if the last run did not come to it.
	Session *debugger.Session
	Astray  string
	After   debugger.Observation
}

// GoBack runs the program again to count its way to a stop, and once more to stop short of that. The caller owns the new session.
func GoBack(ctx context.Context, stop *debugger.Stop, request BackRequest, wait time.Duration) (Past, error) {
	past, deadline := Past{BackRequest: request}, time.Now().Add(wait)
	if err := checkRepeatable(stop.Session, "go_back"); err != nil {
		return past, err
	}
	find := past.findPass
	if request.To == nil {
		find = past.findWrite
	}
	first, err := describeFirstRun(ctx, stop)
	if err != nil {
		return past, err
	}
	defer first.close()
	landing, err := find(ctx, stop, first, deadline)
	if err != nil || !past.Check.IsHistory() || past.Count == 0 {
		return past, err
	}
	if past.Session, _, err = request.Kept(first.plan, first.libraries); err != nil {
		return past, err
	}
	if err = past.land(ctx, first, landing, deadline); err != nil || past.Astray != "" {
		_ = past.Session.End(context.WithoutCancel(ctx)) // it kills what does not end
		past.Session = nil
	}
	return past, err
}

// A landing has the last run stop at the moment.
type landing struct {
	// arm returns how far the run has got.
	arm func(script indebugger.Runner, owner string) (count int, err error)
	// agrees checks the moment against the run that found it.
	agrees func() bool
	close  func()
}

// timeForLanding is the share of the wait that is kept for the last run.
func timeForLanding(deadline time.Time) time.Time { return deadline.Add(-time.Until(deadline) / 3) }

func (p *Past) findPass(ctx context.Context, stop *debugger.Stop, first *FirstRun, deadline time.Time) (landing, error) {
	counting := func(script indebugger.Runner, owner string, stopAt int) (int, error) {
		answer, err := indebugger.CountPasses.Run(ctx, script, indebugger.CountPassesRequest{Owner: owner, Place: p.To.Place(), Condition: p.To.Condition, StopAt: stopAt})
		return answer.Count, err
	}
	if err := stop.Session.CheckCondition(ctx, p.To.Condition); err != nil {
		return landing{}, err
	}
	var seen indebugger.CountAnswer
	var err error
	p.Check, err = first.seek(ctx, p.Seeking, Recording{
		Arm: func(_ *debugger.Stop, script indebugger.Runner, owner string) error {
			_, err := counting(script, owner, 0)
			return err
		},
		AtNearest: func(script indebugger.Runner) (err error) {
			seen, err = indebugger.CountSoFar.Run(ctx, script, indebugger.Nothing{})
			return err
		},
	}, timeForLanding(deadline))
	if p.Count = seen.Count; seen.IsNow {
		p.Count--
	}
	if err == nil && seen.IsUnbound && p.Check.IsHistory() {
		err = fmt.Errorf("the program has no code at %s: %s", p.To.Target, cmp.Or(stop.Session.WhyNoFunction(ctx, *p.To), "check the place"))
	}
	return landing{
		arm:    func(script indebugger.Runner, owner string) (int, error) { return counting(script, owner, p.Count) },
		agrees: func() bool { return true }, close: func() {},
	}, err
}

func (p *Past) findWrite(ctx context.Context, stop *debugger.Stop, first *FirstRun, deadline time.Time) (landing, error) {
	search, err := newWriteSearch(ctx, stop, p.Frame, p.Write)
	if err != nil {
		return landing{}, err
	}
	search.excludesNow = stop.Cause == debugger.CauseWatchpoint
	if p.Check, err = search.run(ctx, first, p.Seeking, timeForLanding(deadline)); err != nil {
		return landing{}, err
	}
	writes := search.writes(p.Check)
	if err := writes.render(ctx, stop, p.Frame); err != nil || len(writes.Runs) == 0 {
		return landing{}, err
	}
	last := search.rows[len(search.rows)-1]
	p.Count, p.IsPartial, p.Notes, p.Source = search.count, len(search.request.Skips) > 0, writes.Notes, writes.Source
	p.Old, p.New, p.By = writes.Before, writes.Runs[len(writes.Runs)-1].Last, inspect.ShortPlace(last.Stack[0])
	if last.Event != "" || !p.Check.IsHistory() {
		p.Count = 0
		return landing{}, nil
	}
	file, err := newRowFile()
	request := search.request
	request.StopAt = p.Count
	return landing{
		arm: func(script indebugger.Runner, owner string) (int, error) {
			request.Owner, request.File = owner, file.Name()
			answer, err := indebugger.RecordWrites.Run(ctx, script, request)
			return answer.Count, err
		},
		agrees: func() (agrees bool) {
			readRows(file, func(row indebugger.WriteRow) {
				agrees = row.Bytes == last.Bytes && len(row.Stack) > 0 && row.Stack[0].Line == last.Stack[0].Line
			})
			return agrees
		},
		close: file.remove,
	}, err
}

var errArrived = errors.New("it is at the moment")

func (p *Past) land(ctx context.Context, first *FirstRun, at landing, deadline time.Time) error {
	defer at.close()
	if _, err := reachMain(ctx, p.Session, deadline); err != nil {
		return fmt.Errorf("the last run failed: %w", err)
	}
	for arrived := false; !arrived; {
		end, err := p.Session.ContinueWith(ctx, func(_ *debugger.Stop, script indebugger.Runner, owner string) error {
			count, err := at.arm(script, owner)
			if err == nil && count >= p.Count {
				return errArrived
			}
			return err
		}, time.Until(deadline))
		switch status := p.Session.Status(); {
		case end.Outran || status.State == debugger.Running:
			return errors.New("time ran out in the last run, on its way to that moment; allow longer with timeoutSeconds")
		case status.State == debugger.Exited:
			p.Astray = "ended before it came to that moment"
			return nil
		case err != nil && !errors.Is(err, errArrived):
			return fmt.Errorf("the last run failed: %w", err)
		}
		arrived = err != nil
	}
	if output := compareOutput(first.printed, p.Session.Printed()); output.isPast() && !p.Check.Changed {
		p.Astray = fmt.Sprintf("printed something else, at line %d of its output", output.Line)
	} else if !at.agrees() {
		p.Astray = "made another write at that moment"
	}
	return nil
}

// Report has the session take the agent's breakpoints, and describes its stop.
func (p *Past) Report(ctx context.Context) (err error) {
	if p.Session.BreaksOnThrow {
		stop, err := p.Session.CurrentStop(ctx)
		if err == nil {
			_, err = indebugger.StopAtThrows.Run(ctx, stop.Script(), indebugger.Nothing{})
		}
		if err != nil {
			return err
		}
	}
	if p.After, err = p.Session.Join(ctx); p.After.Scene != nil {
		p.After.Explanation = "in the past"
		showInstructions(ctx, p.After.Scene)
	}
	return err
}
