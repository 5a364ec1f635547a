package investigate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes"
)

const (
	// writeBudget is how many writes are watched before their line's passes are counted instead. A run costs about as much.
	writeBudget = 150
	// lastPasses is how many of those are watched at first, and widening how many times more if they made no write.
	lastPasses, widening = 6, 30
	// watchRate is a low guess of the writes that are watched in a second.
	watchRate = 150
)

// A writeSearch runs a program as often as it takes to see the last writes before a stop.
type writeSearch struct {
	expression, now string
	request         indebugger.RecordWritesRequest
	// wantsAll watches every write, if the time allows. excludesNow leaves out one that the stop is the report of.
	wantsAll, excludesNow bool

	// The rest is of the latest run.
	rows   []indebugger.WriteRow
	count  int
	atMain string
	// open is the skip that it was in at the stop, with the passes that it had counted.
	open *indebugger.Skip
	// heap says what kept the allocations from being recorded at speed.
	heap Limits
}

func newWriteSearch(ctx context.Context, stop *debugger.Stop, frame inspect.Frame, expression string) (*writeSearch, error) {
	if err := inspect.CheckExpressions([]string{expression}); err != nil {
		return nil, err
	}
	memory, err := indebugger.DescribeSubject.Run(ctx, stop.Script(), indebugger.DescribeSubjectRequest{Frame: frame.InScript(), Expression: expression})
	if err != nil {
		return nil, fmt.Errorf("cannot watch %.200s: %w", expression, err)
	}
	if frame.ThreadID != stop.ThreadID {
		memory.Subject.Frame = -1
	}
	return &writeSearch{expression: expression, now: memory.Text, request: indebugger.RecordWritesRequest{Subject: memory.Subject, Budget: writeBudget}}, nil
}

func (s *writeSearch) run(ctx context.Context, first *FirstRun, relaunch Relaunch, deadline time.Time) (Check, error) {
	var passes, watched int // of the last skip
	for {
		check, err := s.runOnce(ctx, first, relaunch, deadline)
		if err != nil || !check.IsHistory() {
			return check, err
		}
		skips := s.request.Skips
		switch {
		case s.open != nil:
			passes, watched, skips = s.open.Passes, lastPasses, append(skips, *s.open)
			if s.wantsAll && float64(passes) < time.Until(deadline).Seconds()*watchRate/4 {
				watched = passes
			}
		case len(skips) > 0 && !s.hasWriteAfterSkip():
			watched *= widening
		default:
			return check, nil
		}
		if last := len(skips) - 1; watched >= passes {
			s.request.Budget, s.request.Skips = 4*(skips[last].After+min(passes, 10*s.request.Budget)), skips[:last]
			passes, watched = 0, 1 // so that the skip before it goes too, if need be
		} else {
			skips[last].Passes, s.request.Skips = passes-watched, skips
		}
	}
}

func (s *writeSearch) hasWriteAfterSkip() bool {
	for _, row := range slices.Backward(s.rows) {
		if row.Event == "" || row.Event == indebugger.Skipped {
			return row.Event == ""
		}
	}
	return false
}

func (s *writeSearch) runOnce(ctx context.Context, first *FirstRun, relaunch Relaunch, deadline time.Time) (Check, error) {
	file, err := newRowFile()
	if err != nil {
		return Check{}, err
	}
	defer file.remove()
	s.rows, s.count, s.open, s.atMain = nil, 0, nil, s.request.Subject.Bytes // which holds if the first run is at main
	var rows []indebugger.WriteRow
	readNew := func() { readRows(file, func(row indebugger.WriteRow) { rows = append(rows, row) }) }
	request, isArmed := s.request, false
	check, err := first.seek(ctx, relaunch, Recording{
		Subject: &request.Subject,
		Arm: func(_ *debugger.Stop, script indebugger.Runner, owner string) (err error) {
			if !isArmed && request.Heap {
				if request.Heap, err = s.probeHeap(ctx, script); err != nil {
					return err
				}
			}
			request.Owner, request.File = owner, file.Name()
			start, err := indebugger.RecordWrites.Run(ctx, script, request)
			if !isArmed {
				s.atMain, isArmed = start.Bytes, true
			}
			return err
		},
		AtNearest: func(script indebugger.Runner) error {
			readNew()
			seen, err := indebugger.CountSoFar.Run(ctx, script, indebugger.Nothing{})
			if s.rows, s.count, s.open = rows, seen.Count, seen.Skip; s.excludesNow && seen.IsNow && seen.Skip == nil {
				s.rows, s.count = rows[:len(rows)-1], s.count-1
			}
			return err
		},
	}, deadline)
	if check.Verdict != Same && !check.PassedNearest() {
		readNew()
		s.rows = rows
	}
	return check, err
}

// probeHeap reports whether the program has an allocator that we know.
func (s *writeSearch) probeHeap(ctx context.Context, script indebugger.Runner) (bool, error) {
	program, err := findFunctions(ctx, script, nil, indebugger.ForAllocations)
	if err != nil || program.Count() == 0 {
		return false, err
	}
	recording, err := startRecorder(ctx, script, recordingOwner, program, probes.Request{Purpose: indebugger.ForAllocations, LeavesRoom: true})
	s.heap = recording.Limits
	recording.close() // these probes write no records
	return true, err
}
