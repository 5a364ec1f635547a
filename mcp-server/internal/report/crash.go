package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// trails writes each stack from the program's past on one line. A sanitizer's T0 is left out if no other thread has a part.
func (w Writer) trails(trails []debugger.Trail, isAlone bool) (lines []string) {
	isAlone = isAlone && !slices.ContainsFunc(trails, func(trail debugger.Trail) bool { return !strings.HasSuffix(trail.Event, " by thread T0") })
	for _, trail := range trails {
		places := cmp.Or(w.chain(trail.Frames), "no frame with the program's source")
		event := trail.Event
		if isAlone {
			event = strings.TrimSuffix(event, " by thread T0")
		}
		lines = append(lines, shortened(oneLine(event), maxSourceBytes)+": "+places)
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
