package moves

import (
	"fmt"
	"regexp"
	"strings"
)

// padding matches the lines of a reply that repeat the source or show values.
var padding = regexp.MustCompile(`(?m)^(?:[> ] +\d+  |Locals: |Changed: ).*\n`)

// account gives what is needed to understand a fault: the program, the breakpoints, and the last calls.
func (g *game) account(calls int) string {
	var text strings.Builder
	for i, l := range g.lines[1:] {
		fmt.Fprintf(&text, "%3d %s\n", i+1, l.text)
	}
	for _, r := range g.rules {
		fmt.Fprintf(&text, "Set: %s, condition %q, hitCondition %q, logs %t\n", r, r.condition.text, r.hitCondition, r.logs)
	}
	for _, call := range g.calls[max(len(g.calls)-calls, 0):] {
		fmt.Fprintf(&text, "%.1200s", padding.ReplaceAllString(strings.ReplaceAll(call, g.dir+"/", "")+"\n", ""))
	}
	return text.String()
}
