package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A case is a program in testdata/programs/cases that once got a wrong answer. Its closing comments are its script:
//
//	//% flags                 builds it as any fixture
//	//$ command               runs in the shell, with $SRC and the compilers set; a build writes ./app
//	//> tool {arguments}      where @program is the executable, and @name the line with @mark:name
//	//+ pattern               the last reply must match, with @name as above
//	//- pattern               it must not
//	//* pattern               exactly one reply so far must
//	//~                       idles, as an agent does between calls, until a signal is waiting
//	//= expression  ->  pattern    the value must begin so
var (
	caseLine    = regexp.MustCompile(`(?m)^//([%$>+=*~-]) ?(.*)$`)
	placeholder = regexp.MustCompile(`@\w+`)
)

// The editor reads values with the same script, so it plays only the cases on where the source is, and on moves.
var editorCases = []string{
	"source_changed.c", "source_missing.c", "dwo_missing.c", "longjmp.c", "reloaded_library.c", "step_into_callback.cpp", "step_into_closure.rs",
	"step_onto_condition.c", "step_over_throw.cpp", "threads_together.c", "timer_signal.c",
}

func TestCases(t *testing.T) {
	files, err := os.ReadDir(filepath.Join("testdata", "programs", "cases"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			play := func(t *testing.T, r route) { r.begin(t).playCase(filepath.Join("cases", file.Name())) }
			if slices.Contains(editorCases, file.Name()) {
				onEveryRoute(t, allRoutes, play)
				return
			}
			t.Parallel()
			onRoutes(t, headlessRoutes, play)
		})
	}
}

func (s *script) playCase(fixture string) {
	text, err := os.ReadFile(filepath.Join("testdata", "programs", fixture))
	s.must(err)
	s.program = &harness.Program{Source: filepath.Join(s.folder, fixture), Path: filepath.Join(s.folder, "app")}
	s.write(fixture, string(text))
	reply, replies, checks := "", []string(nil), 0
	for _, line := range caseLine.FindAllStringSubmatch(string(text), -1) {
		switch kind, rest := line[1], line[2]; kind {
		case "%":
			s.build(fixture, strings.Fields(rest)...)
		case "$":
			s.runCaseCommand(rest)
		case ">":
			reply = s.callAsWritten(rest)
			replies = append(replies, reply)
		case "~":
			s.must(harness.AwaitSignal(s.t.Context(), stateOf(s.t, s.TestAgent).CurrentThreadID))
		case "*":
			checks++
			if found := slices.DeleteFunc(slices.Clone(replies), func(one string) bool { return !s.matches(rest, one) }); len(found) != 1 {
				s.t.Errorf("%s holds of %d of these replies:\n%s", line[0], len(found), strings.Join(replies, "\n"))
			}
		case "=":
			checks++
			expression, pattern, _ := strings.Cut(rest, "  ->  ")
			value := strings.TrimPrefix(s.Call("evaluate_expression", args{"expression": expression}).Text, expression+" = ")
			if !regexp.MustCompile(`^(?:` + pattern + `)(?:[^\w.]|$)`).MatchString(value) {
				s.t.Errorf("%s is %s, want /%s/", expression, value, pattern)
			}
		default:
			checks++
			if s.matches(rest, reply) != (kind == "+") {
				s.t.Errorf("%s does not hold of:\n%s", line[0], reply)
			}
		}
	}
	if checks == 0 {
		s.t.Error("the case checks nothing")
	}
}

func (s *script) matches(pattern, reply string) bool {
	return regexp.MustCompile("(?s)" + placeholder.ReplaceAllStringFunc(pattern, func(name string) string {
		return regexp.QuoteMeta(s.at(name[1:])) + `\b`
	})).MatchString(reply)
}

func (s *script) callAsWritten(call string) string {
	tool, written, hasArguments := strings.Cut(call, " ")
	var arguments args
	if hasArguments {
		s.must(json.Unmarshal([]byte(placeholder.ReplaceAllStringFunc(written, func(name string) string {
			if name != "@program" {
				return s.at(name[1:])
			}
			relative, _ := filepath.Rel(s.folder, s.program.Path)
			return relative
		})), &arguments))
	}
	return s.Call(tool, arguments).Text
}

func (s *script) runCaseCommand(command string) {
	cmd := exec.CommandContext(s.t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Env = s.folder, append(os.Environ(), "SRC="+s.program.Source)
	for variable, tool := range map[string]harness.Tool{"GCC": harness.GCC, "GXX": harness.GXX, "CLANGXX": harness.ClangXX} {
		cmd.Env = append(cmd.Env, variable+"="+s.compiler(tool))
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", command, err, output)
	}
}
