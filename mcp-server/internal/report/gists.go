package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
)

const (
	maxGistBytes = 240
	// hoverRows is how many of a place's last hits or writes its hover shows.
	hoverRows = 10
)

// A Gist is a call's result for the person: a few words, the line that it is about, and notes for the source.
type Gist struct {
	Text     string
	Path     string
	Line     int
	Findings []Finding
}

// A Finding is a note for a line of source.
type Finding struct {
	Path         string
	Line         int
	Text, Detail string
	// Topic is set if it outdates the findings on other lines that have the same.
	Topic string
}

// Line makes a text fit one row of a list. It is masked before it is cut, as half of a credential is not recognised.
func (w Writer) Line(text string) string { return shortened(oneLine(w.Masked(text)), maxGistBytes) }

// Brief names a target as the editor's own lists do.
func Brief(target breakpoints.Target) string {
	if target.Path != "" {
		target.Path = filepath.Base(target.Path)
	}
	return target.String()
}

// Point says what a breakpoint of any kind does.
func Point(spec breakpoints.Spec) string {
	var text string
	switch {
	case spec.Traced != "":
		return "Trace at " + spec.Traced
	case spec.Data != "":
		text = "Watchpoint on " + spec.Data
	case spec.LogMessage != "":
		text = fmt.Sprintf("Logpoint at %s: %s", Brief(spec.Target), spec.LogMessage)
	default:
		text = "Breakpoint at " + Brief(spec.Target)
	}
	if spec.Condition != "" {
		text += " if " + spec.Condition
	}
	if spec.HitCondition != "" {
		text += " on hit " + spec.HitCondition
	}
	return text
}

// UnseenSession names a session that has no part in the editor.
func UnseenSession(session *debugger.Session, isSecondRun bool) string {
	if isSecondRun {
		return "Second run of " + session.Name
	}
	return "Headless session of " + session.Name
}

// BreakpointGist is for one that was added or removed.
func BreakpointGist(b breakpoints.Breakpoint) Gist {
	text := Point(b.Spec)
	if text = strings.ToLower(text[:1]) + text[1:]; b.Answered && !b.Bound {
		text += ", not bound"
	}
	return Gist{Text: text, Path: cmp.Or(b.Path, b.BoundPath), Line: cmp.Or(b.BoundLine, b.Line)}
}

// ObservationGist says where a move led.
func ObservationGist(o debugger.Observation) Gist {
	switch {
	case o.Status.State == debugger.Exited:
		return Gist{Text: o.Status.Ending()}
	case o.Unmoved:
		return Gist{Text: "still at the last stop"}
	case o.Scene == nil:
		return Gist{Text: "still " + string(o.Status.State)}
	}
	frame := o.Shown
	gist := Gist{Text: frame.Function, Path: frame.Path, Line: frame.Line}
	if frame.Path != "" {
		gist.Text = Brief(breakpoints.Target{Path: frame.Path, Line: frame.Line}) + " in " + frame.Function
	}
	if why := cause(o.Scene); why != "step" {
		gist.Text += ", " + why
	}
	return gist
}

// TraceGist counts the hits, and gives each traced line its last values.
func (w Writer) TraceGist(trace investigate.Trace) Gist {
	gist := Gist{Text: plural(len(trace.Rows), "hit")}
	for index, line := range trace.Lines {
		var rows []string
		hits := 0
		for number, row := range slices.Backward(trace.Rows) {
			if row.Place != index {
				continue
			}
			if hits++; len(rows) < hoverRows {
				rows = append(rows, fmt.Sprintf("hit %d: %s", number+1, namedValues(trace.Expressions, row.Values)))
			}
		}
		path := cmp.Or(trace.Places[index].Path, trace.Paths[index])
		if gist.Path == "" && line > 0 {
			gist.Path, gist.Line = path, line
		}
		if hits > 0 {
			_, last, _ := strings.Cut(rows[0], ": ")
			slices.Reverse(rows)
			gist.Findings = append(gist.Findings, Finding{path, line, fmt.Sprintf("%s (last of %s)", last, plural(hits, "hit")), strings.Join(rows, "\n"), ""})
		}
	}
	return gist
}

// namedValues takes the one text of the locals, if there are no expressions.
func namedValues(expressions, values []string) string {
	named := slices.Clone(values)
	for i, expression := range expressions {
		named[i] = expression + " = " + values[i]
	}
	return oneLine(strings.Join(named, ", "))
}

// WritesGist counts the writes, and marks the line of the last.
func (w Writer) WritesGist(writes investigate.Writes) Gist {
	if !writes.Check.IsHistory() {
		return Gist{Text: "the second run did not tell"}
	}
	rows, total := w.writeRows(writes)
	gist := Gist{Text: writeCount(writes, total)}
	if writes.Check.Verdict == investigate.Alike {
		gist.Text += " in a run that was not quite the same"
	}
	if total == 0 {
		return gist
	}
	last := writes.LastWrite()
	gist.Path, gist.Line = last.Stack[0].Path, last.Stack[0].Line
	gist.Text += ", the last by " + last.Stack[0].Function
	if !last.Stack[0].Stale {
		text := fmt.Sprintf("last write: %s = %s", writes.Expression, last.Last)
		gist.Findings = []Finding{{gist.Path, gist.Line, text, strings.Join(rows[max(len(rows)-hoverRows, 0):], "\n"), "last write to " + writes.Expression}}
	}
	return gist
}
