package inspect

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var terminalCodes = regexp.MustCompile("\x1b([()][0-9A-Za-z]|\\[[0-9;?]*[ -/]*[@-~]|\\][^\a\x1b]*(\a|\x1b\\\\))")

// WithoutColour drops the codes that are for a terminal.
func WithoutColour(line []byte) []byte { return terminalCodes.ReplaceAll(line, nil) }

// Readable drops colour codes, and replaces what is not text.
func Readable(line []byte) string {
	return strings.Map(func(r rune) rune {
		if (unicode.IsControl(r) && r != '\t') || r == '\u2028' || r == '\u2029' {
			return utf8.RuneError
		}
		return r
	}, string(WithoutColour(line)))
}

// Contains searches a line as it is shown, since a colour code may lie within the text sought.
func Contains(line []byte, filter string) bool {
	if filter != "" && bytes.IndexByte(line, '\x1b') >= 0 {
		line = WithoutColour(line)
	}
	return bytes.Contains(line, []byte(filter))
}
