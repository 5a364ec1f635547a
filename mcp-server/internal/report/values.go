package report

import (
	"fmt"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// maxTypeBytes is where a type's name is shortened; the value is what was asked for.
const maxTypeBytes = 60

// Page lists the children of a reference, one a line.
func Page(ref int, page inspect.Page) string {
	var lines list
	for _, value := range page.Values {
		if !lines.add(typedValue(value)) {
			break
		}
	}
	next := page.Start + lines.count
	switch {
	case page.Total == 0 && page.Note == "":
		lines.note("Ref %d has no variables.", ref)
	case page.Start >= page.Total && page.Total > 0:
		lines.note("Ref %d has only %d children, counted from 0.", ref, page.Total)
	case next < page.Total && lines.count > 0:
		lines.note("%d more: debugger_listVariables(variablesReference=%d, start=%d)", page.Total-next, ref, next)
	}
	if page.Note != "" {
		lines.note("%s", oneLine(page.Note))
	}
	return lines.String()
}

func typedValue(value inspect.Value) string {
	var text strings.Builder
	text.WriteString(value.Name)
	if name := value.Type; name != "" {
		if len(name) > maxTypeBytes {
			name = prefix(name, maxTypeBytes) + "…"
		}
		text.WriteString(": " + name)
	}
	if value.Text != "" {
		text.WriteString(" = " + value.Text)
	}
	if value.Children != nil {
		fmt.Fprintf(&text, " [ref %d]", value.Children.Ref())
	}
	return oneLine(text.String())
}

// namedValue leaves out the type, and with terse a reference that would add nothing.
func namedValue(value inspect.Value, terse bool) string {
	if value.Type = ""; terse && !value.Partial {
		value.Children = nil
	}
	if value.Failed {
		return oneLine(value.Name + ": error: " + value.Text)
	}
	return typedValue(value)
}

// inlineBytes is how much of a stop report one list of values may take.
const inlineBytes = 1500

// inline joins values on one line. rest reads those that do not fit.
func inline(values []inspect.Value, terse bool, rest *inspect.Handle) string {
	var parts []string
	size := 0
	for _, value := range values {
		if size > inlineBytes && rest != nil {
			parts = append(parts, fmt.Sprintf("%d more [ref %d]", len(values)-len(parts), rest.Ref()))
			break
		}
		parts = append(parts, namedValue(value, terse))
		size += len(parts[len(parts)-1])
	}
	return strings.Join(parts, ", ")
}

// Section is one scope's variables, with the handle that pages them.
type Section struct {
	Title string
	inspect.Variables
	Rest *inspect.Handle
}

// Variables lists a frame's variables, one a line.
func (w Writer) Variables(frame inspect.Frame, sections []Section) string {
	var lines list
	lines.note("%s", w.frame(frame))
	for _, section := range sections {
		if len(section.Values) == 0 && section.Note == "" {
			lines.note("%s: none", section.Title)
		} else if len(sections) > 1 {
			lines.note("%s:", section.Title)
		}
		for i, value := range section.Values {
			if !lines.add(typedValue(value)) {
				lines.note("%d more [ref %d]: debugger_listVariables(variablesReference=%[2]d, start=%d)", len(section.Values)-i, section.Rest.Ref(), i)
				break
			}
		}
		if len(section.Pending) > 0 {
			lines.note("Not declared yet: %s", oneLine(strings.Join(section.Pending, ", ")))
		}
		if section.Note != "" {
			lines.note("%s", oneLine(section.Note))
		}
	}
	return lines.String()
}

// Results lists evaluated expressions, one a line.
func Results(values []inspect.Value) string {
	lines := make([]string, len(values))
	for i, value := range values {
		lines[i] = namedValue(value, false)
	}
	return strings.Join(lines, "\n")
}

// Failures is Results for expressions that all failed, in a reply that says "Error" already.
func Failures(frame inspect.Frame, values []inspect.Value) string {
	lines := make([]string, len(values))
	for i, value := range values {
		lines[i] = oneLine(shortened(value.Name, maxSourceBytes) + ": " + value.Text)
	}
	return fmt.Sprintf("%s\nThis is frame #%d, %s; get_variables_values shows what it has", strings.Join(lines, "\n"), frame.Frame, oneLine(frame.Function))
}
