package investigate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

const maxTraceHits = 100_000

// TraceRequest says what to record, and until when.
type TraceRequest struct {
	Places []breakpoints.Spec
	// Expressions are the columns. With none, each row has the locals.
	Expressions []string
	Condition   string
	StopWhen    string
	MaxHits     int
}

// Trace is a table of hits, and where the program was after it.
type Trace struct {
	TraceRequest
	Rows []indebugger.TraceRow
	// Lines has the line at which each place bound, or Unbound.
	Lines []int
	// Paths has the file of each, as the program knows it.
	Paths []string
	// WhyUnbound has the reason for each of those that is a function, by its index.
	WhyUnbound map[int]string
	// Unknown says why stopWhen had no value, if it never had one.
	Unknown string
	After   debugger.Observation
}

// Unbound stands for the line of a place that has no code.
const Unbound = -1

func (r TraceRequest) check(syntax breakpoints.Syntax) error {
	switch {
	case len(r.Places) == 0:
		return errors.New(`locations is empty; give at least one, such as "main.c:12"`)
	case r.MaxHits > maxTraceHits:
		return fmt.Errorf("maxHits is %d and the limit is 100,000; narrow the trace with condition or stopWhen", r.MaxHits)
	}
	return cmp.Or(inspect.CheckExpressions(r.Expressions), syntax.Check(r.Condition), syntax.Check(r.StopWhen))
}

// RunTrace resumes the program, and records each hit until something stops it or wait has passed.
func RunTrace(ctx context.Context, session *debugger.Session, request TraceRequest, wait time.Duration) (Trace, error) {
	if err := request.check(session.Profile.Syntax); err != nil {
		return Trace{}, err
	}
	if _, err := session.CurrentStop(ctx); err != nil {
		return Trace{}, err
	}
	rows, err := newRowFile()
	if err != nil {
		return Trace{}, err
	}
	defer rows.remove()

	request.Places = distinct(request.Places)
	trace := Trace{TraceRequest: request}
	trace.After, err = session.ContinueTracing(ctx, shownAs(request.Places), func(_ *debugger.Stop, script indebugger.Runner, owner string) error {
		wanted := indebugger.TraceRequest{
			Owner: owner, File: rows.Name(), Expressions: request.Expressions, Suspend: inTheWay(session, request.Places),
			Condition: request.Condition, StopWhen: request.StopWhen, MaxHits: cmp.Or(request.MaxHits, maxTraceHits),
		}
		for _, place := range request.Places {
			wanted.Places = append(wanted.Places, place.Place())
		}
		answer, err := indebugger.Trace.Run(ctx, script, wanted)
		if trace.Lines, trace.Paths = answer.Lines, answer.Paths; errors.As(err, new(indebugger.Failure)) {
			return fmt.Errorf("cannot trace: %w; correct it, as the program has not moved", err)
		} else if err != nil {
			return err
		}
		return trace.explainUnbound(ctx, session)
	}, wait, request.StopWhen != "")
	if err != nil {
		return Trace{}, err
	}
	trace.collect(rows)
	return trace, nil
}

func shownAs(places []breakpoints.Spec) breakpoints.Spec {
	names := make([]string, len(places))
	for i, place := range places {
		if names[i] = place.Function; place.Path != "" {
			names[i] = fmt.Sprintf("%s:%d", filepath.Base(place.Path), place.Line)
		}
	}
	return breakpoints.Spec{Target: places[0].Target, Traced: strings.Join(names, ", ")}
}

// maxExplained is how many functions with no code get a reason, which takes a search of the program.
const maxExplained = 3

// explainUnbound fails if no place has code.
func (t *Trace) explainUnbound(ctx context.Context, session *debugger.Session) error {
	t.WhyUnbound = map[int]string{}
	var reasons []string
	for i, line := range t.Lines {
		if line != Unbound || len(reasons) == maxExplained {
			continue
		}
		if why := session.WhyNoFunction(ctx, t.Places[i]); why != "" {
			t.WhyUnbound[i], reasons = why, append(reasons, fmt.Sprintf("%s: %s", t.Places[i].Target, why))
		}
	}
	if slices.Max(t.Lines) != Unbound {
		return nil
	}
	return errors.New(strings.Join(append([]string{
		"the program has no code at any of these locations, so it has not moved; check them, or first run until their library has loaded",
	}, reasons...), "\n"))
}

// distinct drops a place that is given again, which would count each of its hits twice.
func distinct(places []breakpoints.Spec) []breakpoints.Spec {
	seen := map[breakpoints.Spec]bool{}
	return slices.DeleteFunc(slices.Clone(places), func(place breakpoints.Spec) bool {
		again := seen[place]
		seen[place] = true
		return again
	})
}

// inTheWay lists the agent's own plain breakpoints on traced places, which would end the trace at its first hit.
func inTheWay(session *debugger.Session, places []breakpoints.Spec) (ids []int) {
	for _, b := range session.Breakpoints() {
		if b.Owner != breakpoints.Person && b.Rule().AlwaysStops() && slices.ContainsFunc(places, func(p breakpoints.Spec) bool { return p.Target == b.Target }) {
			ids = append(ids, b.AdapterIDs...)
		}
	}
	return ids
}

func (t *Trace) collect(rows rowFile) {
	everKnown := false
	readRows(rows, func(row indebugger.TraceRow) {
		if row.Values != nil {
			t.Rows = append(t.Rows, row)
		}
		t.Rows = appendBatch(t.Rows, row)
		if row.End != "" && t.After.Scene != nil {
			t.After.Explanation = row.End
		}
		t.Unknown, everKnown = cmp.Or(t.Unknown, row.Unknown), everKnown || row.Unknown == ""
	})
	if everKnown {
		t.Unknown = ""
	}
}

// appendBatch adds the hits that a gate has recorded in columns.
func appendBatch(rows []indebugger.TraceRow, batch indebugger.TraceRow) []indebugger.TraceRow {
	if len(batch.Columns) == 0 {
		return rows
	}
	width := len(batch.Columns)
	values := make([]string, width*len(batch.Columns[0]))
	for hit := range batch.Columns[0] {
		row := values[hit*width:][:width:width]
		for i, column := range batch.Columns {
			row[i] = column[hit]
		}
		rows = append(rows, indebugger.TraceRow{Place: batch.Place, Thread: batch.Thread, Values: row})
	}
	return rows
}
