package debugger

import "bytes"

// Printed is what the program itself has written, without the logpoints' lines. Each line ends in a newline, but for an unfinished one.
type Printed struct {
	// Head starts at line 0, and Tail at line TailAt. The lines between them were not kept.
	Head, Tail []byte
	TailAt     int
	// Cut is set when the backend lost what follows, so that later lines have no known number.
	Cut bool
	// Lossy is set when the adapter carries the output, and may drop some of a flood without a word.
	Lossy bool
	// Elsewhere is set when the output goes where we cannot read it.
	Elsewhere bool
}

// Log takes what a logpoint wrote.
func (s *Session) Log(data []byte) {
	log := s.output
	log.mu.Lock()
	if log.own == nil {
		own := log.outputLines
		own.head, own.tail = bytes.Clone(own.head), bytes.Clone(own.tail)
		log.own = &own
	}
	log.add(data)
	log.mu.Unlock()
	log.changed.Fire()
}

// Printed returns a copy of the program's own output so far.
func (s *Session) Printed() Printed {
	log, output := s.lockOutput()
	defer log.mu.Unlock()
	printed := log.printed()
	if log.beforeLoss != nil {
		printed = *log.beforeLoss
	}
	printed.Lossy, printed.Elsewhere = s.Shared, output.Elsewhere != ""
	return printed
}

func (l *outputLog) printed() Printed {
	own := l.own
	if own == nil {
		own = &l.outputLines
	}
	return Printed{Head: bytes.Clone(own.head), Tail: bytes.Clone(own.tail), TailAt: own.headLines + own.droppedLines}
}
