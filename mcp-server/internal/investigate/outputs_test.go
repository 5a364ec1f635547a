package investigate

import (
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

func TestCompareOutput(t *testing.T) {
	whole := func(text string) debugger.Printed { return debugger.Printed{Head: []byte(text)} }
	trimmed := func(tail string) debugger.Printed {
		return debugger.Printed{Head: []byte("a\n"), Tail: []byte(tail), TailAt: 2}
	}
	flood := strings.Repeat("a\n", surelyDelivered)
	for name, row := range map[string]struct {
		first, second debugger.Printed
		relation      Relation
		line          int
		skipped       bool
	}{
		"the same":              {first: whole("a\nb"), second: whole("a\nb")},
		"a shorter line":        {first: whole("a\nbc\n"), second: whole("a\nb\n"), relation: Conflicting, line: 2},
		"an unfinished line":    {first: whole("a\nbc\n"), second: whole("a\nb"), relation: Behind, line: 2},
		"one more line":         {first: whole("a\n"), second: whole("a\nb\n"), relation: Ahead, line: 2},
		"a moved address":       {first: whole("at 0x5555555592a0\n"), second: whole("at 0x555555559310\n")},
		"another hash":          {first: whole("0x1badcafe\n"), second: whole("0x2badcafe\n"), relation: Conflicting, line: 1},
		"the program's own pid": {first: whole("pid 41\n"), second: whole("pid 52\n"), relation: Conflicting, line: 1},
		"a sanitizer's pid":     {first: whole("\x1b[31m==41==ERROR\n"), second: whole("\x1b[31m==520==ERROR\n")},
		"another colour":        {first: whole("\x1b[31m==\n"), second: whole("\x1b[0m\x1b[31m==\n")},
		"a test's time":         {first: whole("[  OK ] A.b (0 ms)\n0 filtered out; finished in 0.83s\n"), second: whole("[  OK ] A.b (12 ms)\n0 filtered out; finished in 2.00s\n")},
		"a panic's thread":      {first: whole("thread 'main' (41) panicked at a.rs\n"), second: whole("thread 'main' (52) panicked at a.rs\n")},
		"the editor's U+FFFD":   {first: whole("caf\uFFFD\uFFFD!\n"), second: whole("café!\n")},
		"a trimmed middle":      {first: trimmed("c\n"), second: whole("a\nb\nc\n"), skipped: true},
		"after that middle":     {first: trimmed("c\n"), second: whole("a\nb\nd\n"), relation: Conflicting, line: 3, skipped: true},
		"a lost end":            {first: debugger.Printed{Head: []byte("a\nb"), Cut: true}, second: whole("a\nbc\nd\n"), skipped: true},
		"a gap in a flood":      {first: debugger.Printed{Head: []byte(flood + "c\n"), Lossy: true}, second: whole(flood + "b\nc\n"), skipped: true},
		"no gap headless":       {first: whole(flood + "c\n"), second: whole(flood + "b\nc\n"), relation: Conflicting, line: surelyDelivered + 1},
		"out of reach":          {first: debugger.Printed{Elsewhere: true}, second: whole("a\n")},
	} {
		got := compareOutput(row.first, row.second)
		if got.Relation != row.relation || got.Line != row.line || got.Skipped != row.skipped || got.Unread != row.first.Elsewhere {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
