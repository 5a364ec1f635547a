package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/calls"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

const (
	indent = "  "
	// An outline shows all of so few siblings. Of more, it shows the largest, if each has a good part of their calls.
	fewSiblings, largestSiblings, goodPart = 5, 3, 8
	// The last calls are so many on each of the innermost levels.
	lastLevels, lastSiblings = 3, 4
	pageOfCalls              = 50
	// refBytes is about what a count and a reference add to a row.
	refBytes = 30
)

func (t treeWriter) text(call calls.Call) string {
	if call.IsGap() {
		return fmt.Sprintf("… %s dropped", plural(call.Count(), "call"))
	}
	return oneLine(shortenedCall(call.Text(t.maskedAs)))
}

// closed writes a call without those within it.
func (t treeWriter) closed(call calls.Call) string {
	if call.IsGap() || call.Inner() == 0 {
		return t.text(call)
	}
	return fmt.Sprintf("%s, %s within [ref %d]", t.text(call), plural(call.Inner(), "call"), t.branch(t.opened(call)))
}

func (t treeWriter) opensAt(level int) bool { return t.depth == 0 || level+1 < t.depth }

// A row is a call that is written once its place in the reply is certain, so that no reference is made in vain.
type row struct {
	call    calls.Call
	level   int
	repeats int
	isOpen  bool
	// folded is set in place of call, with its text.
	folded *calls.Siblings
	text   string
}

func (t treeWriter) write(rows []row) []string {
	lines := make([]string, len(rows))
	for i, each := range rows {
		switch {
		case each.folded != nil:
			lines[i] = fmt.Sprintf("%s [ref %d]", each.text, t.branch(t.page(*each.folded)))
		case each.isOpen:
			lines[i] = t.text(each.call)
		default:
			lines[i] = t.closed(each.call)
		}
		if lines[i] = strings.Repeat(indent, each.level) + lines[i]; each.repeats > 0 {
			lines[i] += fmt.Sprintf(" ×%d", each.repeats+1)
		}
	}
	return lines
}

func (t treeWriter) size(rows ...row) (bytes int) {
	for _, each := range rows {
		if bytes += len(indent)*each.level + len(each.text) + 1; each.folded == nil {
			bytes += len(t.text(each.call))
		}
		if each.folded != nil || (!each.isOpen && each.call.Inner() > 0) {
			bytes += refBytes
		}
	}
	return bytes
}

// whole writes every call, with equal ones in a row as one, unless that is too long.
func (t treeWriter) whole(siblings calls.Siblings, bytes, lines int) ([]string, bool) {
	var rows []row
	var add func(calls.Siblings, int) bool
	add = func(siblings calls.Siblings, level int) bool {
		last := -1
		for call := range siblings.All() {
			if last >= 0 && call.IsLike(rows[last].call) {
				rows[last].repeats++
				continue
			}
			last, rows = len(rows), append(rows, row{call: call, level: level, isOpen: t.opensAt(level)})
			if bytes -= t.size(rows[last]); bytes < 0 || len(rows) > lines || (rows[last].isOpen && !add(call.Children(), level+1)) {
				return false
			}
		}
		return true
	}
	if !add(siblings, 0) {
		return nil, false
	}
	return t.write(rows), true
}

// outline opens the calls that made the most others, for as long as there is room.
func (t treeWriter) outline(siblings calls.Siblings, bytes int) []string {
	rows, tried := t.level(siblings, 0), map[calls.Call]bool{}
	for bytes -= t.size(rows...); len(tried) < wholeRows; {
		best := -1
		for i, each := range rows {
			if each.folded == nil && !tried[each.call] && !each.call.IsGap() && each.call.Inner() > 0 && t.opensAt(each.level) &&
				(best < 0 || each.call.Inner() > rows[best].call.Inner()) {
				best = i
			}
		}
		if best < 0 {
			break
		}
		inner := t.level(rows[best].call.Children(), rows[best].level+1)
		if bytes -= t.size(inner...) - refBytes; bytes < 0 {
			break
		}
		tried[rows[best].call], rows[best].isOpen = true, true
		rows = slices.Insert(rows, best+1, inner...)
	}
	return t.write(rows)
}

// level shows a few of some siblings, and folds the rest.
func (t treeWriter) level(siblings calls.Siblings, level int) (rows []row) {
	var first, largest []calls.Call
	var last calls.Call
	count, total := 0, 0
	for call := range siblings.All() {
		if last, count, total = call, count+1, total+call.Count(); count <= fewSiblings {
			first = append(first, call)
		}
		if len(largest) < largestSiblings || call.Count() > largest[len(largest)-1].Count() {
			largest = append(largest, call)
			slices.SortStableFunc(largest, func(a, b calls.Call) int { return b.Count() - a.Count() })
			largest = largest[:min(len(largest), largestSiblings)]
		}
	}
	shown := first
	if count > fewSiblings {
		if shown = slices.DeleteFunc(largest, func(call calls.Call) bool { return call.Count()*goodPart < total || call.Count() == 1 }); len(shown) == 0 {
			shown = append(t.endsOfCommonest(siblings), first[0], last)
		} else if last.IsInProgress() {
			shown = append(shown, last)
		}
	}
	rest := siblings
	for call := range siblings.All() {
		if slices.Contains(shown, call) {
			rows, rest = append(append(rows, t.fold(rest.Before(call), level)...), row{call: call, level: level}), rest.After(call)
		}
	}
	return append(rows, t.fold(rest, level)...)
}

// endsOfCommonest returns the first and the last call of the function that has the most.
func (t treeWriter) endsOfCommonest(siblings calls.Siblings) []calls.Call {
	counts, firsts := make([]int, t.tree.Count()), map[int]calls.Call{}
	var last calls.Call
	most := 0
	for call := range siblings.All() {
		function := call.Function()
		if counts[function]++; counts[function] == 1 {
			firsts[function] = call
		}
		if counts[function] >= most {
			most, last = counts[function], call
		}
	}
	return []calls.Call{firsts[last.Function()], last}
}

func (t treeWriter) fold(siblings calls.Siblings, level int) []row {
	var functions []int
	var only calls.Call
	counts, count, total := make([]int, t.tree.Count()), 0, 0
	for only = range siblings.All() {
		if count, total = count+1, total+only.Count(); only.IsGap() {
			continue
		}
		if counts[only.Function()]++; counts[only.Function()] == 1 {
			functions = append(functions, only.Function())
		}
	}
	switch count {
	case 0:
		return nil
	case 1:
		return []row{{call: only, level: level}}
	}
	slices.SortStableFunc(functions, func(a, b int) int { return counts[b] - counts[a] })
	const named = 2
	text := "… " + t.counts(functions, counts, named)
	if len(functions) > named || total > count {
		text += fmt.Sprintf(", %d calls in all", total)
	}
	return []row{{level: level, folded: &siblings, text: text}}
}

// last shows the latest calls on the innermost levels that were in progress.
func (t treeWriter) last(siblings calls.Siblings) []string {
	var levels [][]calls.Call
	for isOpen := true; isOpen && !siblings.IsEmpty(); {
		var latest []calls.Call
		for call := range siblings.All() {
			latest = append(latest[max(len(latest)-2*lastSiblings+1, 0):], call)
		}
		newest := latest[len(latest)-1]
		levels, siblings, isOpen = append(levels, latest), newest.Children(), newest.IsInProgress() && t.opensAt(len(levels))
	}
	var rows []row
	levels = levels[max(len(levels)-lastLevels, 0):]
	for level, latest := range levels {
		isInnermost := level == len(levels)-1
		if !isInnermost || len(levels) == lastLevels {
			latest = latest[max(len(latest)-lastSiblings, 0):]
		}
		for i, call := range latest {
			rows = append(rows, row{call: call, level: level, isOpen: !isInnermost && i == len(latest)-1})
		}
	}
	return t.write(rows)
}

// opened is the branch of one call.
func (t treeWriter) opened(call calls.Call) debugger.Branch {
	return func(window inspect.Window) string {
		return t.text(call) + "\n" + indent + strings.ReplaceAll(t.branchOf(call.Children())(window), "\n", "\n"+indent)
	}
}

func (t treeWriter) branchOf(siblings calls.Siblings) debugger.Branch {
	return func(window inspect.Window) string {
		if window != (inspect.Window{}) {
			return t.page(siblings)(window)
		}
		lines, isWhole := t.whole(siblings, wholeBytes, wholeRows)
		if !isWhole {
			lines = t.outline(siblings, outlineBytes)
		}
		return strings.Join(lines, "\n")
	}
}

// page is the branch of some siblings, which lists them in order.
func (t treeWriter) page(siblings calls.Siblings) debugger.Branch {
	return func(window inspect.Window) string {
		if window == (inspect.Window{}) {
			if lines, isWhole := t.whole(siblings, wholeBytes, wholeRows); isWhole {
				return strings.Join(lines, "\n")
			}
		}
		var lines list
		count, isFull := 0, false
		for call := range siblings.All() {
			if count++; count > window.Start && !isFull {
				isFull = !lines.add(t.closed(call)) || lines.count == cmp.Or(window.Count, pageOfCalls)
			}
		}
		if next := window.Start + lines.count; lines.count == 0 {
			lines.note("It has only %s, counted from 0.", plural(count, "call"))
		} else if next < count {
			lines.note("%d more: ask again with start=%d", count-next, next)
		}
		return lines.String()
	}
}

func (t treeWriter) threadList(threads []*calls.Thread) debugger.Branch {
	return func(window inspect.Window) string {
		var lines list
		for _, thread := range inspect.Of(window.Or(pageOfCalls), threads) {
			lines.add(fmt.Sprintf("%s [ref %d]", threadHeading(thread), t.branch(t.branchOf(thread.Roots()))))
		}
		if next := window.Start + lines.count; next < len(threads) {
			lines.note("%d more: ask again with start=%d", len(threads)-next, next)
		}
		return lines.String()
	}
}
