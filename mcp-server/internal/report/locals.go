package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// locals lists the shown frame's variables, or those that changed while it called what has now returned.
func locals(scene *debugger.Scene) (lines []string) {
	if scene.IsBack {
		return append(changed(scene), eachOneLine(scene.Locals.Note)...)
	}
	title, of := "Locals: ", scene.Shown
	if scene.LocalsOf != nil {
		title, of = fmt.Sprintf("Locals of #%d: ", scene.LocalsOf.Frame), *scene.LocalsOf
	}
	values := telling(scene.Locals.Values)
	if scene.Stop.Landmark == indebugger.AtEntry { // they hold only what was on the stack
		values = slices.DeleteFunc(values, func(value inspect.Value) bool { return value.Kind == indebugger.Automatic })
	}
	if len(values) > 0 {
		lines = append(lines, title+withoutAddresses(inline(values, true, scene.Stop.Rest(of, inspect.Locals))))
	}
	return append(lines, eachOneLine(scene.Locals.Note)...)
}

func changed(scene *debugger.Scene) []string {
	if values := telling(scene.Changed); len(values) > 0 {
		return []string{"Changed: " + inline(values, true, scene.Stop.Rest(scene.Shown, inspect.Locals))}
	}
	return nil
}

func telling(values []inspect.Value) []inspect.Value {
	return slices.DeleteFunc(slices.Clone(values), func(value inspect.Value) bool {
		return value.Kind == indebugger.StaticTable || value.Kind == indebugger.CompilerMade
	})
}

// textOrPointer matches a string, a character, or the address before the fields that a pointer leads to.
var textOrPointer = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|\b0x[0-9a-f]+ \{`)

// withoutAddresses writes a pointer to a struct as &{fields}, unless another value has its address too.
func withoutAddresses(values string) string {
	return textOrPointer.ReplaceAllStringFunc(values, func(match string) string {
		if address, isPointer := strings.CutSuffix(match, " {"); isPointer && strings.Count(values, address) == 1 {
			return "&{"
		}
		return match
	})
}
