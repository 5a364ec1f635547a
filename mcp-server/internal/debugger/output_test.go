package debugger

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// unbuffered is a backend with no output of its own to flush.
type unbuffered struct{ Backend }

func (unbuffered) FlushOutput() {}

// printed returns a session that was given text in pieces of random sizes.
func printed(text string, largestPiece int) *Session {
	session, random := NewEngine().NewSession(Info{}, unbuffered{}), rand.New(rand.NewPCG(1, 1))
	for text != "" {
		size := min(len(text), 1+random.IntN(largestPiece))
		session.Print([]byte(text[:size]))
		text = text[size:]
	}
	return session
}

func textsOf(output Output) (texts []string) {
	for _, line := range output.Lines {
		texts = append(texts, line.Text)
	}
	return texts
}

var everyLine = inspect.Window{Count: math.MaxInt}

func TestOutputLines(t *testing.T) {
	long := strings.Repeat("x", maxOutputLine-1)
	for _, test := range []struct {
		title, text string
		want        []string
	}{
		{"nothing", "", nil},
		{"blank and unfinished lines", "a\n\nb", []string{"a", "", "b"}},
		{"CRLF", "a\r\n\r\nb\r\r\n", []string{"a", "", "b"}},
		{"a progress bar", "1%\r2%\rdone\n", []string{"1%", "2%", "done"}},
		{"colour and title codes", "\x1b[1;31mred\x1b[0m\x1b]0;title\a\x1b[?25l\tz\n", []string{"red\tz"}},
		{"a reset as terminfo spells it", "ok\x1b(B\x1b[m\n", []string{"ok"}},
		{"what is not text", "a\xffb\x00c\bd\u2028é\n", []string{"a\uFFFDb\uFFFDc\uFFFDd\uFFFDé"}},
		{"a line at the limit", long + "x\n", []string{long + "x"}},
		{"a longer line", long + "xy\n", []string{long + "x", "y"}},
		{"a character across the limit", long + "€y", []string{long + "€", "y"}},
		{"no character to break at", long + strings.Repeat("\x80", 6), []string{long + strings.Repeat("\uFFFD", 5), "\uFFFD"}},
	} {
		for _, largestPiece := range []int{1, 5000} {
			output := printed(test.text, largestPiece).Output(everyLine, "")
			if got := textsOf(output); !slices.Equal(got, test.want) || output.Total != len(test.want) {
				t.Errorf("%s, in pieces up to %d: got %q of %d, want %q", test.title, largestPiece, got, output.Total, test.want)
			}
		}
	}
}

func TestOutputSelection(t *testing.T) {
	session := printed("ok 0\nerror: 1\nok 2\n\x1b[31merror\x1b[0m: 3\n", 100)
	for _, test := range []struct {
		window inspect.Window
		filter string
		want   []OutputLine
		more   bool
	}{
		{inspect.Window{Start: 1, Count: 2}, "", []OutputLine{{1, "error: 1"}, {2, "ok 2"}}, true},
		{inspect.Window{Count: 2}, "ok", []OutputLine{{0, "ok 0"}, {2, "ok 2"}}, false},
		{inspect.Window{Start: 2, Count: 9}, "error: ", []OutputLine{{3, "error: 3"}}, false},
		{everyLine, "31", nil, false},
		{inspect.Window{Start: 4, Count: 9}, "", nil, false},
	} {
		if got := session.Output(test.window, test.filter); !slices.Equal(got.Lines, test.want) || got.More != test.more {
			t.Errorf("Output(%+v, %q) = %+v, want %v with More %t", test.window, test.filter, got, test.want, test.more)
		}
	}
}

func TestOutputKeepsTheFirstAndLastMiB(t *testing.T) {
	const lines, width = 45_000, 100
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "%0*d\n", width-1, i)
	}
	session := printed(text.String(), 20_000)
	output := session.Output(everyLine, "")
	kept, head := len(output.Lines), output.DroppedAt
	if output.Total != lines || output.DroppedBytes == 0 || output.DroppedBytes != (lines-kept)*width {
		t.Fatalf("%d lines of %d are kept, and %d bytes are said to be dropped", kept, output.Total, output.DroppedBytes)
	}
	if tail := (kept - head) * width; head != keptOutput/width+1 || tail < keptOutput || tail > 2*keptOutput {
		t.Errorf("it keeps the first %d and the last %d bytes", head*width, tail)
	}
	for i, line := range output.Lines {
		number := i
		if i >= head {
			number += lines - kept
		}
		if want := (OutputLine{number, fmt.Sprintf("%0*d", width-1, number)}); line != want {
			t.Fatalf("got %v, want %v", line, want)
		}
	}
	if last := session.lastOutput(3, false); !slices.Equal(last.Lines, output.Lines[kept-3:]) || last.Skipped != lines-3 {
		t.Errorf("the last lines are %+v", last)
	}
}

func TestNewOutputIsToldOnce(t *testing.T) {
	session := printed("", 1)
	for _, step := range []struct {
		text    string
		want    []string
		skipped int
	}{
		{"a\nb\nc\n", []string{"b", "c"}, 1},
		{"", nil, 0},
		{"name? ", []string{"name? "}, 0},
		{"", nil, 0},
		{"hello\n\n", []string{"name? hello", ""}, 0},
	} {
		session.Print([]byte(step.text))
		if got := session.lastOutput(2, true); !slices.Equal(textsOf(got), step.want) || got.Skipped != step.skipped {
			t.Errorf("after %q: got %+v, want %q after %d skipped", step.text, got, step.want, step.skipped)
		}
	}
}
