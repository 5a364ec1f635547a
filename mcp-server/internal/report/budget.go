// Package report turns the engine's results into the text that an agent reads,
// within the reply budget. It does no I/O.
package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// The most that one reply may hold: the least that any known MCP client passes on whole.
const (
	MaxBytes = 8000
	MaxLines = 250
)

const (
	// A list stops here, which leaves room for notices and the line that says how to go on.
	listBytes = MaxBytes - 800
	listLines = MaxLines - 10
	// maxLineBytes is where a recorded line is broken, so that paging by lines reaches every byte.
	maxLineBytes = 2000
)

// Recorder keeps text and returns the reference that reads it.
type Recorder func(lines []string) int

// Fit returns text if it is within the budget. Otherwise it records the whole,
// and returns the start with the call that gets the rest.
func Fit(text string, record Recorder) string {
	text = inert(text)
	if len(text) <= MaxBytes && strings.Count(text, "\n") < MaxLines {
		return text
	}
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		indent := "" // keeps the rest of a line from passing for one of ours
		for len(line) > maxLineBytes {
			head := prefix(line, maxLineBytes)
			lines, line, indent = append(lines, indent+head+`\`), line[len(head):], "  "
		}
		lines = append(lines, indent+line)
	}
	return Recorded(record(lines), lines, inspect.Window{})
}

// Recorded shows a page of recorded text.
func Recorded(ref int, lines []string, window inspect.Window) string {
	if window.Start >= len(lines) {
		return fmt.Sprintf("Ref %d has only %d lines, counted from 0.", ref, len(lines))
	}
	var page list
	for _, line := range inspect.Of(window.Or(listLines), lines) {
		if !page.add(line) {
			break
		}
	}
	if next := window.Start + page.count; next < len(lines) {
		page.note("%d more lines [ref %d]: debugger_listVariables(variablesReference=%d, start=%d)", len(lines)-next, ref, ref, next)
	}
	return page.String()
}

// list collects lines until the budget is used.
type list struct {
	lines []string
	bytes int
	// count is how many items were added, not counting notes.
	count int
}

// add reports whether the item fitted. The first always does, so that paging advances.
func (l *list) add(line string) bool {
	if l.count > 0 && (l.bytes+len(line) > listBytes || len(l.lines) >= listLines) {
		return false
	}
	l.note("%s", line)
	l.count++
	return true
}

func (l *list) note(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	l.lines, l.bytes = append(l.lines, line), l.bytes+len(line)+1
}

func (l *list) String() string { return strings.Join(l.lines, "\n") }

// prefix returns at most limit bytes of text, without splitting a character.
func prefix(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}
