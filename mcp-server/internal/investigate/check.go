package investigate

import (
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Verdict says whether a second run can stand for the first.
type Verdict int

// The verdicts.
const (
	// Unfinished means that it was ended before it reached the stop, or was seen to differ.
	Unfinished Verdict = iota
	Different
	// Alike means that only a seed, a time or a process id seems to differ. Its history is told as the second run's own.
	Alike
	Same
)

// Check is how a second run compares with the first one's stop.
type Check struct {
	Verdict Verdict
	// Nearest is the pass that was most like the stop, or nil if there was none.
	Nearest *indebugger.Likeness
	Output  OutputComparison
	// End is where the second run was left. GaveUp is set if that was before its time ran out.
	End    debugger.Status
	GaveUp bool
	// Slow is the place that held it up, if its time ran out.
	Slow *indebugger.SlowPlace
	// Omitted counts the variables that were not compared.
	Omitted int
	// Changed is set when an expression assigned something in the first run, or called a function.
	Changed bool
	// Notes say what could not be repeated.
	Notes []string

	firstPrinted debugger.Printed
}

// HasArrived reports whether the second run came to the first one's stop.
func (c *Check) HasArrived() bool { return c.Verdict == Same || c.Verdict == Alike }

// IsHistory reports whether what the second run did may be told.
func (c *Check) IsHistory() bool { return c.HasArrived() && !c.Nearest.SubjectMoved }

// PassedNearest reports whether the nearest pass is the one that answers to the stop, as far as can be told.
func (c *Check) PassedNearest() bool {
	return c.Nearest != nil && (c.Verdict != Unfinished || c.GaveUp)
}

func (c *Check) hasSameState() bool { return c.Nearest != nil && c.Nearest.Differences == 0 }

func (c *Check) isMatched() bool { return c.hasSameState() && c.Output.Relation == Equal }

// wantsTies is for a state that repeats, where only the output tells the passes apart.
func (c *Check) wantsTies() bool { return c.hasSameState() && c.Output.Relation == Behind }

// consider takes a stop of the second run, with its likeness if its state is the nearest so far.
func (c *Check) consider(likeness *indebugger.Likeness, printed debugger.Printed) (isNearest, settled bool) {
	output := compareOutput(c.firstPrinted, printed)
	if likeness == nil || (output.isPast() && c.hasSameState()) {
		return false, output.isPast()
	}
	c.Nearest, c.Output = likeness, output
	return true, output.isPast() || (c.isMatched() && likeness.Doubts == 0)
}

// conclude gives the verdict, once the second run has gone as far as it will.
func (c *Check) conclude(end debugger.Status, printed debugger.Printed) {
	c.End = end
	final, ended := compareOutput(c.firstPrinted, printed), end.State == debugger.Exited && end.Lost == ""
	switch {
	case c.isMatched():
		c.Verdict = Same
	case c.wantsTies() && c.Changed && (final.Relation == Equal || final.Relation == Ahead):
		// A call from an expression, such as fflush, brought out in the first run what this one held back.
		c.Verdict, c.Output = Same, OutputComparison{Skipped: final.Skipped, LostAt: final.LostAt}
	case c.Nearest != nil && c.Nearest.ByChance && c.Output.Relation == Equal && !c.Changed && (final.Relation == Ahead || final.Relation == Equal && (ended || c.GaveUp)):
		c.Verdict = Alike
	case final.isPast() || ended:
		c.Verdict = Different
		if c.Nearest == nil || final.Relation == Conflicting || final.Relation == Behind {
			c.Output = final
		} else if !c.hasSameState() && c.Output.Relation == Behind {
			c.Output = OutputComparison{} // it printed that later
		}
	}
	if near := c.Nearest; near != nil {
		for i := range near.Callers {
			near.Callers[i] = inspect.ShortPlace(near.Callers[i])
		}
		for i := range near.Values {
			near.Values[i].Function = inspect.ShortFunctionName(near.Values[i].Function)
		}
	}
}
