package moves

import (
	"encoding/binary"
	"fmt"
	"os"
)

// These are runtime.h's.
const (
	maxThreads = 9
	maxPasses  = 512
)

// A runLog is the file that a program maps, as it is at one moment.
type runLog struct {
	PID, Ticks, Calls int32
	Threads           [maxThreads]struct{ ID, TID, N, X int32 }
	Passes            [maxThreads][maxPasses]int32
}

func readLog(file string) (*runLog, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var log runLog
	if _, err := binary.Decode(data, binary.NativeEndian, &log); err != nil {
		return nil, fmt.Errorf("reading %s: %w", file, err)
	}
	return &log, nil
}

// next numbers the pass that a thread has yet to log. A thread that is stopped at the start of a line is at that pass.
func (l *runLog) next(thread int) int { return int(l.Threads[thread].N) }

func (l *runLog) path(thread int) path {
	passes := make(path, l.next(thread))
	for i := range passes {
		entry := int(l.Passes[thread][i])
		passes[i] = pass{line: entry & 0xffff, depth: entry >> 16 & 0xff, isBack: entry>>24 == 1}
	}
	return passes
}

// thread finds a thread by the system's id, or returns -1.
func (l *runLog) thread(tid int) int {
	if tid == onlyThread {
		return 0
	}
	for _, t := range l.Threads {
		if int(t.TID) == tid {
			return int(t.ID)
		}
	}
	return -1
}
