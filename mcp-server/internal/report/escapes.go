package report

import (
	"fmt"
	"strings"
	"unicode"
)

// Text from the program must never start a line, where it could pass for ours. Each writer
// keeps line feeds out with oneLine; Fit spells out whatever else a reader might break at.

var oneLine = strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace

func eachOneLine(texts ...string) (lines []string) {
	for _, text := range texts {
		if text != "" {
			lines = append(lines, oneLine(text))
		}
	}
	return lines
}

func isLayout(r rune) bool {
	return (unicode.IsControl(r) && r != '\n' && r != '\t') || r == '\u2028' || r == '\u2029'
}

// inert escapes control characters as JSON does, since a reply may be that.
func inert(text string) string {
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\r\n", "\n"), "\uFFFD")
	if !strings.ContainsFunc(text, isLayout) {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if isLayout(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
