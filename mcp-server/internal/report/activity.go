package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

var moveVerbs = map[string]string{
	"next": "stepped over", "stepIn": "stepped in", "stepOut": "stepped out", "continue": "continued", "pause": "paused",
	"restart": "restarted", "goto": "jumped", "evaluate": "resumed by a command", "disconnect": "ended the session", "terminate": "ended the session",
}

// Activity says what others did in a session. now is the default frame, if that is worth saying.
func (w Writer) Activity(session *debugger.Session, activity debugger.Activity, now *inspect.Frame) string {
	var clauses []string
	for i := 0; i < len(activity.Moves); {
		move, times := activity.Moves[i], 1
		verb := cmp.Or(moveVerbs[move.Command], move.Command)
		for i+times < len(activity.Moves) && moveVerbs[activity.Moves[i+times].Command] == verb && activity.Moves[i+times].ByPerson == move.ByPerson {
			times++
		}
		if times > 1 && verb != moveVerbs["disconnect"] {
			verb += fmt.Sprintf(" %d times", times)
		}
		if i == 0 || activity.Moves[i-1].ByPerson != move.ByPerson {
			verb = map[bool]string{true: "the person ", false: "another agent "}[move.ByPerson] + verb
		}
		clauses, i = append(clauses, verb), i+times
	}
	if activity.MoreMoves > 0 {
		clauses = append(clauses, plural(activity.MoreMoves, "more move")+" followed")
	}
	if focus := activity.Focus; focus != nil {
		clauses = append(clauses, fmt.Sprintf("the person selected frame #%d of thread %d", focus.Frame, focus.ThreadID))
	}
	text := strings.Join(clauses, ", then ")
	text = fmt.Sprintf("%s%s (%s).", strings.ToUpper(text[:1]), text[1:], session.ID)
	if now != nil {
		text += " Now at " + w.frame(*now) + "."
	}
	return text
}
