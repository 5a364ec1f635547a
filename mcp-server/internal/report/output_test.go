package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// unbuffered is a backend with no output of its own to flush.
type unbuffered struct{ debugger.Backend }

func (unbuffered) FlushOutput() {}

var nextOutputPage = regexp.MustCompile(`(?m)^More .*get_output\(start=(\d+)`)

// pageThrough follows each page's own pointer to the next, and sorts the program's lines from ours.
func pageThrough(t *testing.T, session *debugger.Session, filter string) (lines, notes []string) {
	for start := 0; ; {
		page := Output(session.Output(inspect.Window{Start: start, Count: MaxLines}, filter), start, filter)
		if len(page) > MaxBytes || strings.Count(page, "\n") >= MaxLines {
			t.Fatalf("the page at %d is over the budget, with %d bytes", start, len(page))
		}
		for line := range strings.SplitSeq(page, "\n") {
			if text, isOutput := strings.CutPrefix(line, "  "); isOutput {
				lines = append(lines, text)
			} else {
				notes = append(notes, line)
			}
		}
		match := nextOutputPage.FindStringSubmatch(page)
		if match == nil {
			return lines, notes
		}
		next, _ := strconv.Atoi(match[1])
		if next <= start {
			t.Fatalf("the page at %d points to %d", start, next)
		}
		start = next
	}
}

func TestPagingReachesEveryKeptLineOfOutput(t *testing.T) {
	session, random := debugger.NewEngine().NewSession(debugger.Info{}, unbuffered{}), rand.New(rand.NewPCG(1, 1))
	for i := range 7000 {
		session.Print(fmt.Appendf(nil, "<%d> %s\n", i, strings.Repeat("x", random.IntN(1000))))
	}
	for _, filter := range []string{"", "77>"} {
		kept := session.Output(inspect.Window{Count: math.MaxInt}, filter)
		var want []string
		for _, line := range kept.Lines {
			if filter != "" {
				line.Text = fmt.Sprintf("%d: %s", line.Number, line.Text)
			}
			want = append(want, line.Text)
		}
		lines, notes := pageThrough(t, session, filter)
		if len(want) == 0 || !slices.Equal(lines, want) {
			t.Errorf("with filter %q the pages hold %d lines, which are not the %d kept", filter, len(lines), len(want))
		}
		if gap := fmt.Sprintf("(%d bytes were dropped here", kept.DroppedBytes); !strings.Contains(strings.Join(notes, "\n"), gap) {
			t.Errorf("with filter %q no page says %q", filter, gap)
		}
	}
}

func TestOutputSaysWhyAPageIsEmpty(t *testing.T) {
	for want, output := range map[string]debugger.Output{
		"The program has printed nothing.":                        {},
		"No line from 5 on matches; there are 3, counted from 0.": {Total: 3},
		"It goes to a terminal.":                                  {Elsewhere: "It goes to a terminal."},
	} {
		if got := Output(output, 5, ""); got != want {
			t.Errorf("Output(%+v) = %q, want %q", output, got, want)
		}
	}
}
