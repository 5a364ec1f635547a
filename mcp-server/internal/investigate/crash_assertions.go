package investigate

import (
	"regexp"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// failureHeads matches the first line of what each test framework prints at a failure. Its group begins the message.
var failureHeads = map[string]*regexp.Regexp{
	"GoogleTest": regexp.MustCompile(`(?:unknown file|:\d+): Failure()$`),
	"Catch2":     regexp.MustCompile(`:\d+: .*FAILED:()`),
	"doctest":    regexp.MustCompile(`:\d+: .*?ERROR: (.*)`),
}

// lineBreak takes in the indentation, which a message on one line does not need.
var lineBreak = regexp.MustCompile(`\s*\n\s*`)

// wordTestFailure prefers the framework's own words, if it has printed them.
func (d *diagnosis) wordTestFailure(stop *debugger.Stop) {
	message := d.Message
	hasPrinted := d.Signal != "" || d.Type != "GoogleTest" // our breakpoint in that one comes first
	if head := failureHeads[d.Type]; hasPrinted && !d.Redirected {
		if printed := stop.Session.OutputFrom(head); len(printed) > 0 {
			message, d.retold = head.FindStringSubmatch(printed[0].Text)[1], printed
			for _, line := range printed[1:] {
				message += "\n" + line.Text
			}
		}
	}
	d.cause = d.withMessage("test assertion failed", strings.ReplaceAll(lineBreak.ReplaceAllString(strings.TrimSpace(message), " | "), ": | ", ": "))
	if message == "" {
		d.details = append(d.details, "Its message is in the test's output, which may come later or go elsewhere. ctest shows it with --output-on-failure, once the test ends.")
	}
}
