package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// maxSourceBytes is where a line of source is shortened; the file has the rest.
const maxSourceBytes = 160

// sourceLines marks a frame's line, and drops the indent that all share. The line before is kept if it is
// code of the same function, which may have made the values, and the line after if the statement goes on.
func sourceLines(source []inspect.SourceLine, frame inspect.Frame, isFirst bool) (lines []string) {
	at := slices.IndexFunc(source, func(line inspect.SourceLine) bool { return line.Number == frame.Line })
	if at < 0 {
		return nil
	}
	current := source[at].Text
	source = slices.DeleteFunc(slices.Clone(source), func(line inspect.SourceLine) bool {
		switch {
		case line.Number == frame.Line:
			return strings.TrimSpace(line.Text) == ""
		case !strings.ContainsFunc(line.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
			return true
		case line.Number > frame.Line:
			return statementEnd.MatchString(current)
		default:
			return isFirst || opens(line.Text, frame.Function) || opens(current, frame.Function)
		}
	})
	shared, width := maxSourceBytes, 0
	for _, line := range source {
		shared, width = min(shared, len(line.Text)-len(strings.TrimLeft(line.Text, " \t"))), len(fmt.Sprint(line.Number))
	}
	for _, line := range source {
		mark := " "
		if line.Number == frame.Line {
			mark = ">"
		}
		lines = append(lines, fmt.Sprintf("%s %*d  %s", mark, width, line.Number, shortened(line.Text[shared:], maxSourceBytes)))
	}
	return lines
}

var (
	statementEnd = regexp.MustCompile(`[;{}]\s*(//.*|/\*.*)?$`)
	// header has a function's name in its group. Only words, which give its type, come before that.
	header = regexp.MustCompile(`^[\s\w:<>,*&~]*?(\w+)(?:<[^(]*>)?\(.*\{`)
)

// opens reports whether a line is the start of a function's definition.
func opens(line, function string) bool {
	match := header.FindStringSubmatch(line)
	name, _, _ := strings.Cut(function, "<")
	return match != nil && match[1] == name[strings.LastIndexAny(name, ":.")+1:] && !slices.Contains([]string{"if", "while", "match"}, strings.Fields(line)[0])
}
