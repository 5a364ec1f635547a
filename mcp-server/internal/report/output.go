package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// excerptBytes is how much of a report the program's output may take.
const excerptBytes = 4500

// excerpt shows the end of the output. The program's lines are indented, so that they cannot pass for ours.
func excerpt(output debugger.Output) []string {
	if len(output.Lines) == 0 {
		return nil
	}
	if len(output.Lines) == 1 && output.Skipped == 0 {
		return []string{"Output: " + output.Lines[0].Text}
	}
	// Long lines share the room, so that each of the last ones shows.
	width, title := 0, "Output:"
	for _, line := range output.Lines {
		width += len(line.Text)
	}
	if width > excerptBytes {
		width = excerptBytes / len(output.Lines)
	}
	var lines []string
	for _, line := range output.Lines {
		lines = append(lines, "  "+shortened(strings.TrimRight(line.Text, " "), width))
	}
	if output.Skipped > 0 || slices.ContainsFunc(output.Lines, func(line debugger.OutputLine) bool { return len(line.Text) > width }) {
		title = fmt.Sprintf("Output, last %d of %d lines (all: get_output(start=%d)):",
			len(lines), len(lines)+output.Skipped, output.Lines[0].Number-output.Skipped)
	}
	return append([]string{title}, lines...)
}

// Output shows a page of the program's output. With a filter, each line has its number.
func Output(output debugger.Output, start int, filter string) string {
	var page list
	dropped := output.DroppedBytes > 0 && start <= output.DroppedAt
	next := start
	for _, line := range output.Lines {
		if output.DroppedBytes > 0 && line.Number >= output.DroppedAt && (dropped || line.Number > next && filter == "") {
			page.note("(%d bytes were dropped here: a session keeps its first and last MiB.)", output.DroppedBytes)
			dropped = false
		}
		text := "  " + line.Text
		if filter != "" {
			text = fmt.Sprintf("  %d: %s", line.Number, line.Text)
		}
		if !page.add(text) {
			break
		}
		next = line.Number + 1
	}
	switch {
	case output.More || page.count < len(output.Lines):
		again := ""
		if filter != "" {
			again = fmt.Sprintf(", filter=%q", shortened(filter, maxSourceBytes))
		}
		page.note("More (%d lines in all): get_output(start=%d%s)", output.Total, next, again)
	case output.Total == 0 && output.Elsewhere == "":
		page.note("The program has printed nothing.")
	case page.count == 0 && output.Total > 0:
		page.note("No line from %d on matches; there are %d, counted from 0.", start, output.Total)
	}
	if dropped && filter != "" && !output.More {
		page.note("%d dropped bytes were not searched.", output.DroppedBytes)
	}
	if output.Elsewhere != "" {
		page.note("%s", output.Elsewhere)
	}
	return page.String()
}

// Answer says what a program did with the input that it was sent.
func (w Writer) Answer(o debugger.Observation) string {
	switch {
	case o.Status.State == debugger.Stopped && o.Scene == nil:
		return "Sent. The program is stopped, and can read it once it resumes."
	case o.Scene != nil || o.Status.State == debugger.Exited:
		return w.Observation(o)
	case len(o.Output.Lines) == 0:
		return "Sent. The program is running, and has printed nothing in answer. A line must end in a newline."
	default:
		return strings.Join(excerpt(o.Output), "\n")
	}
}
