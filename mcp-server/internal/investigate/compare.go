package investigate

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/calls"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Starter runs a program beside its session, and stops it at main. notes say what could not be repeated.
type Starter func() (run *debugger.Session, notes []string, err error)

// CompareRequest describes a session's run, which is the bad one, and a good one.
type CompareRequest struct {
	Bad, Good, BadAgain      Starter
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
	// IsOneRun is set if the good run has the same build and input, so that any difference is the program's own.
	IsOneRun bool

	// OnlyBad and OnlyGood have the most telling first, and Unsteady is what only one of two bad runs reached.
	OnlyBad, OnlyGood, Unsteady []calls.Only
	// First is where the bad run first reached a line of its own, with that line's Source.
	First  *indebugger.CodePlace
	Source string
	// ByLine is unset for two builds. Lines and Functions count what the bad run reached, and Unseen the rows that have no probe.
	ByLine, IsOptimised      bool
	Lines, Functions, Unseen int
}

type comparer struct {
	CompareRequest
	*Comparison
	deadline time.Time
	runs     [thirdRun + 1]waitingRun
}

// CompareRuns runs the bad program and the good one in turn. If they differ it runs the bad one again, to see whether that repeats.
func CompareRuns(ctx context.Context, session *debugger.Session, request CompareRequest, wait time.Duration) (Comparison, error) {
	if err := cmp.Or(checkPatterns(request.Patterns), checkRepeatable(session, "compare_runs")); err != nil {
		return Comparison{}, err
	}
	c := comparer{CompareRequest: request, Comparison: &Comparison{IsOneRun: request.IsSameBuild && request.IsSameInput}, deadline: time.Now().Add(wait - min(endingTime, wait/4))}
	status, printed, compare, purpose := session.Status(), session.Printed(), c.compareLines, indebugger.ForLines
	if request.IsSameInput {
		compare, purpose = c.compareCalls, indebugger.ForCalls
	}
	defer c.launchAll(ctx, purpose)()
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
	passing := func(pass func(*calls.Program, string) calls.Pass) func(*waitingRun) calls.Pass {
		return func(run *waitingRun) calls.Pass { return pass(run.program, run.session.Program) }
	}
	if c.Comparison.Bad, err = c.run(ctx, firstRun, passing(comparison.First)); err != nil {
		return err
	}
	if c.Comparison.Good, err = c.run(ctx, goodRun, passing(comparison.Good)); err == nil && comparison.Differs() {
		_, err = c.run(ctx, thirdRun, passing(comparison.Again))
	}
	c.Parting = new(comparison.Result())
	return err
}

func (c *comparer) compareLines(ctx context.Context) (err error) {
	var runs [3]*calls.Coverage
	var ends [3]RunEnd
	for turn := range thirdRun + 1 {
		if turn == thirdRun {
			c.ByLine = runs[firstRun].LineTable == runs[goodRun].LineTable
			if len(runs[firstRun].Beyond(c.ByLine, nil, runs[goodRun]))+len(runs[goodRun].Beyond(c.ByLine, nil, runs[firstRun])) == 0 {
				break
			}
		}
		ends[turn], err = c.run(ctx, turn, func(run *waitingRun) calls.Pass {
			runs[turn] = calls.NewCoverage(run.lines)
			return runs[turn].Pass(run.recording.unseenLines)
		})
		if err != nil {
			return err
		}
	}
	bad, good, again := runs[firstRun], runs[goodRun], runs[thirdRun]
	c.Comparison.Bad, c.Comparison.Good, c.Unseen = ends[firstRun], ends[goodRun], len(bad.Unseen)
	c.Lines, c.Functions = bad.Counts()
	c.IsOptimised = slices.ContainsFunc(bad.Functions.Functions, func(function indebugger.Function) bool { return function.IsOptimised && function.Path != "" })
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
