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

// checkRepeatable refuses a session whose program a tool cannot run again.
func checkRepeatable(session *debugger.Session, tool string) error {
	switch {
	case session.Remote != "":
		return errors.New(tool + " runs the program again, which a remote stub cannot do; start the stub again, and use add_watchpoint before the write")
	case session.Origin != debugger.Launched:
		return errors.New(tool + " runs the program again, which it cannot do for an attached process or a core file; " +
			"launch the program with start_debugging, or use add_watchpoint on a live process")
	case session.InspectOnly():
		return inspect.ErrInspectOnly
	}
	return nil
}

// FirstRun is a session's run up to a stop, with what it takes to run it again.
type FirstRun struct {
	plan      adapter.Launch
	libraries []string
	snapshot  rowFile
	printed   debugger.Printed
	omitted   int
	changed   bool
	// isPaused is set when it may be waiting in a system call, where no breakpoint is hit.
	isPaused bool
}

// describeFirstRun saves the state at a stop.
func describeFirstRun(ctx context.Context, stop *debugger.Stop) (*FirstRun, error) {
	snapshot, err := newRowFile()
	if err != nil {
		return nil, err
	}
	run, err := indebugger.DescribeRun.Run(ctx, stop.Script(), indebugger.DescribeRunRequest{Thread: stop.ThreadID, Snapshot: snapshot.Name()})
	if err != nil {
		snapshot.remove()
		return nil, fmt.Errorf("cannot read this run's state, to compare a second run with: %w", err)
	}
	return &FirstRun{
		plan: planOf(run), libraries: run.Libraries, snapshot: snapshot, printed: stop.Session.Printed(),
		omitted: run.Omitted, changed: run.Changed, isPaused: stop.Cause == debugger.CausePause,
	}, nil
}

func (f *FirstRun) close() { f.snapshot.remove() }

// DescribeLaunch tells how a stopped session's program was launched, as far as its debugger knows.
func DescribeLaunch(ctx context.Context, session *debugger.Session) (adapter.Launch, error) {
	if err := checkRepeatable(session, "compare_runs"); err != nil {
		return adapter.Launch{}, err
	}
	stop, err := session.CurrentStop(ctx)
	if err != nil {
		return adapter.Launch{}, fmt.Errorf("how the editor launched this program can be read only at a stop, so set a breakpoint first, as on main: %w", err)
	}
	run, err := indebugger.DescribeRun.Run(ctx, stop.Script(), indebugger.DescribeRunRequest{Thread: stop.ThreadID})
	return planOf(run), err
}

func planOf(run indebugger.DescribeRunAnswer) adapter.Launch {
	plan := adapter.Launch{
		Program: run.Program, Dir: run.Dir, Args: run.Args, Env: map[string]string{}, SourceMap: run.SourceMap,
		OnlyEnv: true, StopAtMain: true, NoStartup: !run.HadStartup,
	}
	for _, entry := range run.Env { // the size of the environment decides where the stack is
		name, value, _ := strings.Cut(entry, "=")
		plan.Env[name] = value
	}
	return plan
}

// secondRun is a session's program, run again to learn what led to that session's stop.
type secondRun struct {
	*debugger.Session
	first  *FirstRun
	passes rowFile
	check  Check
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
	AtNearest func(indebugger.Runner) error
}

// seek launches the program again, runs it to the first run's stop, and says how the two compare.
func (f *FirstRun) seek(ctx context.Context, relaunch Relaunch, recording Recording, deadline time.Time) (_ Check, err error) {
	r := &secondRun{first: f, check: Check{Omitted: f.omitted, Changed: f.changed, firstPrinted: f.printed}}
	if r.passes, err = newRowFile(); err != nil {
		return Check{}, err
	}
	defer r.passes.remove()
	if r.Session, r.check.Notes, err = relaunch(f.plan, f.libraries); err != nil {
		return Check{}, err
	}
	defer func() { _ = r.End(context.WithoutCancel(ctx)) }() // it kills what does not end
	if err := r.seek(ctx, recording, deadline); err != nil {
		return Check{}, fmt.Errorf("the second run failed: %w", err)
	}
	return r.check, nil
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

// seek runs past the nearest pass, unless one matches exactly.
func (r *secondRun) seek(ctx context.Context, recording Recording, deadline time.Time) error {
	main, err := reachMain(ctx, r.Session, deadline)
	if err != nil {
		return err
	}
	if _, err := indebugger.BeginSecondRun.Run(ctx, main.Script(), indebugger.BeginSecondRunRequest{
		Thread: main.ThreadID, Snapshot: r.first.snapshot.Name(), Passes: r.passes.Name(), Subject: recording.Subject,
	}); err != nil {
		return err
	}
	deadline = deadline.Add(-min(endingTime, time.Until(deadline)/4))
	idleLimit := max(time.Until(deadline)/5, doubtLimit)
	// The first run may have been continued past a caught panic or a sanitizer's report, so this one is too.
	for over := false; ; {
		if settled, err := r.compare(ctx, recording); err != nil {
			return err
		} else if settled || over {
			break
		}
		if over, err = r.resume(ctx, recording, deadline, idleLimit); err != nil {
			return err
		}
	}
	r.check.conclude(r.Status(), r.Printed())
	return nil
}

// compare looks at where the second run has stopped, and reports whether going on could tell no more.
func (r *secondRun) compare(ctx context.Context, recording Recording) (settled bool, err error) {
	stop, err := r.CurrentStop(ctx)
	if err != nil {
		return true, ctx.Err() // it has ended, or would not pause
	}
	answer, err := indebugger.CompareStop.Run(ctx, stop.Script(), indebugger.Nothing{})
	if err != nil {
		return true, err
	}
	nearer, settled := r.check.consider(answer.Nearer, r.Printed())
	if nearer {
		r.lastPass = time.Now()
		err = recording.AtNearest(stop.Script())
	}
	return settled, err
}

// resume runs to the next stop, and reports whether the search is over.
func (r *secondRun) resume(ctx context.Context, recording Recording, deadline time.Time, idleLimit time.Duration) (over bool, err error) {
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
			_, _ = r.Pause(watching, time.Second) // failing that, the wait runs out
			gaveUp <- hopeless
		}
	})
	end, err := r.ContinueWith(ctx, func(stop *debugger.Stop, script indebugger.Runner, owner string) error {
		if _, err := indebugger.SeekStop.Run(ctx, script, indebugger.SeekStopRequest{Owner: owner, Ties: r.check.wantsTies()}); err != nil {
			return err
		}
		return recording.Arm(stop, script, owner)
	}, time.Until(deadline))
	stopWatching()
	r.check.GaveUp, r.check.Slow = <-gaveUp, end.Slow
	return r.check.GaveUp || end.Outran || !time.Now().Before(deadline), err
}

// supervise waits for a reason to pause the run, so that a server, which never exits, does not use the whole wait.
// It is hopeless once it has printed what the first run has not, or has kept away from the stop's line for idleLimit, if that is set.
func (r *secondRun) supervise(ctx context.Context, idleLimit time.Duration) (pause, hopeless bool) {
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
		switch output, idle := compareOutput(r.check.firstPrinted, r.Printed()), time.Since(r.lastPass); {
		case output.Relation == Behind:
		case output.isPast() && !r.check.isMatched(), idleLimit > 0 && idle > idleLimit:
			return true, true
		case r.first.isPaused && min(idle, time.Since(began)) > waitingTime:
			return true, false
		}
	}
}
