package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

const (
	// oddWords has no braces, which a log message would fill in.
	oddWords = "`1+1` $(id) $HOME \"a\" 'b' \\ * ~"
	oddText  = "~ " + oddWords + " ${env:HOME}\nend"
)

// forgery matches a line that the program began, and anything but a line feed that could begin one.
var forgery = regexp.MustCompile(`(?m)^FORGED|[^\PC\n\t]|[\x{2028}\x{2029}]`)

// TestTextStaysText sends odd text in by every way, and has the program send lines of its own back.
func TestTextStaysText(t *testing.T) {
	for _, c := range append([]column{{route: inEditor, fixture: "tally.c"}}, columns...) {
		onRoutes(t, []route{c.route}, func(t *testing.T, r route) {
			s := r.begin(t, withGoCache(t))
			program := s.buildForger(filepath.Ext(c.fixture))
			oddTextArrives(s, program)
			forgeriesFail(s)
		})
	}
}

func (s *script) onLLDB() bool {
	return s.route == onCodeLLDB || s.route == onLLDBDAP || s.route == inEditor
}

// buildForger puts the source, and any executable, in a folder with an odd name.
func (s *script) buildForger(extension string) string {
	text, err := os.ReadFile(filepath.Join("testdata", "programs", "forger"+extension))
	s.must(err)
	source := s.write("odd/`1+1` $(id) ${env:HOME} 'b' \"a\" * ~/forger"+extension, string(text))
	s.program = &harness.Program{Source: source, Path: source}
	switch extension {
	case ".go":
		s.must(os.WriteFile(filepath.Join(filepath.Dir(source), "go.mod"), []byte("module forger\n\ngo 1.21\n"), 0o600))
	case ".c":
		s.program.Path = strings.TrimSuffix(source, extension)
		s.gcc(filepath.Dir(source), "-pthread", source, "-o", s.program.Path)
	}
	return s.program.Path
}

func oddTextArrives(s *script, program string) {
	literal, visit := strconv.Quote(oddText), s.program.MustMark(s.t, "visit")
	isOdd := "text == " + literal
	if s.route == onGDB {
		isOdd = "$_streq(text, " + literal + ")"
	}
	stop := s.OK("start_debugging", args{
		"fileFullPath": program, "args": []string{oddText}, "env": []string{"ODD=" + oddText},
		"breakpoints": []string{visit.String() + " if " + isOdd}, "expressions": []string{isOdd},
	})
	mustSay(s.t, stop, "Stopped: breakpoint", "`1+1` $(id) $HOME ", `${env:HOME}\nend`, "[plain]")
	capture(s.t, stop, `^Watch: .* = (true|True|1)$`)

	s.OK("add_logpoint", args{"fileFullPath": visit.File, "line": visit.Line, "condition": isOdd, "logMessage": oddWords + "\nFORGED {6 * 7}"})
	if s.onLLDB() {
		mustSay(s.t, s.OK("evaluate_expression", args{"expression": "letter = '`'"}), "'`'")
		mustSay(s.t, s.OK("add_breakpoint", args{"function": "odd`1+1`$HOME*~"}), ": bound")
		mustSay(s.t, s.OK("continue_execution", nil), "Stopped: breakpoint", "odd(void) {}", "\n  end] `\n")
	}
}

func forgeriesFail(s *script) {
	crash := s.OK("continue_execution", nil)
	mustSay(s.t, capture(s.t, crash, `^(Stopped: .*)`), `FORGED\rFORGED\x1b[1GFORGED`)
	output := s.OK("get_output", nil)
	mustSay(s.t, output, "  "+oddWords+"\n  FORGED 42", "\n  FORGED\n  FORGED")
	if shown := "  [" + strings.ReplaceAll(oddText, "\n", "\n  ") + "]"; strings.Count(output, shown) != 2 {
		s.t.Errorf("the argument and the variable should both be %q:\n%s", shown, output)
	}
	replies := []string{crash, output, s.Fails("evaluate_expression", args{"expression": "nosuch"})}
	for _, tool := range []string{"get_variables_values", "debugger_getState"} {
		replies = append(replies, s.OK(tool, nil))
		mustSay(s.t, replies[len(replies)-1], "FORGED")
	}
	for _, tool := range []string{"list_threads", "debugger_listStackFrames", "disassemble", "continue_execution"} {
		replies = append(replies, s.Call(tool, nil).Text)
	}
	for _, reply := range replies {
		if forgery.MatchString(reply) {
			s.t.Errorf("the program has a line of its own in %q", reply)
		}
	}
}
