package setup

import (
	"encoding/json"
	"strings"
)

const whitespace = " \t\r\n"

// lineEnding is the last one in the text, which is where lines are added.
func lineEnding(text string) string {
	if strings.HasSuffix(text[:lineStart(text, len(text))], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func lineNumber(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

func lineEnd(text string, offset int) int {
	return offset + strings.IndexAny(text[offset:]+"\n", "\r\n")
}

// indentAt returns the indentation of the line that holds offset.
func indentAt(text string, offset int) string {
	line := text[lineStart(text, offset):offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// quote and quoteList write what JSON and TOML both read.
func quote(value string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

func quoteList(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = quote(value)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
