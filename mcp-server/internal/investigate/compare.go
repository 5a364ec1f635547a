package investigate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/calls"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes"
)

// Starter runs a program beside its session, and stops it at main. notes say what could not be repeated.
type Starter func() (run *debugger.Session, notes []string, err error)

// CompareRequest describes a session's run, which is the bad one, and a good one.
type CompareRequest struct {
	Bad, Good                Starter
	IsSameBuild, IsSameInput bool
	Patterns                 []string
	Mask                     calls.Mask
}

// RunEnd is how far one of the runs got.
type RunEnd struct {
	Status debugger.Status
	// Failure is the crash that ended it, if one did, and Stack the user's frames there.
	Failure string
	Stack   []inspect.Frame
	// IsWhole is set if it came to its own end, and Outran if its time ran out first.
	IsWhole, Outran bool

	printed debugger.Printed
}

// Comparison is where two runs part. It has Parting for one input, and the lines for two.
type Comparison struct {
	Bad, Good RunEnd
	Limits
	// Session is the output of the session's run beside the bad one's, and SessionEnd how that ended, if they do not match.
	Session    *OutputComparison
	SessionEnd *debugger.Status
	// Output is the bad run's beside the good one's.
	Output  OutputComparison
	Parting *calls.Parting

	// OnlyBad and OnlyGood have the most telling first, and Unsteady is what only one of two bad runs reached.
	OnlyBad, OnlyGood, Unsteady []calls.Only
	// First is where the bad run first reached a line of its own, with that line's Source.
	First  *indebugger.CodePlace
	Source string
	// ByLine is unset for two builds. Lines and Functions count what the bad run reached, and Unseen the rows that have no probe.
	ByLine                   bool
	Lines, Functions, Unseen int
}

type comparer struct {
	CompareRequest
	*Comparison
	deadline time.Time
	// known has the functions of each executable.
	known map[string]*calls.Program
}

// CompareRuns runs the bad program and the good one in turn. If they differ it runs the bad one again, to see whether that repeats.
func CompareRuns(ctx context.Context, session *debugger.Session, request CompareRequest, wait time.Duration) (Comparison, error) {
	if err := cmp.Or(checkPatterns(request.Patterns), checkRepeatable(session, "compare_runs")); err != nil {
		return Comparison{}, err
	}
	c := comparer{CompareRequest: request, Comparison: &Comparison{}, deadline: time.Now().Add(wait - min(endingTime, wait/4)), known: map[string]*calls.Program{}}
	status, printed, compare := session.Status(), session.Printed(), c.compareLines
	if request.IsSameInput {
		compare = c.compareCalls
	}
	if err := compare(ctx); err != nil {
		return Comparison{}, err
	}
	c.checkAgainst(status, printed)
	if c.Output = compareOutput(c.Comparison.Bad.printed, c.Comparison.Good.printed); c.Output.Relation == Behind && !c.Comparison.Good.IsWhole ||
		c.Output.Relation == Ahead && !c.Comparison.Bad.IsWhole {
		c.Output = OutputComparison{}
	}
	return *c.Comparison, nil
}

// checkAgainst compares the bad run with the session's own, as far as that has got.
func (c *comparer) checkAgainst(status debugger.Status, printed debugger.Printed) {
	bad, hasEnded := c.Comparison.Bad, status.ExitCode != nil || status.Signal != ""
	output := compareOutput(printed, bad.printed)
	if output.Relation == Conflicting || (output.Relation == Behind && bad.IsWhole) || (output.Relation == Ahead && hasEnded) {
		c.Session = &output
	} else if hasEnded && bad.IsWhole && status.Ending() != bad.Status.Ending() {
		c.SessionEnd = &status
	}
}

func (c *comparer) compareCalls(ctx context.Context) (err error) {
	comparison := calls.NewComparison(c.Mask)
	passing := func(pass func(*calls.Program, string) calls.Pass) setUp {
		return func(program *calls.Program, path string) (probes.Request, func([]int) calls.Pass) {
			return probes.Request{Purpose: indebugger.ForCalls}, func([]int) calls.Pass { return pass(program, path) }
		}
	}
	if c.Comparison.Bad, err = c.run(ctx, firstRun, indebugger.ForCalls, passing(comparison.First)); err != nil {
		return err
	}
	if c.Comparison.Good, err = c.run(ctx, goodRun, indebugger.ForCalls, passing(comparison.Good)); err == nil && comparison.Differs() {
		_, err = c.run(ctx, thirdRun, indebugger.ForCalls, passing(comparison.Again))
	}
	c.Parting = new(comparison.Result())
	return err
}

func (c *comparer) compareLines(ctx context.Context) (err error) {
	var runs [3]*calls.Coverage
	var ends [3]RunEnd
	tables := map[*calls.Program]*calls.LineTable{}
	c.ByLine = c.IsSameBuild
	for turn := range thirdRun + 1 {
		if turn == thirdRun && len(runs[firstRun].Beyond(c.ByLine, nil, runs[goodRun]))+len(runs[goodRun].Beyond(c.ByLine, nil, runs[firstRun])) == 0 {
			break
		}
		ends[turn], err = c.run(ctx, turn, indebugger.ForLines, func(program *calls.Program, _ string) (probes.Request, func([]int) calls.Pass) {
			if tables[program] == nil {
				tables[program] = calls.NewLineTable(program)
			}
			runs[turn] = calls.NewCoverage(tables[program])
			return probes.Request{Purpose: indebugger.ForLines, Lines: tables[program].Addresses}, runs[turn].Pass
		})
		if err != nil {
			return err
		}
	}
	bad, good, again := runs[firstRun], runs[goodRun], runs[thirdRun]
	c.Comparison.Bad, c.Comparison.Good, c.Unseen = ends[firstRun], ends[goodRun], len(bad.Unseen)
	c.Lines, c.Functions = bad.Counts()
	if again == nil {
		return nil
	}
	if c.OnlyGood = good.Beyond(c.ByLine, nil, bad, again); ends[firstRun].IsWhole && ends[thirdRun].IsWhole {
		c.Unsteady = append(bad.Beyond(c.ByLine, nil, again), again.Beyond(c.ByLine, nil, bad)...)
	} else {
		again = nil
	}
	if c.OnlyBad = bad.Beyond(c.ByLine, again, good); len(c.OnlyBad) > 0 && c.ByLine {
		c.First = new(c.OnlyBad[0].Place)
		c.Source = sourceLine(*c.First)
	}
	rank(c.OnlyBad, c.Comparison.Bad.Stack)
	rank(c.OnlyGood, nil)
	return nil
}

func sourceLine(place indebugger.CodePlace) (text string) {
	for _, line := range inspect.SourceLines(place.Path, place.Line, place.Line) {
		text = strings.TrimSpace(line.Text)
	}
	return text
}

// rank puts first the functions that the run failed in, and then those that led to the most lines.
func rank(found []calls.Only, failure []inspect.Frame) {
	depth := func(one calls.Only) int {
		if at := slices.IndexFunc(failure, func(frame inspect.Frame) bool { return frame.Function == one.Place.Function }); at >= 0 {
			return at
		}
		return len(failure)
	}
	slices.SortStableFunc(found, func(a, b calls.Only) int { return cmp.Or(depth(a)-depth(b), b.Weight-a.Weight) })
}

// A turn is one of a comparison's runs.
type turn int

const (
	firstRun turn = iota
	goodRun
	thirdRun
)

// setUp says what to probe, and how to go through the records once the probes that could not be set are known.
type setUp func(program *calls.Program, path string) (probes.Request, func(unseenLines []int) calls.Pass)

// recordingOwner is no move's, so that the probes outlast the stops on the way.
const recordingOwner = "recording/"

// run gives each turn an equal share of the time that is left.
func (c *comparer) run(ctx context.Context, which turn, purpose indebugger.Purpose, prepare setUp) (end RunEnd, err error) {
	start, name := c.CompareRequest.Bad, "this program"
	if which == goodRun {
		start, name = c.CompareRequest.Good, "the good run"
	}
	session, notes, err := start()
	if err != nil {
		return end, err
	}
	defer func() { _ = session.End(context.WithoutCancel(ctx)) }() // it kills what does not end
	stop, err := reachMain(ctx, session, c.deadline)
	program := c.known[session.Program]
	if err == nil && program == nil {
		program, err = findWanted(ctx, stop, c.Patterns, purpose)
		c.known[session.Program] = program
	}
	if err != nil {
		return end, fmt.Errorf("cannot record %s: %w", name, err)
	}
	request, passFor := prepare(program, session.Program)
	recording, err := startRecorder(ctx, stop.Script(), recordingOwner, program, request)
	defer recording.close()
	if err != nil {
		return end, fmt.Errorf("cannot record %s: %w", name, err)
	}
	running, cutShort := context.WithCancel(ctx)
	defer cutShort()
	pass := passFor(recording.unseenLines)
	finish := recording.follow(func(record *probes.Record) {
		if !pass.Take(record) && (which != goodRun || recording.Slow != "") { // the good run's output is still wanted
			cutShort()
		}
	})
	end, err = runToEnd(running, session, time.Until(c.deadline)/time.Duration(thirdRun+1-which))
	finish()
	pass.End(end.IsWhole)
	c.Slow, c.Notes = cmp.Or(c.Slow, recording.Slow), slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Notes, notes, recording.Notes))))
	if running.Err() != nil {
		err = ctx.Err()
	}
	return end, err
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
