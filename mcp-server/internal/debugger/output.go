package debugger

import (
	"bytes"
	"sync"
	"unicode/utf8"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

const (
	// keptOutput is how much of the start, and of the end, a session keeps.
	keptOutput = 1 << 20
	// maxOutputLine is where a long line is broken, so that paging by lines reaches every byte.
	maxOutputLine = 1000
)

// outputLog is a session's output, and how much of it the agent has seen.
type outputLog struct {
	changed  Signal
	splitter logSplitter

	mu sync.Mutex
	outputLines
	// own leaves out the logpoints' lines. It is nil until there is one.
	own *outputLines
	// beforeLoss is the program's own output up to where the backend first lost some.
	beforeLoss *Printed
	told       int // the value of written when the agent last saw the end
	toldLines  int
}

// outputLines holds the first and the last MiB of some output, in whole lines.
type outputLines struct {
	head, tail   []byte
	headLines    int
	droppedLines int
	droppedBytes int
	lines        int // complete lines so far, the dropped included
	column       int
	afterReturn  bool
	written      int // bytes so far
}

// Print takes what the program wrote. It never blocks for long.
func (s *Session) Print(data []byte) {
	s.output.write(data)
	s.output.changed.Fire()
}

// PrintDropped notes that the backend lost this much output here.
func (s *Session) PrintDropped(bytes int) {
	s.output.mu.Lock()
	defer s.output.mu.Unlock()
	s.output.droppedBytes += bytes
	if bytes > 0 && s.output.beforeLoss == nil {
		s.output.beforeLoss = new(s.output.printed())
		s.output.beforeLoss.Cut = true
	}
}

func (l *outputLog) clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.outputLines, l.own, l.beforeLoss, l.told, l.toldLines = outputLines{}, nil, nil, 0, 0
}

func (l *outputLog) size() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.written + l.droppedBytes
}

func (l *outputLog) write(data []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.add(data)
	if l.own != nil {
		l.own.add(data)
	}
}

func (l *outputLines) add(data []byte) {
	for _, c := range data {
		// A carriage return ends a line too: left in, it could overwrite our indent.
		skip := l.afterReturn && (c == '\n' || c == '\r')
		l.afterReturn = c == '\r' || (skip && c != '\n')
		switch {
		case skip:
		case c == '\r' || c == '\n':
			l.put('\n')
		default:
			if l.column >= maxOutputLine && (utf8.RuneStart(c) || l.column >= maxOutputLine+utf8.UTFMax) {
				l.put('\n')
			}
			l.put(c)
		}
	}
	// Trimming at twice the size keeps the cost per byte constant.
	if len(l.tail) > 2*keptOutput {
		cut := len(l.tail) - keptOutput
		cut = bytes.LastIndexByte(l.tail[:cut], '\n') + 1
		l.droppedLines += bytes.Count(l.tail[:cut], []byte{'\n'})
		l.droppedBytes += cut
		l.tail = append(l.tail[:0], l.tail[cut:]...)
	}
}

func (l *outputLines) put(c byte) {
	inHead := len(l.tail) == 0 && (len(l.head) < keptOutput || l.column > 0)
	if inHead {
		l.head = append(l.head, c)
	} else {
		l.tail = append(l.tail, c)
	}
	l.written++
	l.column++
	if c == '\n' {
		l.column = 0
		l.lines++
		if inHead {
			l.headLines++
		}
	}
}

func (l *outputLines) total() int { return l.lines + min(l.column, 1) }

// OutputLine is one line of output, numbered from 0.
type OutputLine struct {
	Number int
	Text   string
}

// Output is a selection of a program's output.
type Output struct {
	Lines []OutputLine
	// Total counts every line so far, the dropped included.
	Total int
	// Skipped counts the new lines that come before Lines and are not shown.
	Skipped int
	// More is set when further lines match.
	More bool
	// DroppedBytes is how much is missing, from line DroppedAt on.
	DroppedBytes, DroppedAt int
	// Elsewhere says where the output goes when we cannot read it.
	Elsewhere string
}

func (s *Session) lockOutput() (log *outputLog, output Output) {
	if s.backend.FlushOutput(); s.Runner != nil {
		s.Runner.FlushOutput()
	}
	s.output.splitter.flush(s.Print)
	if output.Elsewhere = s.Status().OutputElsewhere; s.Origin != Launched {
		output.Elsewhere = "We did not launch this program, so its own output goes where it always did."
	}
	log = s.output
	log.mu.Lock()
	output.Total, output.DroppedBytes, output.DroppedAt = log.total(), log.droppedBytes, log.headLines
	return log, output
}

// Output returns the lines in a window that contain filter. The window starts at a line number.
func (s *Session) Output(window inspect.Window, filter string) Output {
	log, output := s.lockOutput()
	defer log.mu.Unlock()
	number := 0
	for _, part := range [][]byte{log.head, log.tail} {
		for line := range bytes.Lines(part) {
			if number++; number <= window.Start || !inspect.Contains(line, filter) {
				continue
			}
			if output.More = len(output.Lines) == window.Count; output.More {
				return output
			}
			output.Lines = append(output.Lines, OutputLine{number - 1, inspect.Readable(bytes.TrimSuffix(line, []byte{'\n'}))})
		}
		number += log.droppedLines
	}
	return output
}

// lastOutput returns up to limit of the last lines, and with onlyNew just those that the agent has not seen.
func (s *Session) lastOutput(limit int, onlyNew bool) Output {
	log, output := s.lockOutput()
	defer log.mu.Unlock()
	wanted := output.Total
	if onlyNew {
		if wanted -= log.toldLines; log.told == log.written {
			wanted = 0
		}
	}
	log.told, log.toldLines = log.written, log.lines
	shown := min(wanted, limit)
	output.Skipped, output.Lines = wanted-shown, make([]OutputLine, shown)
	part := log.tail
	for i := shown - 1; i >= 0; i-- {
		if len(part) == 0 {
			part = log.head
		}
		part = bytes.TrimSuffix(part, []byte{'\n'})
		start := bytes.LastIndexByte(part, '\n') + 1
		output.Lines[i], part = OutputLine{output.Total - shown + i, inspect.Readable(part[start:])}, part[:start]
	}
	return output
}
