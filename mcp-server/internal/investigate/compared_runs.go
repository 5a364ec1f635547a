package investigate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/calls"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes"
)

// A waitingRun goes as far as main, and gets its probes, while an earlier one has its turn. The rest is set once ready is closed.
type waitingRun struct {
	ready   chan struct{}
	session *debugger.Session
	program *calls.Program
	// libraries are those at main, where one executable gets two inputs.
	libraries []string
	// lines is set where those are recorded.
	lines     *calls.LineTable
	recording *recorder
	maker     *probes.Maker
	notes     []string
	err       error
}

// launchAll overlaps the launches, which take longer than most runs. end ends them all.
func (c *comparer) launchAll(ctx context.Context, purpose indebugger.Purpose) (end func()) {
	launching, cancel := context.WithCancel(ctx)
	for which := range c.runs {
		c.runs[which].ready = make(chan struct{})
	}
	for which := range thirdRun + 1 {
		run := &c.runs[which]
		guard.Go(func() {
			defer close(run.ready)
			run.err = guard.Run(func() error { return c.launch(launching, which, purpose) })
		})
	}
	return func() {
		cancel()
		for which := range c.runs {
			c.runs[which].end(ctx)
		}
	}
}

func (c *comparer) launch(ctx context.Context, which turn, purpose indebugger.Purpose) (err error) {
	run, first, start := &c.runs[which], &c.runs[firstRun], []Starter{c.CompareRequest.Bad, c.CompareRequest.Good, c.BadAgain}[which]
	if which == thirdRun { // which may not be needed, so it does not compete
		if <-first.ready; first.err != nil {
			return first.err
		}
	}
	run.maker = &probes.Maker{}
	if run.session, run.notes, err = start(); err != nil {
		return err
	}
	stop, err := reachMain(ctx, run.session, c.deadline)
	if err != nil {
		return which.failure(err)
	}
	if c.IsSameBuild && !c.IsSameInput { // a constructor may choose a library by the input
		described, err := indebugger.DescribeRun.Run(ctx, stop.Script(), indebugger.DescribeRunRequest{Thread: stop.ThreadID})
		if run.libraries = described.Libraries; err != nil {
			return which.failure(err)
		}
	}
	mayShare := which == thirdRun || (which == goodRun && c.IsSameBuild)
	if mayShare {
		if <-first.ready; first.err != nil {
			return first.err
		}
	}
	if mayShare && slices.Equal(run.libraries, first.libraries) {
		run.program, run.lines, run.maker = new(*first.program), first.lines, first.maker // each run has its own traits
	} else if run.program, err = findWanted(ctx, stop, c.Patterns, purpose); err != nil {
		return which.failure(err)
	} else if purpose == indebugger.ForLines {
		run.lines = calls.NewLineTable(run.program)
	}
	request := probes.Request{Purpose: purpose, Maker: run.maker}
	if run.lines != nil {
		request.Lines = run.lines.Addresses
	}
	run.recording, err = startRecorder(ctx, stop.Script(), recordingOwner, run.program, request)
	return which.failure(err)
}

func (r *waitingRun) end(ctx context.Context) {
	if <-r.ready; r.recording != nil {
		r.recording.close()
	}
	if r.session != nil && r.session.Status().State != debugger.Exited { // which is closing by itself
		_ = r.session.End(context.WithoutCancel(ctx)) // it kills what does not end
	}
	r.session, r.recording = nil, nil
}

func (t turn) failure(err error) error {
	if err == nil {
		return nil
	} else if t == goodRun {
		return fmt.Errorf("cannot record the good run: %w", err)
	}
	return fmt.Errorf("cannot record this program: %w", err)
}

// A turn is one of a comparison's runs.
type turn int

const (
	firstRun turn = iota
	goodRun
	thirdRun
)

// recordingOwner is no move's, so that the probes outlast the stops on the way.
const recordingOwner = "recording/"

// run gives each turn an equal share of the time that is left.
func (c *comparer) run(ctx context.Context, which turn, passFor func(*waitingRun) calls.Pass) (end RunEnd, err error) {
	run := &c.runs[which]
	defer run.end(ctx)
	if <-run.ready; run.err != nil {
		return end, run.err
	}
	session, recording, pass := run.session, run.recording, passFor(run)
	running, cutShort := context.WithCancel(ctx)
	defer cutShort()
	var records atomic.Int64
	finish := recording.follow(func(record *probes.Record) {
		if records.Add(1); !pass.Take(record) && (which != goodRun || recording.Slow != "") { // the good run's output is still wanted
			cutShort()
		}
	})
	end, err = runToEnd(running, session, time.Until(c.deadline)/time.Duration(thirdRun+1-which))
	isStuck := end.Outran && isSteady(running, &records)
	finish()
	pass.End(end.IsWhole || isStuck)
	c.Slow, c.Notes = cmp.Or(c.Slow, recording.Slow), slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Notes, run.notes, recording.Notes))))
	if running.Err() != nil {
		err = ctx.Err()
	}
	return end, err
}

// isSteady tells a run that loops or waits within one call from one that is merely long.
func isSteady(ctx context.Context, records *atomic.Int64) bool {
	const look = 300 * time.Millisecond
	before := records.Load()
	select {
	case <-ctx.Done():
		return false
	case <-time.After(look):
		return records.Load() == before
	}
}

// reachMain returns the first stop of a run that was started again.
func reachMain(ctx context.Context, session *debugger.Session, deadline time.Time) (*debugger.Stop, error) {
	end, err := session.Follow(ctx, inspect.AnyStop, time.Until(deadline))
	if err != nil {
		return nil, err
	} else if end.Scene == nil {
		return nil, errors.New("it did not stop at main; allow longer with timeoutSeconds")
	}
	return end.Stop, nil
}

// runToEnd goes on past each stop, as a panic may be caught and a signal handled.
func runToEnd(ctx context.Context, session *debugger.Session, wait time.Duration) (end RunEnd, err error) {
	defer func() { end.Status, end.printed = session.Status(), session.Printed() }()
	for deadline := time.Now().Add(wait); ; {
		now, err := session.Continue(ctx, nil, time.Until(deadline))
		switch {
		case err != nil:
			return end, err
		case now.Status.State == debugger.Exited:
			if end.IsWhole = true; now.Status.ExitCode != nil && *now.Status.ExitCode == 0 {
				end.Failure, end.Stack = "", nil
			}
			return end, nil
		case now.Scene == nil || time.Now().After(deadline):
			return RunEnd{Outran: true}, nil
		}
		explainCrash(ctx, now.Scene)
		end.Failure = cmp.Or(now.Explanation, now.Stop.Description)
		end.Stack = slices.DeleteFunc(slices.Clone(now.Stack.Frames), func(frame inspect.Frame) bool { return frame.Library })
	}
}
