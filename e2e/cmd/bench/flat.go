package main

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

const (
	manySteps    = 10_000
	manySessions = 200
)

// flatTable compares the end of a long run with the end of its first tenth.
var flatTable = table{
	columns: []string{"after a tenth", "at the end", "ratio"},
	rows: []row{
		{"flat-steps", bothAdapters, (*lab).manyStepsRow},
		{"flat-sessions", bothAdapters, (*lab).manySessionsRow},
	},
}

// A reading is taken after a stretch of a long run.
type reading struct {
	took                             time.Duration // the stretch's median
	own, adapter, files, descendants int
}

// longRun does count pieces of work, and reads after the first and the last tenth.
func (s *sidecar) longRun(count int, work func() (answer, error)) (early, late reading, err error) {
	tenth := repeated(count/10, work)
	for stretch := range 10 {
		took, err := tenth()
		if err != nil {
			return early, late, err
		}
		settle()
		self := process(s.Process.Pid)
		files, err := os.ReadDir(self.path("fd"))
		if err != nil {
			return early, late, err
		}
		late = reading{took: median(took), files: len(files), descendants: len(self.descendants())}
		if late.own, late.adapter, err = s.resident(); err != nil {
			return early, late, err
		}
		if stretch == 0 {
			early = late
		}
	}
	return early, late, nil
}

func (l *lab) manyStepsRow() ([]line, error) {
	s, b, err := l.bothLaunched(endless)
	if err != nil {
		return nil, err
	}
	next := l.loopLines()
	count := max(l.sized(manySteps)/10, 1) * 10
	early, late, err := s.longRun(count, func() (answer, error) { return s.step(next()) })
	if err != nil {
		return nil, err
	}
	bareEarly, bareLate, err := l.bareMemory(b, count)
	title := fmt.Sprintf("%d steps: ", count)
	return []line{
		beside(title+"a step", early.took, late.took, milliseconds),
		beside(title+"the sidecar's memory", early.own, late.own, mebibytes),
		beside(title+"the adapter's memory", early.adapter, late.adapter, mebibytes),
		beside(title+"a bare adapter's memory", bareEarly, bareLate, mebibytes),
	}, err
}

// bareMemory shows how much the adapter grows by itself over that many steps.
func (l *lab) bareMemory(b *bare, steps int) (early, late int, err error) {
	next, adapter := l.loopLines(), process(b.cmd.Process.Pid)
	for done := 1; done <= steps; done++ {
		if err = b.step(next()); err == nil && done == steps/10 {
			early, err = adapter.kibibytes("status", "VmRSS")
		}
		if err != nil {
			return 0, 0, err
		}
	}
	late, err = adapter.kibibytes("status", "VmRSS")
	return early, late, err
}

func (l *lab) manySessionsRow() ([]line, error) {
	s, err := l.launched(endless)
	if err != nil {
		return nil, err
	}
	count := max(l.sized(manySessions)/10, 1) * 10
	early, late, err := s.longRun(count, func() (answer, error) {
		if _, err := s.step(l.basket.lines["loop"]); err != nil {
			return answer{}, err
		}
		if err := s.stop(); err != nil {
			return answer{}, err
		}
		return s.launch(endless)
	})
	title := fmt.Sprintf("%d sessions: ", count)
	return []line{
		beside(title+"a launch", early.took, late.took, milliseconds),
		beside(title+"the sidecar's memory", early.own, late.own, mebibytes),
		beside(title+"its open files", early.files, late.files, strconv.Itoa),
		beside(title+"its processes", early.descendants, late.descendants, strconv.Itoa),
	}, err
}
