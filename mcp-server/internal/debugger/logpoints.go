package debugger

import (
	"bytes"
	"sync"
)

// logMark starts each line that a logpoint writes to the program's terminal. Keep in step with _MARK in control/logpoints.py.
const logMark = "\x1elog\x1e"

// logSplitter tells logpoints' lines from the program's own output, which share a terminal to stay in order.
type logSplitter struct {
	mu sync.Mutex
	// held is the end of the last piece, which may be the start of a mark.
	held      []byte
	inLogLine bool
}

// PrintTerminal takes what was written to the terminal that the program shares with its logpoints.
func (s *Session) PrintTerminal(data []byte) { s.output.splitter.write(data, s.Print, s.Log) }

func (s *logSplitter) write(data []byte, toProgram, toLog func([]byte)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.held) > 0 {
		data, s.held = append(s.held, data...), nil
	}
	for len(data) > 0 {
		if s.inLogLine {
			line, rest, ended := bytes.Cut(data, []byte{'\n'})
			toLog(data[:min(len(line)+1, len(data))])
			data, s.inLogLine = rest, !ended
			continue
		}
		var own []byte
		if own, data, s.inLogLine = bytes.Cut(data, []byte(logMark)); !s.inLogLine {
			size := len(logMark) - 1
			for !bytes.HasSuffix(own, []byte(logMark[:size])) {
				size--
			}
			own, s.held = own[:len(own)-size], bytes.Clone(own[len(own)-size:])
		}
		if len(own) > 0 {
			toProgram(own)
		}
	}
}

// flush is called when the terminal is empty, so that what is held is no part of a mark.
func (s *logSplitter) flush(toProgram func([]byte)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.held) > 0 {
		toProgram(s.held)
		s.held = nil
	}
}
