package harness

import (
	"slices"
	"strings"
	"testing"
)

// The product is left out, so that a failure here is the harness's own.
func TestThePersonsActions(t *testing.T) {
	first := MustStartEditor(t, EditorOptions{Install: NoExtension, WorkspaceTrust: true})
	first.AwaitText(StatusBar, "Restricted Mode")
	first.Trust()
	program := MustCompile(t, first.Folder, "harness/loop.c")
	add := program.MustMark(t, "add")

	scenario := func(name string, play func(*testing.T, *Person)) {
		t.Run(name, func(t *testing.T) {
			person := first.For(t)
			check(t, person.Reset())
			play(t, person)
		})
	}

	scenario("stepping", func(t *testing.T, person *Person) {
		person.SetBreakpoint(add)
		if got := person.GutterBreakpoints(); !slices.Equal(got, []int{add.Line}) {
			t.Errorf("the gutter has breakpoints on %v, want %d", got, add.Line)
		}
		wantAt(t, person.Debug(LLDB(program.Path)), add)
		wantAt(t, person.Continue(), add)
		person.AwaitText(Variables, "i = 2")
		wantAt(t, person.StepInto(), program.MustMark(t, "square"))
		wantAt(t, person.SelectFrame("main"), add)
		person.SelectFrame("square")
		wantAt(t, person.StepOut(), add)
		if frame := person.StepOver(); frame.Line == add.Line || person.YellowLine() != frame.Line {
			t.Errorf("after F10 the frame is %+v and the yellow line is %d", frame, person.YellowLine())
		}
		person.RemoveBreakpoint(add)
		person.Resume()
		if frame := person.Pause(); frame.Function == "" {
			t.Error("the pause selected no frame")
		}
	})

	scenario("integrated terminal", func(t *testing.T, person *Person) {
		spin := program.MustMark(t, "spin")
		person.SetBreakpoint(spin)
		wantAt(t, person.Debug(LLDB(program.Path).With("terminal", "integrated")), spin)
		person.AwaitText(Terminal, "total=14")
	})

	scenario("another debug type", func(t *testing.T, person *Person) {
		script := MustCompile(t, person.Folder, "harness/script.js")
		person.SetBreakpoint(script.MustMark(t, "add"))
		wantAt(t, person.Debug(Node(script.Path)), script.MustMark(t, "add"))
	})

	scenario("windows and settings", func(t *testing.T, person *Person) {
		second := person.NewWindow()
		person.SetSettings(Settings{"editor.lineNumbers": "off"})
		person.OpenFile(add)
		if numbers := person.Texts(".part.editor .line-numbers"); len(numbers) > 0 {
			t.Errorf("the lines are still numbered: %q", numbers)
		}
		person.SetSettings(nil)
		second.Close()
		person.Reload()
		person.SetBreakpoint(add)
		wantAt(t, person.Debug(LLDB(program.Path)), add)
	})
}

func wantAt(t *testing.T, frame Frame, want Location) {
	t.Helper()
	if got := (Location{frame.File, frame.Line}); got != want {
		t.Fatalf("stopped at %v, want %v", got, want)
	}
}

func TestMarkRefusesWhatIsNotUnique(t *testing.T) {
	program := MustCompile(t, MustWorkspace(t), "harness/loop.c")
	for name, want := range map[string]string{"absent": "has no @mark:absent", "squ": "has no @mark:squ", "twice": "on lines [8 9]"} {
		if _, err := program.Mark(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Mark(%q) gave %v, want an error with %q", name, err, want)
		}
	}
}
