package investigate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Relaunch runs a program beside its session, with that session's input, and stops
// it at main. note says what of the input could not be repeated.
type Relaunch func(plan adapter.Launch) (second *debugger.Session, note string, err error)

// WriteRun is one or more writes in a row from the same place and callers.
type WriteRun struct {
	Count int
	// First and Last are the values written.
	First, Last string
	// Stack has the writing line, then its callers in the user's code.
	Stack []indebugger.CodePlace
	// Locals are the writer's, just after the last write.
	Locals string
}

// Writes is the history of some memory.
type Writes struct {
	Expression, Now string
	// AtMain is the value before the first write, if the memory existed then.
	AtMain string
	Runs   []WriteRun
	// Source is the line of the last write.
	Source string
	// Complete is set when the second run reached the first one's stop.
	Complete bool
	Notes    []string
}

// How alike a moment of the second run is to the first run's stop.
const (
	sameStack   = 1 // and the same value in the memory
	sameLocals  = 2
	sameGlobals = 3
)

type (
	firstRun = indebugger.DescribeRunAnswer
	writeRow = indebugger.WriteRow
)

// FindWrites runs the program again, and lists the writes to an expression's memory up to this stop.
func FindWrites(ctx context.Context, stop *debugger.Stop, frame inspect.Frame, expression string, relaunch Relaunch, wait time.Duration) (Writes, error) {
	deadline := time.Now().Add(wait)
	switch {
	case stop.Session.Origin != debugger.Launched:
		return Writes{}, errors.New("find_writes runs the program again, which it cannot do for an attached process or a core file; " +
			"launch the program with start_debugging, or use add_watchpoint on a live process")
	case stop.Session.InspectOnly():
		return Writes{}, inspect.ErrInspectOnly
	}
	if err := inspect.CheckExpressions([]string{expression}); err != nil {
		return Writes{}, err
	}
	first, err := indebugger.DescribeRun.Run(ctx, stop.Script(), indebugger.DescribeRunRequest{Frame: frame.InScript(), Expression: expression, StoppedThread: stop.ThreadID})
	if err != nil {
		return Writes{}, fmt.Errorf("cannot watch %.200s: %w", expression, err)
	}
	plan := adapter.Launch{Program: first.Program, Dir: first.Dir, Args: first.Args, Env: map[string]string{}, OnlyEnv: true, StopAtMain: true}
	for _, entry := range first.Env { // the size of the environment decides where the stack is
		name, value, _ := strings.Cut(entry, "=")
		plan.Env[name] = value
	}
	second, note, err := relaunch(plan)
	if err != nil {
		return Writes{}, err
	}
	defer second.End(context.WithoutCancel(ctx)) //nolint:errcheck // it kills what does not end

	writes := Writes{Expression: expression, Now: first.Text}
	if note != "" {
		writes.Notes = []string{note}
	}
	if err := writes.record(ctx, second, first, deadline); err != nil {
		return Writes{}, fmt.Errorf("the second run failed: %w", err)
	}
	err = writes.render(ctx, stop, frame)
	return writes, err
}

var errArrived = errors.New("the first run is at main")

func (w *Writes) record(ctx context.Context, second *debugger.Session, first firstRun, deadline time.Time) error {
	if atMain, err := second.Follow(ctx, inspect.AnyStop, time.Until(deadline)); err != nil {
		return err
	} else if atMain.Scene == nil {
		return errors.New("it did not stop at main; allow longer with timeoutSeconds, or use add_watchpoint")
	}
	file, err := newRowFile()
	if err != nil {
		return err
	}
	defer file.remove()
	near, err := newRowFile()
	if err != nil {
		return err
	}
	defer near.remove()
	watching, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	guard.Go(func() { pauseOncePast(watching, second, near) })

	var end debugger.Observation
	deadline = deadline.Add(-min(endingTime, time.Until(deadline)/4))
	// The first run may have been continued past a caught panic or a sanitizer's report, so this one is too.
	for leg := 0; leg == 0 || goesOn(ctx, second, first, end); leg++ {
		end, err = second.ContinueWith(ctx, func(stop *debugger.Stop, script indebugger.Runner, owner string) error {
			start, err := indebugger.RecordWrites.Run(ctx, script, indebugger.RecordWritesRequest{
				Frame: indebugger.Frame{Thread: stop.ThreadID}, Owner: owner, Goal: first.Goal, File: file.Name(), Near: near.Name(),
			})
			if leg == 0 {
				w.AtMain = start.Bytes
			}
			if start.Arrived {
				return errArrived
			}
			return err
		}, time.Until(deadline))
		if err != nil && !errors.Is(err, errArrived) {
			return err
		}
	}
	var rows []writeRow
	readRows(file, func(row writeRow) { rows = append(rows, row) })
	rows = append(rows, writeRow{Likeness: finalLikeness(ctx, second, first)})
	w.keepUpTo(rows, first, end)
	return nil
}

func goesOn(ctx context.Context, second *debugger.Session, first firstRun, end debugger.Observation) bool {
	return end.Scene != nil && !end.Outran && end.Stop.Cause != debugger.CausePause && finalLikeness(ctx, second, first) == 0
}

// closerLimit is how long a run that came close to the first one's stop gets to come closer.
const closerLimit = 1500 * time.Millisecond

// pauseOncePast keeps a server, which never exits, from using the whole wait when
// only a clock or a random seed keeps it from matching. near grows at each close call.
func pauseOncePast(ctx context.Context, second *debugger.Session, near rowFile) {
	for size := int64(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(closerLimit):
		}
		info, err := near.Stat()
		if err != nil || (size > 0 && info.Size() == size) {
			_, _ = second.Pause(ctx, time.Second) // failing that, the wait runs out
			return
		}
		size = info.Size()
	}
}

// endingTime is the most that is kept back from the wait, to pause the second run and end it.
const endingTime = 2 * time.Second

// finalLikeness compares a second run that ended in a signal, or hangs, as the first one may have.
func finalLikeness(ctx context.Context, second *debugger.Session, first firstRun) int {
	if second.Status().State == debugger.Running {
		_, _ = second.Pause(ctx, time.Second) // if it does not stop, there is nothing to compare
	}
	var answer indebugger.LikenessAnswer
	if stop, err := second.CurrentStop(ctx); err == nil {
		answer, _ = indebugger.Likeness.Run(ctx, stop.Script(), indebugger.LikenessRequest{Goal: first.Goal}) // unknown counts as unlike
	}
	return answer.Likeness
}

// keepUpTo keeps the writes before the moment that is most like the first run's stop.
func (w *Writes) keepUpTo(rows []writeRow, first firstRun, end debugger.Observation) {
	best := slices.MaxFunc(rows, func(a, b writeRow) int { return a.Likeness - b.Likeness }).Likeness
	if w.Complete = best > 0; w.Complete {
		cut := slices.IndexFunc(rows, func(row writeRow) bool { return row.Likeness == best })
		if best < sameGlobals && slices.ContainsFunc(rows[cut:], func(row writeRow) bool { return row.Stack != nil }) {
			w.Notes = append(w.Notes, "The list ends at the first such moment; the second run wrote again after it.")
		}
		rows = rows[:cut]
	}
	last := w.AtMain
	for _, row := range rows {
		if row.Likeness > 0 || row.Stack == nil {
			continue
		}
		if n := len(w.Runs) - 1; n < 0 || !slices.Equal(w.Runs[n].Stack, row.Stack) {
			w.Runs = append(w.Runs, WriteRun{First: row.Bytes, Stack: row.Stack})
		}
		run := &w.Runs[len(w.Runs)-1]
		run.Count, run.Last, run.Locals, last = run.Count+1, row.Bytes, row.Locals, row.Bytes
	}
	switch {
	case best == sameStack:
		w.Notes = append(w.Notes, "The second run reached this line with the same value but other locals, so it may have gone differently, or this list may end too early.")
	case best == sameLocals:
		w.Notes = append(w.Notes, "The second run reached this line with the same locals but other globals, so it may have gone differently.")
	case best == sameGlobals:
	case end.Outran:
		w.Notes = append(w.Notes, "The second run had not reached this stop when time ran out, so the list is incomplete: "+
			"each write, and each pass through this line, takes a few milliseconds. Try add_watchpoint with a condition.")
	default:
		w.Notes = append(w.Notes, "The second run went differently: it ended without reaching this stop with this value, so these are its writes and not this run's. "+
			"Time, randomness, threads, changed files or your assignments can cause that; try add_watchpoint.")
	}
	if w.Complete && last != first.Bytes {
		w.Notes = append(w.Notes, "The present value came from no write that hardware sees: a system call such as read, "+
			"a new mapping, or stack left over from earlier calls.")
	}
}

// valuesPerCommand keeps a command within its limit.
const valuesPerCommand = 500

// render turns the recorded bytes into text, in the first run, which knows their type.
func (w *Writes) render(ctx context.Context, stop *debugger.Stop, frame inspect.Frame) error {
	fields := []*string{&w.AtMain}
	for i := range w.Runs {
		run := &w.Runs[i]
		fields = append(fields, &run.First, &run.Last)
		for j, place := range run.Stack {
			run.Stack[j] = inspect.ShortPlace(place)
		}
	}
	for part := range slices.Chunk(slices.DeleteFunc(fields, func(field *string) bool { return *field == "" }), valuesPerCommand) {
		var bytes []string
		for _, field := range part {
			bytes = append(bytes, *field)
		}
		answer, err := indebugger.RenderBytes.Run(ctx, stop.Script(), indebugger.RenderBytesRequest{Frame: frame.InScript(), Expression: w.Expression, Bytes: bytes})
		if err != nil {
			return err
		}
		for i, text := range answer.Texts {
			*part[i] = text
		}
	}
	if len(w.Runs) > 0 && !w.Runs[len(w.Runs)-1].Stack[0].Stale {
		writer := w.Runs[len(w.Runs)-1].Stack[0]
		for _, line := range inspect.SourceLines(writer.Path, writer.Line, writer.Line) {
			w.Source = strings.TrimSpace(line.Text)
		}
	}
	return nil
}
