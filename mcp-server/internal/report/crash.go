package report

import (
	"fmt"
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

func exitLine(o debugger.Observation) string {
	switch code := o.Status.ExitCode; {
	case o.Status.Signal != "":
		return "Killed by " + o.Status.Signal + "."
	case code == nil:
		return fmt.Sprintf("Session %s ended: %s.", o.Session.ID, o.Status.Ending())
	case *code == sigkill && o.Session.Shared && o.Session.Profile.SignalsAsExitCodes:
		return "Exited with code 9, or killed by SIGKILL: the editor's debugger reports both alike."
	default:
		return fmt.Sprintf("Exited with code %d.", *code)
	}
}
