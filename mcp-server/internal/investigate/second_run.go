package investigate

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Relaunch runs a program beside its session, with that session's input, and stops it at main.
// It refuses if the program or one of its libraries has been rebuilt. notes say what could not be repeated.
type Relaunch func(plan adapter.Launch, libraries []string) (second *debugger.Session, notes []string, err error)

// SecondRun is a session's program, run again to learn what led to that session's stop.
type SecondRun struct {
	Session *debugger.Session

	snapshot, passes rowFile
	check            Check
	// firstIsPaused is set when the first run may be waiting in a system call, where no breakpoint is hit.
	firstIsPaused bool
	// passesSize is that of passes when it was last seen to grow, at lastPass.
	passesSize int64
	lastPass   time.Time
}

// Recording is what a caller gathers from a second run on its way.
type Recording struct {
	// Subject is memory to compare besides the variables, or nil.
	Subject *indebugger.Subject
	// Arm sets the caller's hidden breakpoints, before each resume.
	Arm debugger.Arm
	// AtNearest is called while the run is stopped, each time that it is nearer to the first one's stop than before.
	AtNearest func()
}

// StartSecondRun saves the state at a stop, and launches the program again.
func StartSecondRun(ctx context.Context, stop *debugger.Stop, relaunch Relaunch) (_ *SecondRun, err error) {
	r := &SecondRun{firstIsPaused: stop.Cause == debugger.CausePause}
	defer func() {
		if err != nil {
			r.End(ctx)
		}
	}()
	if r.snapshot, err = newRowFile(); err != nil {
		return nil, err
	}
	if r.passes, err = newRowFile(); err != nil {
		return nil, err
	}
	first, err := indebugger.DescribeRun.Run(ctx, stop.Script(), indebugger.DescribeRunRequest{Thread: stop.ThreadID, Snapshot: r.snapshot.Name()})
	if err != nil {
		return nil, fmt.Errorf("cannot read this run's state, to compare a second run with: %w", err)
	}
	r.check = Check{Omitted: first.Omitted, Changed: first.Changed, firstPrinted: stop.Session.Printed()}
	plan := adapter.Launch{Program: first.Program, Dir: first.Dir, Args: first.Args, Env: map[string]string{}, OnlyEnv: true, StopAtMain: true}
	plan.NoStartup = !first.HadStartup
	for _, entry := range first.Env { // the size of the environment decides where the stack is
		name, value, _ := strings.Cut(entry, "=")
		plan.Env[name] = value
	}
	r.Session, r.check.Notes, err = relaunch(plan, first.Libraries)
	return r, err
}

// End kills the second run.
func (r *SecondRun) End(ctx context.Context) {
	if r.Session != nil {
		_ = r.Session.End(context.WithoutCancel(ctx)) // it kills what does not end
	}
	for _, file := range []rowFile{r.snapshot, r.passes} {
		if file.File != nil {
			file.remove()
		}
	}
}

const (
	// endingTime is the most that is kept back from the wait, to pause the second run and end it.
	endingTime = 2 * time.Second
	// doubtLimit is how long a run with the same state, but for doubts, gets to reach a pass without them.
	doubtLimit = 1500 * time.Millisecond
	// waitingTime is how long a run is quiet before it is paused, to see if it waits where the first one does.
	waitingTime = time.Second
	// lookInterval is the time between looks at a second run while it goes on.
	lookInterval = 250 * time.Millisecond
)

// Seek runs to the first run's stop, and says how the two compare. Without an exact match, it has run past the nearest pass.
func (r *SecondRun) Seek(ctx context.Context, recording Recording, deadline time.Time) (Check, error) {
	end, err := r.Session.Follow(ctx, inspect.AnyStop, time.Until(deadline))
	if err != nil {
		return Check{}, err
	} else if end.Scene == nil {
		return Check{}, errors.New("it did not stop at main; allow longer with timeoutSeconds, or use add_watchpoint")
	}
	if _, err := indebugger.BeginSecondRun.Run(ctx, end.Stop.Script(), indebugger.BeginSecondRunRequest{
		Thread: end.Stop.ThreadID, Snapshot: r.snapshot.Name(), Passes: r.passes.Name(), Subject: recording.Subject,
	}); err != nil {
		return Check{}, err
	}
	deadline = deadline.Add(-min(endingTime, time.Until(deadline)/4))
	idleLimit := max(time.Until(deadline)/5, doubtLimit)
	// The first run may have been continued past a caught panic or a sanitizer's report, so this one is too.
	for over := false; ; {
		if settled, err := r.compare(ctx, recording); err != nil {
			return Check{}, err
		} else if settled || over {
			break
		}
		if over, err = r.resume(ctx, recording, deadline, idleLimit); err != nil {
			return Check{}, err
		}
	}
	r.check.conclude(r.Session.Status(), r.Session.Printed())
	return r.check, nil
}

// compare looks at where the second run has stopped, and reports whether going on could tell no more.
func (r *SecondRun) compare(ctx context.Context, recording Recording) (settled bool, err error) {
	stop, err := r.Session.CurrentStop(ctx)
	if err != nil {
		return true, ctx.Err() // it has ended, or would not pause
	}
	answer, err := indebugger.CompareStop.Run(ctx, stop.Script(), indebugger.Nothing{})
	if err != nil {
		return true, err
	}
	nearer, settled := r.check.consider(answer.Nearer, r.Session.Printed())
	if nearer {
		r.lastPass = time.Now()
		recording.AtNearest()
	}
	return settled, nil
}

// resume runs to the next stop, and reports whether the search is over.
func (r *SecondRun) resume(ctx context.Context, recording Recording, deadline time.Time, idleLimit time.Duration) (over bool, err error) {
	switch near := r.check.Nearest; {
	case r.check.isMatched() && !near.Early:
		idleLimit = doubtLimit
	case near == nil || near.SubjectBytes != "" || near.Callers != nil || near.OtherDepth:
		idleLimit = 0
	}
	watching, stopWatching := context.WithCancel(ctx)
	gaveUp := make(chan bool, 1)
	guard.Go(func() {
		defer close(gaveUp)
		if pause, hopeless := r.supervise(watching, idleLimit); pause {
			_, _ = r.Session.Pause(watching, time.Second) // failing that, the wait runs out
			gaveUp <- hopeless
		}
	})
	end, err := r.Session.ContinueWith(ctx, func(stop *debugger.Stop, script indebugger.Runner, owner string) error {
		if _, err := indebugger.SeekStop.Run(ctx, script, indebugger.SeekStopRequest{Owner: owner, Ties: r.check.wantsTies()}); err != nil {
			return err
		}
		return recording.Arm(stop, script, owner)
	}, time.Until(deadline))
	stopWatching()
	r.check.GaveUp, r.check.Slow = <-gaveUp, end.Slow
	if end.Outran {
		_, _ = r.Session.Pause(ctx, time.Second) // it may hang where the first one does
	}
	return r.check.GaveUp || end.Outran || !time.Now().Before(deadline), err
}

// supervise waits for a reason to pause the run, so that a server, which never exits, does not use the whole wait.
// It is hopeless once it has printed what the first run has not, or has kept away from the stop's line for idleLimit, if that is set.
func (r *SecondRun) supervise(ctx context.Context, idleLimit time.Duration) (pause, hopeless bool) {
	began := time.Now()
	for {
		select {
		case <-ctx.Done():
			return false, false
		case <-time.After(lookInterval):
		}
		if info, err := r.passes.Stat(); err == nil && info.Size() != r.passesSize {
			r.passesSize, r.lastPass = info.Size(), time.Now()
		}
		switch output, idle := compareOutput(r.check.firstPrinted, r.Session.Printed()), time.Since(r.lastPass); {
		case output.Relation == Behind:
		case output.isPast() && !r.check.isMatched(), idleLimit > 0 && idle > idleLimit:
			return true, true
		case r.firstIsPaused && min(idle, time.Since(began)) > waitingTime:
			return true, false
		}
	}
}
