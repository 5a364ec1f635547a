package investigate

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// WriteRun is one or more writes in a row from the same place and callers, or another event.
type WriteRun struct {
	Count int
	// First and Last are the values written.
	First, Last string
	// Stack has the writing line, then its callers in the user's code.
	Stack []indebugger.CodePlace
	// Locals are the writer's, just after the last write.
	Locals string
	// Outside says how the writes lie outside the life of the block, if they do.
	Outside string
	// Allocator names the function that made them as part of the event beside them, whose callers they share.
	Allocator string

	// Event is set in place of Count. Size is a block's, or the passes that were skipped, and Offset that of the memory in the block.
	Event        indebugger.HistoryEvent
	Size, Offset int

	isAllocators bool
}

// Writes is the history of some memory in a second run. It is the first run's too only if Check says so.
type Writes struct {
	Expression, Now string
	// AtMain is the value before the first write, if the memory existed then, and Before that before the last, if it is known.
	AtMain, Before string
	Runs           []WriteRun
	// Source is the line of the last write.
	Source string
	Check  Check
	Notes  []string
}

// LastWrite returns nil if there was none.
func (w *Writes) LastWrite() *WriteRun {
	for i := range slices.Backward(w.Runs) {
		if w.Runs[i].Count > 0 {
			return &w.Runs[i]
		}
	}
	return nil
}

// FindWrites runs the program again, and lists the writes to an expression's memory up to this stop.
func FindWrites(ctx context.Context, stop *debugger.Stop, frame inspect.Frame, expression string, relaunch Relaunch, wait time.Duration) (Writes, error) {
	deadline := time.Now().Add(wait)
	if err := checkRepeatable(stop.Session, "find_writes"); err != nil {
		return Writes{}, err
	}
	search, err := newWriteSearch(ctx, stop, frame, expression)
	if err != nil {
		return Writes{}, err
	}
	search.wantsAll, search.request.Heap = true, !search.request.Subject.IsStatic && search.request.Subject.Home == nil
	first, err := describeFirstRun(ctx, stop)
	if err != nil {
		return Writes{}, err
	}
	defer first.close()
	check, err := search.run(ctx, first, relaunch, deadline)
	if err != nil {
		return Writes{}, err
	}
	writes := search.writes(check)
	err = writes.render(ctx, stop, frame)
	return writes, err
}

// writes folds the latest run's rows.
func (s *writeSearch) writes(check Check) Writes {
	w := Writes{Expression: s.expression, Now: s.now, AtMain: s.atMain, Check: check}
	last, threads := w.AtMain, map[int]bool{}
	outside := map[indebugger.HistoryEvent]string{indebugger.Freed: "after it was freed"}
	life := indebugger.HistoryEvent("")
	if at := slices.IndexFunc(s.rows, func(row indebugger.WriteRow) bool { return row.Event != "" }); at >= 0 && s.rows[at].Event == indebugger.Allocated {
		outside[life] = "before it was allocated"
	}
	for _, row := range s.rows {
		switch row.Event {
		case "":
			w.add(row, outside[life])
			w.Before, last, threads[row.Thread] = last, row.Bytes, true
			continue
		case indebugger.Skipped:
			last = ""
		default:
			life = row.Event
		}
		if row.Event != indebugger.LifeUnknown {
			w.Runs = append(w.Runs, WriteRun{Event: row.Event, Size: row.Size, Offset: row.Offset, Stack: row.Stack})
		}
	}
	if s.wantsAll && len(s.request.Skips) > 0 {
		w.Notes = append(w.Notes, "The writes in the middle of the run were too many, and were not watched. The numbers leave them out.")
	}
	if len(threads) > 1 {
		w.Notes = append(w.Notes, "Several threads wrote, and this run may have had them in another order.")
	}
	if life == indebugger.LifeUnknown && s.heap.Slow != "" {
		w.Notes = append(w.Notes, "Only the program's first allocations were followed, as each stops it: "+s.heap.Slow+".")
	}
	if now := s.request.Subject.Bytes; now != "" && last != now && !s.excludesNow && check.HasArrived() && (len(threads) == 0 || !check.Nearest.Moved) {
		w.Notes = append(w.Notes, "The present value came from no write that hardware sees: a system call such as read, "+
			"a new mapping, or stack left over from earlier calls.")
	}
	return w
}

func (w *Writes) add(row indebugger.WriteRow, outside string) {
	if row.ByAllocator { // which keeps its own books in a free block
		outside = ""
	}
	if n := len(w.Runs) - 1; n < 0 || w.Runs[n].Count == 0 || !slices.Equal(w.Runs[n].Stack, row.Stack) {
		w.Runs = append(w.Runs, WriteRun{First: row.Bytes, Stack: slices.Clone(row.Stack), Outside: outside, isAllocators: row.ByAllocator})
	}
	run := &w.Runs[len(w.Runs)-1]
	run.Count, run.Last, run.Locals = run.Count+1, row.Bytes, row.Locals
}

// nameAllocators says each of an allocator's calls once.
func (w *Writes) nameAllocators() {
	for i := range w.Runs {
		run := &w.Runs[i]
		isBeside := func(at int, event indebugger.HistoryEvent) bool {
			return at >= 0 && at < len(w.Runs) && w.Runs[at].Event == event && w.Runs[at].Stack[0].Line == run.Stack[0].Line
		}
		switch inside := run.Stack[0].Inside; {
		case run.Event != "" && (strings.HasSuffix(inside, "malloc") || strings.HasSuffix(inside, "calloc") || strings.HasSuffix(inside, "free")):
			run.Stack[0].Inside = ""
		case run.isAllocators && (isBeside(i+1, indebugger.Allocated) || isBeside(i-1, indebugger.Freed)):
			run.Allocator = strings.TrimPrefix(inside, "__libc_")
		}
	}
}

// valuesPerCommand keeps a command within its limit.
const valuesPerCommand = 500

// render turns the recorded bytes into text, in the first run, which knows their type.
func (w *Writes) render(ctx context.Context, stop *debugger.Stop, frame inspect.Frame) error {
	fields := []*string{&w.AtMain, &w.Before}
	if near := w.Check.Nearest; near != nil && near.SubjectBytes != "" {
		near.Values = slices.Insert(near.Values, 0, indebugger.Difference{Name: w.Expression, First: w.Now, Second: near.SubjectBytes})
		if near.SubjectBytes != "unreadable" {
			fields = append(fields, &near.Values[0].Second)
		}
	}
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
	w.nameAllocators()
	if last := w.LastWrite(); last != nil && !last.Stack[0].Stale {
		w.Source = sourceLine(last.Stack[0])
	}
	return nil
}
