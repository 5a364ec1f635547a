package report

import (
	"fmt"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
)

// maxListed is how many breakpoints a reply about something else names.
const maxListed = 5

func (w Writer) where(place breakpoints.Target) string {
	place.Path = w.Path(place.Path)
	return oneLine(place.String())
}

func moved(b breakpoints.Breakpoint) bool {
	return b.Bound && b.Line > 0 && b.BoundLine > 0 && b.BoundLine != b.Line
}

func whyUnbound(b breakpoints.Breakpoint) string {
	switch {
	case b.BuiltAs != "":
		return oneLine(fmt.Sprintf("the program was built from %s; if that is this file, start with sourceMap=[%q]", b.BuiltAs, sourceMapEntry(b.BuiltAs, b.Path)))
	case b.Message != "" && !strings.HasPrefix(b.Message, "Resolved locations"):
		return strings.TrimSuffix(oneLine(b.Message), ".")
	case b.Function != "":
		return "no loaded code has that function (it may be inlined, or in a library that loads later)"
	default:
		return "no loaded code is from that line (the file may be built without -g, built elsewhere and need sourceMap, or in a library that loads later)"
	}
}

// Breakpoint says what a breakpoint does, whose it is, and where it really bound or why it did not.
func (w Writer) Breakpoint(b breakpoints.Breakpoint) string {
	var text strings.Builder
	switch {
	case b.Data != "":
		fmt.Fprintf(&text, "Watchpoint %d on %s", b.ID, b.Data)
	case b.LogMessage != "":
		fmt.Fprintf(&text, "Logpoint %d at %s logs %q", b.ID, w.where(b.Target), b.LogMessage)
	default:
		fmt.Fprintf(&text, "Breakpoint %d at %s", b.ID, w.where(b.Target))
	}
	if b.Condition != "" {
		text.WriteString(" if " + b.Condition)
	}
	if b.HitCondition != "" {
		text.WriteString(" on hit " + b.HitCondition)
	}
	if b.Owner == breakpoints.Person {
		text.WriteString(" (the person's)")
	}
	text.WriteString(": " + w.binding(b))
	if b.Foreign && !b.Disabled {
		text.WriteString(" in library code (no loaded function of yours has that name)")
	}
	if b.Hits > 0 {
		text.WriteString(", " + plural(b.Hits, "hit"))
	}
	if b.Stale != nil {
		return oneLine(text.String()) + "\n" + w.staleWarning(b.Path+b.BoundPath, b.Stale)
	}
	return oneLine(text.String())
}

func (w Writer) binding(b breakpoints.Breakpoint) string {
	switch {
	case b.Disabled:
		return "disabled"
	case b.Data != "":
		return "set"
	case !b.Answered:
		return "pending until a program starts"
	case !b.Bound:
		return "not bound: " + whyUnbound(b)
	case moved(b):
		return fmt.Sprintf("moved to line %d, the next with code", b.BoundLine)
	case b.BoundPath != "" && b.Locations > 1:
		return fmt.Sprintf("bound at %s:%d and %s", w.Path(b.BoundPath), b.BoundLine, plural(b.Locations-1, "other place"))
	case b.BoundPath != "":
		return fmt.Sprintf("bound at %s:%d", w.Path(b.BoundPath), b.BoundLine)
	default:
		return "bound"
	}
}

// Breakpoints lists breakpoints, one a line.
func (w Writer) Breakpoints(all []breakpoints.Breakpoint) string {
	if len(all) == 0 {
		return "There are no breakpoints."
	}
	lines := make([]string, len(all))
	for i, b := range all {
		b.Stale = nil
		if lines[i] = w.Breakpoint(b); b.Owner != breakpoints.Person {
			lines[i] += " (yours)"
		}
	}
	return strings.Join(lines, "\n")
}

// Removed confirms that a breakpoint is gone.
func (w Writer) Removed(b breakpoints.Breakpoint) string {
	if b.Data != "" {
		return fmt.Sprintf("Removed watchpoint %d on %s.", b.ID, oneLine(b.Data))
	}
	return fmt.Sprintf("Removed breakpoint %d at %s.", b.ID, w.where(b.Target))
}

// Cleared confirms that the agent's breakpoints are gone.
func Cleared(removed, persons int) string {
	text := fmt.Sprintf("Removed %s of yours.", plural(removed, "breakpoint"))
	if persons > 0 {
		text += fmt.Sprintf(" The person's stay: %d.", persons)
	}
	return text
}
