package debugger

import (
	"regexp"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// runtimeReportLines is how far back in the output a runtime's report is looked for.
const runtimeReportLines = 1000

// OutputFrom returns the output from the last recent line that matches.
func (s *Session) OutputFrom(first *regexp.Regexp) []OutputLine {
	total := s.Output(inspect.Window{}, "").Total
	lines := s.Output(inspect.Window{Start: max(total-runtimeReportLines, 0), Count: runtimeReportLines}, "").Lines
	for i, line := range slices.Backward(lines) {
		if first.MatchString(line.Text) {
			return lines[i:]
		}
	}
	return nil
}

// Summarised ends the report's output before a line, since the scene tells the rest in fewer words.
func (scene *Scene) Summarised(from int) {
	wanted := max(from-scene.firstNewLine, 0)
	shown := min(wanted, stopLines)
	output := scene.Stop.Session.Output(inspect.Window{Start: from - shown, Count: shown}, "")
	// Runtimes set their reports off with a blank line or a rule.
	for last := len(output.Lines) - 1; last >= 0 && separator.MatchString(output.Lines[last].Text); last-- {
		output.Lines = output.Lines[:last]
	}
	output.Skipped = wanted - shown
	scene.OwnOutput = &output
}

var separator = regexp.MustCompile(`^(={18,}|AddressSanitizer:DEADLYSIGNAL)?$`)
