package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/calls"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
)

const (
	// maxThreads is how many get a tree in the reply.
	maxThreads   = 4
	outlineBytes = 2400
	mostCalled   = 5
)

// Brancher returns the reference that opens a part of a tree.
type Brancher func(debugger.Branch) int

// Calls shows the tree of calls to a depth, or to any if that is 0, and then where the program is.
func (w Writer) Calls(trace investigate.CallTrace, depth int, branch Brancher) string {
	var lines []string
	if tree := trace.Tree; tree != nil {
		lines = slices.Concat([]string{callCount(tree)}, treeWriter{w, tree, depth, branch}.threads(trace.After), callNotes(tree), eachOneLine(trace.Notes...))
	}
	if trace.After.Outran && trace.After.Scene != nil {
		lines = append(lines, "The wait ran out, so the program is paused. Trace again to go on.")
	} else if trace.After.Outran {
		lines = append(lines, "The wait ran out, so the trace has ended and later calls are not recorded.")
	}
	if trace.After.Outran && trace.Slow != "" {
		lines = append(lines, slowRecording(trace.Slow))
	}
	return strings.Join(append(lines, w.Observation(trace.After)), "\n")
}

// calledFunctions lists their indexes, the most called first.
func calledFunctions(tree *calls.Tree) (called []int) {
	for index, count := range tree.Counts {
		if count > 0 {
			called = append(called, index)
		}
	}
	slices.SortStableFunc(called, func(a, b int) int { return tree.Counts[b] - tree.Counts[a] })
	return called
}

func callCount(tree *calls.Tree) string {
	if tree.Total() == 0 {
		return "No calls."
	}
	return fmt.Sprintf("%s of %s:", plural(tree.Total(), "call"), plural(len(calledFunctions(tree)), "function"))
}

// CallsGist counts the calls, and leads to the stop.
func CallsGist(trace investigate.CallTrace) Gist {
	gist := ObservationGist(trace.After)
	if trace.Tree != nil {
		gist.Text = plural(trace.Tree.Total(), "call") + ", then " + gist.Text
	}
	return gist
}

func callNotes(tree *calls.Tree) (notes []string) {
	var unseen []string
	isOptimised, hasUnread := false, false
	for index, traits := range tree.Traits {
		if function := tree.Function(index); function.Role == "" && traits.IsUnseen {
			unseen = append(unseen, tree.Label(index))
		} else if function.Role == "" && function.IsOptimised && function.IsDescribed {
			isOptimised = true
		} else if function.Result != nil && tree.IsUnknown(function.Result) && tree.Counts[index] > 0 {
			hasUnread = true
		}
	}
	if tree.Dropped > 0 {
		notes = append(notes, fmt.Sprintf("%s from the middle of the run were counted and dropped, to bound memory. To keep them, name fewer functions or start later.", plural(tree.Dropped, "call")))
	}
	if len(unseen) > 0 {
		notes = append(notes, fmt.Sprintf("Not recorded, as their first instructions have a breakpoint or are too few: %s.", someNames(unseen)))
	}
	if isOptimised {
		notes = append(notes, "The code is optimised, so inlined calls are missing, and ? is a value that it did not keep.")
	} else if hasUnread {
		notes = append(notes, "? is a result that could not be read; step_out may show it.")
	}
	return notes
}

// A treeWriter writes parts of one tree.
type treeWriter struct {
	Writer
	tree   *calls.Tree
	depth  int
	branch Brancher
}

// threads has the one that stopped last, next to its stop report.
func (t treeWriter) threads(after debugger.Observation) (lines []string) {
	threads := slices.DeleteFunc(slices.Clone(t.tree.Threads), func(thread *calls.Thread) bool { return thread.Count() == 0 })
	if len(threads) == 0 {
		return nil
	}
	if at := slices.IndexFunc(threads, func(thread *calls.Thread) bool {
		return after.Scene != nil && thread.ID == uint64(after.Shown.ThreadID)
	}); at >= 0 {
		stopped := threads[at]
		threads = append(slices.Delete(threads, at, at+1), stopped)
	} else {
		threads = append(threads[1:], threads[0])
	}
	shown := threads[max(len(threads)-maxThreads, 0):]
	if rest := threads[:len(threads)-len(shown)]; len(rest) > 0 {
		lines = append(lines, fmt.Sprintf("%s [ref %d]", plural(len(rest), "more thread"), t.branch(t.threadList(rest))))
	}
	isCut := false
	for i, thread := range shown {
		if len(threads) > 1 {
			lines = append(lines, threadHeading(thread)+":")
		}
		rows, isWhole := t.whole(thread.Roots(), wholeBytes/len(shown), wholeRows/len(shown))
		if !isWhole {
			rows, isCut = t.outline(thread.Roots(), outlineBytes/len(shown)), true
		}
		if lines = append(lines, rows...); !isWhole && i == len(shown)-1 && after.Scene != nil {
			lines = slices.Concat(lines, []string{"Last calls:"}, t.last(thread.Roots()))
		}
	}
	if isCut {
		lines = append(lines, "Most called: "+t.counts(calledFunctions(t.tree), t.tree.Counts, mostCalled))
	}
	return lines
}

// threadHeading has no id for a C library that we cannot ask for it.
func threadHeading(thread *calls.Thread) string {
	if thread.ID >= 1<<32 {
		return "A thread, " + plural(thread.Count(), "call")
	}
	return fmt.Sprintf("Thread %d, %s", thread.ID, plural(thread.Count(), "call"))
}

func (t treeWriter) counts(functions, counts []int, most int) string {
	var texts []string
	for _, index := range functions[:min(len(functions), most)] {
		if texts = append(texts, shortened(oneLine(t.tree.Label(index)), maxTypeBytes)); counts[index] > 1 {
			texts[len(texts)-1] += fmt.Sprintf(" ×%d", counts[index])
		}
	}
	return strings.Join(texts, ", ")
}
