package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
)

// Past reports the stop that go_back has led to, or why there is none. origin names the session whose run it repeats, if that lives.
func (w Writer) Past(past investigate.Past, origin string) string {
	const stays = "The session is as it was."
	switch check := past.Check; {
	case !check.HasArrived():
		return strings.Join(append(w.secondRunFault(check), stays+" To stop earlier, call restart_debugging with a breakpoint or a watchpoint."), "\n")
	case !check.IsHistory():
		return movedSubject(past.Write)
	case past.Astray != "":
		return "The program does not repeat: a second run came to this stop, and a third " + past.Astray + ". " + stays
	case past.Session == nil && past.To != nil:
		return strings.Join(fromSecondRun(check, oneLine(fmt.Sprintf("The program has not been at %s before, since main began. %s", w.backTo(past), stays))), "\n")
	case past.Session == nil:
		return strings.Join(append(fromSecondRun(check, oneLine(fmt.Sprintf("Nothing has written %s earlier, since main began. %s", past.Write, stays))), past.Notes...), "\n")
	}
	lines := []string{oneLine(fmt.Sprintf("Went back to pass %d of %s, the last.", past.Count, w.backTo(past)))}
	if past.To == nil {
		change := "New: " + w.maskedAs(past.Write, past.New)
		if past.Old != "" {
			change = fmt.Sprintf("Old: %s, new: %s", w.maskedAs(past.Write, past.Old), w.maskedAs(past.Write, past.New))
		}
		lines[0] = oneLine(fmt.Sprintf("Went back to just after the last write to %s. %s, written by ", past.Write, change)) + w.codePlace(past.By)
		if past.Source != "" {
			lines[0] += ": " + shortened(past.Source, maxSourceBytes)
		}
	}
	lines = append(fromSecondRun(past.Check, lines[0]), past.Notes...)
	if origin != "" {
		origin = "; " + origin + " stays as it was"
	}
	lines = append(lines, fmt.Sprintf("Session %s (headless) is now the default%s.", past.Session.ID, origin))
	return strings.Join(append(lines, w.Observation(past.After)), "\n")
}

func (w Writer) backTo(past investigate.Past) string {
	if past.To == nil {
		return ""
	} else if past.To.Condition != "" {
		return w.where(past.To.Target) + " if " + past.To.Condition
	}
	return w.where(past.To.Target)
}

// PastGist leads to the stop, and marks the line of a write.
func PastGist(past investigate.Past, firstLine string) Gist {
	if past.Session == nil {
		return Gist{Text: firstLine}
	}
	gist := ObservationGist(past.After)
	if by := past.By; by.Path != "" && !by.Stale {
		gist.Path, gist.Line = by.Path, by.Line
		gist.Findings = []Finding{{by.Path, by.Line, fmt.Sprintf("wrote %s = %s", past.Write, past.New), "it was " + cmp.Or(past.Old, "not seen before"), "last write to " + past.Write}}
	}
	return gist
}
