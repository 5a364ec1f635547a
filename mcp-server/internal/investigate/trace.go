package investigate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

const maxTraceHits = 100_000

// TraceRequest says what to record, and until when.
type TraceRequest struct {
	Places []debugger.BreakpointSpec
	// Expressions are the columns. With none, each row has the locals.
	Expressions []string
	Condition   string
	StopWhen    string
	MaxHits     int
}

// TraceRow is one hit.
type TraceRow struct {
	// Place indexes the request's places.
	Place  int
	Thread int
	Values []string
	// End is set on the row that stopped the program, and Unknown where stopWhen had no value.
	End, Unknown string
}

// Trace is a table of hits, and where the program was after it.
type Trace struct {
	TraceRequest
	Rows []TraceRow
	// Lines has the line at which each place bound, or Unbound.
	Lines []int
	// Unknown says why stopWhen had no value, if it never had one.
	Unknown string
	After   debugger.Observation
}

// Unbound stands for the line of a place that has no code.
const Unbound = -1

func (r TraceRequest) check() error {
	switch {
	case len(r.Places) == 0:
		return errors.New(`locations is empty; give at least one, such as "main.c:12"`)
	case r.MaxHits > maxTraceHits:
		return fmt.Errorf("maxHits is %d and the limit is 100,000; narrow the trace with condition or stopWhen", r.MaxHits)
	}
	return cmp.Or(debugger.CheckExpressions(r.Expressions), debugger.CheckCondition(r.Condition), debugger.CheckCondition(r.StopWhen))
}

// RunTrace resumes the program, and records each hit until something stops it or wait has passed.
func RunTrace(ctx context.Context, session *debugger.Session, request TraceRequest, wait time.Duration) (Trace, error) {
	if err := request.check(); err != nil {
		return Trace{}, err
	}
	if _, err := session.CurrentStop(); err != nil {
		return Trace{}, err
	}
	rows, err := newRowFile()
	if err != nil {
		return Trace{}, err
	}
	defer rows.remove()

	request.Places = distinct(request.Places)
	var places []map[string]any
	for _, place := range request.Places {
		places = append(places, place.ScriptPlace())
	}
	trace := Trace{TraceRequest: request}
	var answer struct{ Lines []int }
	var armed bool
	trace.After, armed, err = session.ContinueWith(ctx, "trace", map[string]any{
		"file": rows.Name(), "places": places, "expressions": append([]string{}, request.Expressions...), "suspend": inTheWay(session, request.Places),
		"condition": request.Condition, "stopWhen": request.StopWhen, "maxHits": cmp.Or(request.MaxHits, maxTraceHits),
	}, &answer, func() error {
		if slices.Max(answer.Lines) == Unbound {
			return errors.New("the program has no code at any of these locations, so it has not moved; check them, or first run until their library has loaded")
		}
		return nil
	}, wait)
	if failure := indebugger.Failure(""); errors.As(err, &failure) && !armed {
		return Trace{}, fmt.Errorf("cannot trace: %w; correct it, as the program has not moved", failure)
	} else if err != nil {
		return Trace{}, err
	}
	trace.Lines = answer.Lines
	trace.collect(rows)
	return trace, nil
}

// distinct drops a place that is given again, which would count each of its hits twice.
func distinct(places []debugger.BreakpointSpec) []debugger.BreakpointSpec {
	seen := map[debugger.BreakpointSpec]bool{}
	return slices.DeleteFunc(slices.Clone(places), func(place debugger.BreakpointSpec) bool {
		again := seen[place]
		seen[place] = true
		return again
	})
}

// inTheWay lists the agent's own plain breakpoints on traced places, which would end the trace at its first hit.
func inTheWay(session *debugger.Session, places []debugger.BreakpointSpec) []int {
	ids := []int{}
	for _, b := range session.Breakpoints() {
		if !b.Persons && b.Rule().AlwaysStops() && slices.ContainsFunc(places, func(p debugger.BreakpointSpec) bool { return p.Place == b.Place }) {
			ids = append(ids, b.AdapterIDs...)
		}
	}
	return ids
}

func (t *Trace) collect(rows rowFile) {
	everKnown := false
	readRows(rows, func(row TraceRow) {
		if row.Values != nil {
			t.Rows = append(t.Rows, row)
		}
		if row.End != "" && t.After.Scene != nil {
			t.After.Cause = row.End
		}
		t.Unknown, everKnown = cmp.Or(t.Unknown, row.Unknown), everKnown || row.Unknown == ""
	})
	if everKnown {
		t.Unknown = ""
	}
}
