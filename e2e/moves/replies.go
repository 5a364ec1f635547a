package moves

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// A report is what a move's reply says.
type report struct {
	hasExited   bool
	exitCode    int
	tid         int // 0 after a step within a call, whose reply names no thread, or onlyThread
	line        int // 0 unless it stopped in the program's source
	cause       string
	breakpoints []int
}

// onlyThread stands for the first, which a report does not name until there is another.
const onlyThread = -1

var (
	exitLine     = regexp.MustCompile(`(?m)^Exited with code (\d+)`)
	stopLine     = regexp.MustCompile(`(?m)^Stopped: (.*?)(?: \(thread (\d+)\))?$`)
	stepLine     = regexp.MustCompile(`(?m)^\S*main\.c(?:pp)?:(\d+) in .*?(?: \((breakpoint [^)]*)\))?: `)
	frameLine    = regexp.MustCompile(`(?m)^#(\d+) .* at \S*main\.c(?:pp)?:(\d+)`)
	breakpointID = regexp.MustCompile(`(?i)(?:breakpoint|logpoint) (\d+)`)
	traceRow     = regexp.MustCompile(`(?m)^\d+ \| (?:.* \| )?(\d+) \| (\d+)$`)
	loggedLine   = regexp.MustCompile(`^@(\d+) (\d+) (\d+)$`)
	listedLine   = regexp.MustCompile(`(?m)^(?:Breakpoint|Logpoint) (\d+) at .*?(?:, (\d+) hits?)? \(yours\)$`)
	nextPage     = regexp.MustCompile(`(?m)^More .*get_output\(start=(\d+)`)
)

// number reads digits that a pattern has matched. None make 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func parseReport(reply string) (r report) {
	if found := exitLine.FindStringSubmatch(reply); found != nil {
		return report{hasExited: true, exitCode: number(found[1])}
	}
	if found := stopLine.FindStringSubmatch(reply); found != nil {
		r.cause, r.tid = found[1], cmp.Or(number(found[2]), onlyThread)
		if frame, line := userFrame(reply); frame == 0 {
			r.line = line
		}
	} else if found := stepLine.FindStringSubmatch(reply); found != nil {
		r.line, r.cause = number(found[1]), found[2]
	}
	for _, found := range breakpointID.FindAllStringSubmatch(r.cause, -1) {
		r.breakpoints = append(r.breakpoints, number(found[1]))
	}
	return r
}

func (r report) reachedUntil() bool { return strings.Contains(r.cause, "until location") }

func (r report) endsTrace() bool { return strings.Contains(r.cause, "the trace ") }

// userFrame finds the innermost frame that is in the program's source. Its line is 0 if there is none.
func userFrame(reply string) (frame, line int) {
	if found := frameLine.FindStringSubmatch(reply); found != nil {
		return number(found[1]), number(found[2])
	}
	return 0, 0
}

// parseRows reads a trace whose last columns are the thread and the pass.
func parseRows(reply string) (rows []hit) {
	for _, found := range traceRow.FindAllStringSubmatch(reply, -1) {
		rows = append(rows, hit{number(found[1]), number(found[2])})
	}
	return rows
}

// parseOutput splits get_output's lines into the program's own and each logpoint's, by its tag.
func parseOutput(reply string) (own string, logged map[int][]hit) {
	logged = map[int][]hit{}
	for line := range strings.Lines(reply) {
		text, isOutput := strings.CutPrefix(strings.TrimRight(line, "\n"), "  ")
		if found := loggedLine.FindStringSubmatch(text); found != nil {
			logged[number(found[1])] = append(logged[number(found[1])], hit{number(found[2]), number(found[3])})
		} else if isOutput {
			own += text + "\n"
		}
	}
	return own, logged
}
