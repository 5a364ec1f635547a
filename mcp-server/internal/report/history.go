package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
)

// A table is whole if it leaves room for a stop report. A longer one shows so much of its start and of its end.
const (
	wholeRows  = MaxLines - 50
	wholeBytes = MaxBytes - 2500
	endRows    = 12
	endBytes   = 1500
)

// ends shows the start and the end of a long table, and records the whole.
func ends(rows []string, record Recorder) []string {
	fitting := func(rows func(func(int, string) bool)) (count int) {
		size := 0
		for _, row := range rows {
			if size += len(row); count == endRows || (count > 0 && size > endBytes) {
				break
			}
			count++
		}
		return count
	}
	head, tail := fitting(slices.All(rows)), fitting(slices.Backward(rows))
	if head+tail+1 >= len(rows) || (len(rows) <= wholeRows && len(strings.Join(rows, "\n")) <= wholeBytes) {
		return rows
	}
	middle := fmt.Sprintf("… %d more [ref %d]: debugger_listVariables(variablesReference=%[2]d, start=%d)", len(rows)-head-tail, record(rows), head)
	return slices.Concat(rows[:head], []string{middle}, rows[len(rows)-tail:])
}

// Trace shows the table of hits, and then where the program is.
func (w Writer) Trace(trace investigate.Trace, record Recorder) string {
	var lines, names []string
	for i, line := range trace.Lines {
		place := trace.Places[i]
		switch names = append(names, w.where(place.Target)); {
		case trace.WhyUnbound[i] != "":
			lines = append(lines, fmt.Sprintf("%s had no code when the trace began: %s.", names[i], oneLine(trace.WhyUnbound[i])))
		case line == investigate.Unbound:
			lines = append(lines, fmt.Sprintf("%s had no code when the trace began.", names[i]))
		case place.Line > 0 && line != place.Line:
			lines = append(lines, fmt.Sprintf("%s moved to line %d, the next with code.", names[i], line))
		}
	}
	threaded := slices.ContainsFunc(trace.Rows, func(row indebugger.TraceRow) bool { return row.Thread != trace.Rows[0].Thread })
	cells := func(hit, place, thread string, values []string) string {
		row := []string{hit}
		if len(names) > 1 {
			row = append(row, place)
		}
		if threaded {
			row = append(row, thread)
		}
		return oneLine(strings.Join(append(row, values...), " | "))
	}
	rows := make([]string, len(trace.Rows))
	for i, row := range trace.Rows {
		for column, expression := range trace.Expressions {
			row.Values[column] = w.maskedAs(expression, row.Values[column])
		}
		rows[i] = cells(fmt.Sprint(i+1), names[row.Place], fmt.Sprint(row.Thread), row.Values)
	}
	if trace.Lines != nil {
		lines = append(lines, plural(len(rows), "hit")+" at "+strings.Join(names, ", "))
	}
	if columns := trace.Expressions; len(rows) > 0 {
		if len(columns) == 0 {
			columns = []string{"locals"}
		}
		lines = append(append(lines, cells("hit", "at", "thread", columns)), ends(rows, record)...)
	}
	if trace.Unknown != "" {
		lines = append(lines, "At every hit, "+oneLine(trace.Unknown))
	}
	if trace.After.Outran && trace.After.Scene != nil && trace.After.Status.Outcome.Cause == debugger.CausePause {
		lines = append(lines, "The wait ran out before stopWhen was true, so the program is paused. Trace again to go on.")
	} else if trace.After.Outran {
		lines = append(lines, "The wait ran out, so the trace has ended and later hits are not recorded.")
	}
	return strings.Join(append(lines, w.Observation(trace.After)), "\n")
}

func (w Writer) codePlace(place indebugger.CodePlace) string {
	text := place.Function
	if place.Path != "" {
		text += " at " + w.place(inspect.Frame{Path: place.Path, Line: place.Line})
	}
	if place.Inside != "" {
		text += inside(place.Inside)
	}
	return oneLine(text)
}

// codePlaces is chain for recorded places.
func (w Writer) codePlaces(stack []indebugger.CodePlace) string {
	parts := make([]string, len(stack))
	for i, place := range stack {
		if parts[i] = w.codePlace(place); i > 0 && place.Path != "" && place.Path == stack[i-1].Path && place.Inside == "" {
			parts[i] = oneLine(fmt.Sprint(place.Function, ":", place.Line))
		}
	}
	return strings.Join(parts, " < ")
}

// watchedValue shows a value that a watchpoint saw.
func (w Writer) watchedValue(watchpoint breakpoints.Spec, value string) string {
	expression, _, _ := strings.Cut(watchpoint.Data, " for read")
	return w.maskedAs(expression, value)
}

// access says what a watchpoint saw, and which line did it.
func (w Writer) access(access *debugger.Access) string {
	before, after := w.watchedValue(access.Watchpoint, access.Old), w.watchedValue(access.Watchpoint, access.New)
	if access.Changed {
		return oneLine(fmt.Sprintf("Old: %s, new: %s, written by ", before, after)) + w.codePlace(access.By)
	}
	return oneLine(fmt.Sprintf("Value: %s, unchanged, accessed by ", after)) + w.codePlace(access.By)
}

// Watched confirms a new watchpoint.
func (w Writer) Watched(watched debugger.Watched) string {
	now := w.watchedValue(watched.Spec, watched.Text)
	text := oneLine(fmt.Sprintf("Watchpoint %d on %s (%s at %s), now %s.", watched.ID, watched.Data, plural(watched.Size, "byte"), watched.Address, now))
	if watched.EndsWith != "" {
		text += " It ends when " + oneLine(watched.EndsWith) + " returns."
	}
	return text
}

func (w Writer) writeRows(writes investigate.Writes) (rows []string, total int) {
	for i, run := range writes.Runs {
		stack := run.Allocator
		if stack == "" {
			stack, w.named = w.codePlaces(run.Stack), cmp.Or(w.named, run.Stack[0].Path)
		}
		if run.Event != "" {
			rows = append(rows, eventRow(run, stack, slices.ContainsFunc(writes.Runs[:i], func(earlier investigate.WriteRun) bool { return earlier.Event == run.Event })))
			continue
		}
		run.First, run.Last = w.maskedAs(writes.Expression, run.First), w.maskedAs(writes.Expression, run.Last)
		what := fmt.Sprintf("%d. %s", total+1, run.Last)
		if run.Count > 1 {
			what = fmt.Sprintf("%d-%d. %s … %s", total+1, total+run.Count, run.First, run.Last)
		}
		if run.Outside != "" {
			what += " (" + run.Outside + ")"
		}
		rows, total = append(rows, oneLine(what)+" by "+stack), total+run.Count
	}
	return rows, total
}

func eventRow(run investigate.WriteRun, stack string, isRepeat bool) string {
	by := " by " + stack
	switch {
	case run.Event == indebugger.Skipped:
		return fmt.Sprintf("(not watched while %s was passed %s)", stack, plural(run.Size, "time"))
	case run.Event == indebugger.Freed:
		return "freed" + by
	case isRepeat:
		by = " again" + by
	}
	return fmt.Sprintf("allocated%s (%s, offset %d)", by, plural(run.Size, "byte"), run.Offset)
}

// writeCount does not pass for the total where some were not watched.
func writeCount(writes investigate.Writes, total int) string {
	if slices.ContainsFunc(writes.Runs, func(run investigate.WriteRun) bool { return run.Event == indebugger.Skipped }) {
		return "at least " + plural(total, "write")
	}
	return plural(total, "write")
}

// lastLives folds the earlier blocks that a long history has had at an address. A stale pointer is most often to the last but one.
func lastLives(runs []investigate.WriteRun, rows []string, record Recorder) []string {
	const lives, longHistory = 2, 2500
	var starts []int
	for i, run := range runs {
		if run.Event == indebugger.Allocated {
			starts = append(starts, i)
		}
	}
	if len(starts) <= lives || len(strings.Join(rows, "\n")) <= longHistory {
		return ends(rows, record)
	}
	from := starts[len(starts)-lives]
	earlier := fmt.Sprintf("… %s at this address [ref %d]", plural(len(starts)-lives, "earlier block"), record(rows[:from]))
	return append([]string{earlier}, ends(rows[from:], record)...)
}

// Writes lists the writes to some memory, oldest first.
func (w Writer) Writes(writes investigate.Writes, record Recorder) string {
	rows, total := w.writeRows(writes)
	check := writes.Check
	if !check.HasArrived() {
		lines := w.secondRunFault(check)
		if total > 0 {
			lines = append(lines, fmt.Sprintf("The second run's own %s to %s, which this run may not have made: [ref %d]",
				plural(total, "write"), oneLine(writes.Expression), record(rows)))
		}
		return strings.Join(append(lines, "To see this program's writes as they happen, call restart_debugging, then add_watchpoint."), "\n")
	}
	if check.Nearest.SubjectMoved {
		return movedSubject(writes.Expression)
	}
	first := fmt.Sprintf("%s = %s, after %s", writes.Expression, writes.Now, writeCount(writes, total))
	if writes.AtMain != "" {
		first += " (it was " + w.maskedAs(writes.Expression, writes.AtMain) + " at the start of main)"
	}
	lines := slices.Concat(fromSecondRun(check, oneLine(first)), writes.Notes, lastLives(writes.Runs, rows, record))
	if writes.Source != "" {
		lines = append(lines, "Last write: "+shortened(writes.Source, maxSourceBytes))
	}
	if total > 0 && writes.LastWrite().Locals != "" {
		lines = append(lines, "Locals after it: "+oneLine(withoutAddresses(writes.LastWrite().Locals)))
	}
	return strings.Join(lines, "\n")
}
