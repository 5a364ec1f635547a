package investigate

import (
	"regexp"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// failureHeads matches the first line of what each test framework prints at a failure. Its group begins the message.
// Under ctest, a line begins with the test's number, and may come after the stop.
var failureHeads = map[string]*regexp.Regexp{
	"GoogleTest": regexp.MustCompile(`^(?:unknown file|(?:[^\d]|\d+[^\d:]).*:\d+): Failure()$`),
	"Catch2":     regexp.MustCompile(`^(?:[^\d]|\d+[^\d:]).*:\d+: .*FAILED:()`),
	"doctest":    regexp.MustCompile(`^(?:[^\d]|\d+[^\d:]).*:\d+: .*?ERROR: (.*)`),
}

// lineBreak takes in the indentation, which a message on one line does not need.
var lineBreak = regexp.MustCompile(`\s*\n\s*`)

// wordTestFailure prefers the framework's own words, if it has printed them.
func (d *diagnosis) wordTestFailure(stop *debugger.Stop) {
	message := d.Message
	if head := failureHeads[d.Type]; d.Signal != "" || message == "" {
		if printed := stop.Session.OutputFrom(head); len(printed) > 0 {
			message, d.retold = head.FindStringSubmatch(printed[0].Text)[1], printed
			for _, line := range printed[1:] {
				message += "\n" + line.Text
			}
		}
	}
	d.cause = d.withMessage("test assertion failed", strings.ReplaceAll(lineBreak.ReplaceAllString(strings.TrimSpace(message), " | "), ": | ", ": "))
	if message == "" {
		d.details = append(d.details, "Its message is in the test's output, which has not come here. ctest shows that with --output-on-failure, once the test ends.")
	}
}
