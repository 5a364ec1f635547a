package report

import (
	"fmt"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// maxTypeBytes is where a type's name is shortened; the value is what was asked for.
const maxTypeBytes = 60

// Page lists the children of a reference, one a line.
func Page(ref int, page debugger.Page) string {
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
		lines.note("%s", page.Note)
	}
	return lines.String()
}

func typedValue(value debugger.Value) string {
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
