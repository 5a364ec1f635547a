package investigate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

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

// Writes is the history of some memory in a second run. It is the first run's too only if Check says so.
type Writes struct {
	Expression, Now string
	// AtMain is the value before the first write, if the memory existed then.
	AtMain string
	Runs   []WriteRun
	// Source is the line of the last write.
	Source string
	Check  Check
	Notes  []string
}

// FindWrites runs the program again, and lists the writes to an expression's memory up to this stop.
func FindWrites(ctx context.Context, stop *debugger.Stop, frame inspect.Frame, expression string, relaunch Relaunch, wait time.Duration) (Writes, error) {
	deadline := time.Now().Add(wait)
	switch {
	case stop.Session.Remote != "":
		return Writes{}, errors.New("find_writes runs the program again, which a remote stub cannot do; start the stub again, and use add_watchpoint before the write")
	case stop.Session.Origin != debugger.Launched:
		return Writes{}, errors.New("find_writes runs the program again, which it cannot do for an attached process or a core file; " +
			"launch the program with start_debugging, or use add_watchpoint on a live process")
	case stop.Session.InspectOnly():
		return Writes{}, inspect.ErrInspectOnly
	}
	if err := inspect.CheckExpressions([]string{expression}); err != nil {
		return Writes{}, err
	}
	memory, err := indebugger.DescribeSubject.Run(ctx, stop.Script(), indebugger.DescribeSubjectRequest{Frame: frame.InScript(), Expression: expression})
	if err != nil {
		return Writes{}, fmt.Errorf("cannot watch %.200s: %w", expression, err)
	}
	if frame.ThreadID != stop.ThreadID {
		memory.Subject.Frame = -1
	}
	second, err := StartSecondRun(ctx, stop, relaunch)
	if err != nil {
		return Writes{}, err
	}
	defer second.End(ctx)

	writes := Writes{Expression: expression, Now: memory.Text}
	if err := writes.record(ctx, second, memory.Subject, deadline); err != nil {
		return Writes{}, fmt.Errorf("the second run failed: %w", err)
	}
	err = writes.render(ctx, stop, frame)
	return writes, err
}

func (w *Writes) record(ctx context.Context, second *SecondRun, subject indebugger.Subject, deadline time.Time) error {
	file, err := newRowFile()
	if err != nil {
		return err
	}
	defer file.remove()
	var rows []indebugger.WriteRow
	readNew := func() { readRows(file, func(row indebugger.WriteRow) { rows = append(rows, row) }) }
	armed := false
	w.Check, err = second.Seek(ctx, Recording{
		Subject: &subject,
		Arm: func(_ *debugger.Stop, script indebugger.Runner, owner string) error {
			start, err := indebugger.RecordWrites.Run(ctx, script, indebugger.RecordWritesRequest{Owner: owner, Subject: subject, File: file.Name()})
			if !armed {
				w.AtMain, armed = start.Bytes, true
			}
			return err
		},
		AtNearest: readNew,
	}, deadline)
	if err != nil {
		return err
	}
	if w.Check.Verdict != Same && !w.Check.PassedNearest() {
		readNew()
	}
	if !armed { // the first run is at main
		w.AtMain = subject.Bytes
	}
	w.fold(rows, subject)
	return nil
}

func (w *Writes) fold(rows []indebugger.WriteRow, subject indebugger.Subject) {
	last := w.AtMain
	for _, row := range rows {
		if n := len(w.Runs) - 1; n < 0 || !slices.Equal(w.Runs[n].Stack, row.Stack) {
			w.Runs = append(w.Runs, WriteRun{First: row.Bytes, Stack: row.Stack})
		}
		run := &w.Runs[len(w.Runs)-1]
		run.Count, run.Last, run.Locals, last = run.Count+1, row.Bytes, row.Locals, row.Bytes
	}
	if slices.ContainsFunc(rows, func(row indebugger.WriteRow) bool { return row.Thread != rows[0].Thread }) {
		w.Notes = append(w.Notes, "Several threads wrote, and this run may have had them in another order.")
	}
	if last != subject.Bytes && w.Check.Verdict == Same && (len(rows) == 0 || !w.Check.Nearest.Moved) {
		w.Notes = append(w.Notes, "The present value came from no write that hardware sees: a system call such as read, "+
			"a new mapping, or stack left over from earlier calls.")
	}
}

// valuesPerCommand keeps a command within its limit.
const valuesPerCommand = 500

// render turns the recorded bytes into text, in the first run, which knows their type.
func (w *Writes) render(ctx context.Context, stop *debugger.Stop, frame inspect.Frame) error {
	fields := []*string{&w.AtMain}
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
	if len(w.Runs) > 0 && !w.Runs[len(w.Runs)-1].Stack[0].Stale {
		writer := w.Runs[len(w.Runs)-1].Stack[0]
		for _, line := range inspect.SourceLines(writer.Path, writer.Line, writer.Line) {
			w.Source = strings.TrimSpace(line.Text)
		}
	}
	return nil
}
