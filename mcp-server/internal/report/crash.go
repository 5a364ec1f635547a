package report

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// trails writes each stack from the program's past on one line.
func (w Writer) trails(trails []debugger.Trail) (lines []string) {
	for _, trail := range trails {
		var places []string
		for _, frame := range trail.Frames {
			places = append(places, fmt.Sprintf("%s at %s", shortened(oneLine(frame.Function), maxSourceBytes), w.place(frame)))
		}
		if len(places) == 0 {
			places = []string{"no frame with the program's source"}
		}
		lines = append(lines, shortened(oneLine(trail.Event), maxSourceBytes)+": "+strings.Join(places, ", from "))
	}
	return lines
}

// sigkill is the one fatal signal at which no debugger can stop.
const sigkill = 9

const highestSignal = 64

// neverPassed matches the fatal signals that the script does not take to be handled, where the system does not say.
var neverPassed = regexp.MustCompile(`^SIG(SEGV|BUS|FPE|ILL|ABRT|SYS|TRAP|EMT|STKFLT|INT|KILL)$`)

func exitLine(o debugger.Observation) string {
	switch code := o.Status.ExitCode; {
	case o.Status.Signal != "" && o.Session.Remote != "" && !neverPassed.MatchString(o.Status.Signal):
		return "Killed by " + o.Status.Signal + ". A stub does not say which signals the program handles, so this one passed with no stop."
	case o.Status.Signal != "":
		return "Killed by " + o.Status.Signal + "."
	case code == nil:
		return fmt.Sprintf("Session %s ended: %s.", o.Session.ID, o.Status.Ending())
	case *code == sigkill && o.Session.Shared && o.Session.Profile.SignalsAsExitCodes:
		return "Exited with code 9, or killed by SIGKILL: the editor's debugger reports both alike."
	case *code > 0 && *code <= highestSignal && o.Session.Remote != "" && o.Session.Shared && o.Session.Profile.SignalsAsExitCodes:
		return fmt.Sprintf("Exited with code %d, or killed by the signal of that number: the editor's debugger reports both alike.", *code)
	default:
		return fmt.Sprintf("Exited with code %d.", *code)
	}
}
