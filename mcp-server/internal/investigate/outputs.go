package investigate

import (
	"bytes"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Relation is how a second run's output stands to the first one's.
type Relation int

// The relations.
const (
	Equal Relation = iota
	// Behind means that it is the start of the first one's, and Ahead the reverse.
	Behind
	Ahead
	Conflicting
)

// OutputComparison says where two runs' outputs part.
type OutputComparison struct {
	Relation Relation
	// Line is the first that differs, counted from 1 without the logpoints'. A run that lacks it has nil.
	Line          int
	First, Second *string
	// Unread is set when the first run's output is out of reach, and Skipped when a part of it was not kept.
	Unread, Skipped bool
	// LostAt is the line from which the first run's output may have gaps, and so was not compared, or 0.
	LostAt int
	// Empty is set when the first run has printed nothing.
	Empty bool
}

func (o OutputComparison) isPast() bool { return o.Relation == Ahead || o.Relation == Conflicting }

// incidental matches what differs between runs that did the same: an address
// in the heap or a stack, the process or thread that a sanitizer or a panic names, and the times that libtest and GoogleTest print.
var incidental = regexp.MustCompile(`\b0x0*[5-7af][0-9a-f]{11}\b|==\d+==|\((?:pid|tid)=\d+|\(\d+\) (?:panicked at|has overflowed)|thread \d+ panic` +
	`|filtered out; finished in [\d.]+s| \(\d+ ms(?: total)?\)`)

// normalised also drops all but ASCII if asked, as the editor replaces what is not UTF-8, and characters that a read has split.
func normalised(line []byte, onlyASCII bool) []byte {
	if onlyASCII {
		line = slices.DeleteFunc(slices.Clone(line), func(c byte) bool { return c >= utf8.RuneSelf })
	}
	return incidental.ReplaceAll(inspect.WithoutColour(line), []byte{'?'})
}

// numberedLines is an output, with nil for each line that was not kept.
type numberedLines struct {
	head, tail [][]byte
	tailAt     int
}

func linesOf(printed debugger.Printed) numberedLines {
	return numberedLines{slices.Collect(bytes.Lines(printed.Head)), slices.Collect(bytes.Lines(printed.Tail)), printed.TailAt}
}

func (l numberedLines) count() int { return max(len(l.head), l.tailAt+len(l.tail)) }

func (l numberedLines) at(number int) []byte {
	switch {
	case number < len(l.head):
		return l.head[number]
	case number >= l.tailAt && number < l.count():
		return l.tail[number-l.tailAt]
	}
	return nil
}

// surelyDelivered is how many messages CodeLLDB queues before it drops any. A line is seldom more than one.
const surelyDelivered = 1000

func compareOutput(firstPrinted, secondPrinted debugger.Printed) OutputComparison {
	if firstPrinted.Elsewhere {
		return OutputComparison{Unread: true}
	}
	first, second := linesOf(firstPrinted), linesOf(secondPrinted)
	result := OutputComparison{Skipped: firstPrinted.Cut, Empty: first.count() == 0}
	for number := range max(first.count(), second.count()) {
		a, b := first.at(number), second.at(number)
		switch {
		case number >= first.count():
			result.Relation = Ahead
		case number >= second.count():
			result.Relation = Behind
		case a == nil || b == nil:
			result.Skipped = true
		default:
			result.Relation = compareLines(a, b)
		}
		if (result.Relation == Ahead && firstPrinted.Cut) || (result.isPast() && firstPrinted.Lossy && number >= surelyDelivered) {
			result.Relation, result.Skipped, result.LostAt = Equal, true, number+1
			break
		} else if result.Relation != Equal {
			result.Line, result.First, result.Second = number+1, lineText(a), lineText(b)
			break
		}
	}
	return result
}

func compareLines(first, second []byte) Relation {
	if bytes.Equal(first, second) {
		return Equal
	}
	lossy := bytes.Contains(first, []byte(string(utf8.RuneError)))
	a, b := normalised(first, lossy), normalised(second, lossy)
	switch {
	case bytes.Equal(a, b):
		return Equal
	case bytes.HasPrefix(a, b) || bytes.HasPrefix(first, second):
		return Behind
	case bytes.HasPrefix(b, a) || bytes.HasPrefix(second, first):
		return Ahead
	}
	return Conflicting
}

func lineText(line []byte) *string {
	if line == nil {
		return nil
	}
	return new(inspect.Readable(bytes.TrimSuffix(line, []byte{'\n'})))
}
