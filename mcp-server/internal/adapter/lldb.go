package adapter

import (
	"regexp"
	"strings"
)

var frameSelection = regexp.MustCompile(`^\s*(fr?a?m?e?\s+se?l?e?c?t?|f|up|down)(\s|$)`)

// SelectsFrame reports whether a raw command changes the debugger's own selected
// frame, which then overrides the frame of later requests until the next resume.
func SelectsFrame(command string) bool {
	return frameSelection.MatchString(command)
}

var errorPrefixes = strings.NewReplacer("Internal debugger error: ", "", "error: ", "")

// TrimError keeps the part of an adapter's error that says what went wrong.
func TrimError(message string) string {
	if strings.Contains(message, "Traceback (most recent call last)") {
		if _, cause, found := strings.Cut(message, "\nException: "); found {
			message = cause
		} else {
			lines := strings.Split(strings.TrimSpace(message), "\n")
			message = lines[len(lines)-1]
		}
	}
	return strings.TrimSpace(errorPrefixes.Replace(message))
}
