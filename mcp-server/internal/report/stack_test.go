package report

import (
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// stackOf makes a frame of each word. One that starts with _ is a library's, and a last "..." stands for unread frames.
func stackOf(words string) (stack inspect.Stack) {
	words, stack.More = strings.CutSuffix(words, "...")
	for i, name := range strings.Fields(words) {
		stack.Frames = append(stack.Frames, inspect.Frame{Position: inspect.Position{Frame: i}, Function: name, Library: name[0] == '_'})
	}
	return stack
}

func sceneOf(stack inspect.Stack, shown int) *debugger.Scene {
	return &debugger.Scene{Scene: inspect.Scene{Stack: stack, Shown: stack.Frames[shown]}}
}

func TestCallersThatWereListedFoldToOneLine(t *testing.T) {
	for _, test := range []struct {
		stack      string
		first, end int
		want       string
	}{
		{"f g h i main _start", 2, 6, "#1 g; #2 h (callers as before)"},
		{"f g main _start", 1, 4, "#1 g; #2 main"},
		{"a b c d e f g h i j k", 2, 9, "#1 b; #2 c (callers as before, to #8); More: debugger_listStackFrames(start=9)"},
	} {
		scene := sceneOf(stackOf(test.stack), 0)
		scene.SameCallers = debugger.FrameRange{First: test.first, End: test.end}
		if got := strings.Join(Writer{}.callers(scene), "; "); got != test.want {
			t.Errorf("the callers in %q:\n got %s\nwant %s", test.stack, got, test.want)
		}
	}
}

func TestCallersAreFolded(t *testing.T) {
	for _, test := range []struct {
		stack string
		shown int
		want  string
	}{
		{"main", 0, ""},
		{"f main _start _libc", 0, "#1 main"},
		{"compare _sort main", 0, "(+1 library frame); #2 main"},
		{"_raise _abort f main", 2, "#3 main"},
		{"_wait _run _clone", 0, "#1 _run; #2 _clone"},
		{"f f f main", 0, "#1 f; #2 f; #3 main"},
		{"f f f f f main", 0, "#1 f; (this frame repeats through #4); #5 main"},
		{"f a b a b a b a main", 0, "#1 a; #2 b; (these 2 frames repeat through #6); #7 a; #8 main"},
		{"f f f f f ...", 0, "#1 f; (this frame repeats beyond #4: debugger_listStackFrames(start=5))"},
		{"f main _x _x _x _x", 0, "#1 main"},
		{"f worker _start _clone", 0, "#1 worker (+2 library frames)"},
		{"f g ...", 0, "#1 g; More: debugger_listStackFrames(start=2)"},
		{"a b c d e f g h i j", 0, "#1 b; #2 c; #3 d; #4 e; #5 f; #6 g; #7 h; #8 i; More: debugger_listStackFrames(start=9)"},
	} {
		if got := strings.Join(Writer{}.callers(sceneOf(stackOf(test.stack), test.shown)), "; "); got != test.want {
			t.Errorf("the callers of #%d in %q:\n got %s\nwant %s", test.shown, test.stack, got, test.want)
		}
	}
}

func TestCallsFromDifferentLinesAreNotOneFrame(t *testing.T) {
	stack := stackOf("f f f f")
	stack.Frames[2].Line = 9
	if got := (Writer{}).callers(sceneOf(stack, 0)); len(got) != 3 {
		t.Errorf("got %q, want each of the three callers", got)
	}
}
