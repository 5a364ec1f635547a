package adapter

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

var oddTexts = []string{"", "`1+1`", `$(id) ${env:HOME} \$x`, `"a" 'b' \`, "* ~", "two\nlines\r", "\x00\a\x1b\x7f\u0085\u2028\U0001F600", "100% {a % 2} %d {", "\xff"}

// A script command is one line in which LLDB and VS Code find nothing to expand, and it carries its text unchanged.
func FuzzScriptCommand(f *testing.F) {
	for _, text := range oddTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		command := new(indebugger.Script).Command(indebugger.Address.With(indebugger.AddressRequest{Expression: text}))
		var request struct{ Op, Expression string }
		err := json.Unmarshal([]byte(command), &request)
		if err != nil || request.Op != "address" || request.Expression != string([]rune(text)) {
			t.Errorf("%q arrives as %+v, %v", text, request, err)
		}
		for _, spelled := range []string{command, indebugger.PythonString(text)} {
			if strings.ContainsAny(spelled, "`$\n\r\x00") {
				t.Errorf("%q is spelled %q", text, spelled)
			}
		}
	})
}

// An adapter that prints a message's text as a format, and cuts out its {expressions}, gets both as written.
func FuzzLiteralPercents(f *testing.F) {
	for _, text := range oddTexts {
		f.Add(text, "n % 2")
	}
	braces := strings.NewReplacer("{", "", "}", "")
	f.Fuzz(func(t *testing.T, text, expression string) {
		text, expression = braces.Replace(text), "{"+braces.Replace(expression)+"}"
		before, after, found := strings.Cut(literalPercents(text+expression+text), expression)
		if got := fmt.Sprintf(before+"%s"+after, expression); !found || got != text+expression+text {
			t.Errorf("%q around %q is printed as %q", text, expression, got)
		}
	})
}
