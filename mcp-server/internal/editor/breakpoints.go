package editor

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// toWire gives one breakpoint for each spelling. Its note holds the rule as the
// agent wrote it, which a later sidecar could not read back from the condition.
func toWire(specs []debugger.BreakpointSpec) ([]protocol.NewBreakpoint, error) {
	var list []protocol.NewBreakpoint
	for _, spec := range specs {
		fields, err := adapter.ForEditorSource(spec.Path).Breakpoint(spec.Rule())
		if err != nil {
			return nil, err
		}
		note, _ := json.Marshal(spec.Rule()) // strings always encode
		for _, path := range spec.Spellings() {
			list = append(list, protocol.NewBreakpoint{
				Path: path, Line: spec.Line, Function: spec.Function, Note: string(note),
				Condition: fields.Condition, HitCondition: fields.HitCondition, LogMessage: fields.LogMessage,
			})
		}
	}
	return list, nil
}

func placeOf(wire protocol.Breakpoint, realPaths map[string]string) debugger.Place {
	if _, known := realPaths[wire.Path]; !known {
		realPaths[wire.Path] = debugger.RealPath(wire.Path)
	}
	// A data breakpoint has no place of its own, and is told from others by what it watches.
	return debugger.Place{Path: realPaths[wire.Path], Line: wire.Line, Function: wire.Function + wire.Data}
}

// breakpointsFor lists the window's breakpoints as one session sees them. The caller holds w.mu.
func (w *Window) breakpointsFor(sessionID string) []debugger.Breakpoint {
	type key struct {
		debugger.Place
		owner protocol.Owner
	}
	var list []debugger.Breakpoint
	index, realPaths := map[key]int{}, map[string]string{}
	for _, wire := range w.breakpoints {
		place := placeOf(wire, realPaths)
		at, known := index[key{place, wire.Owner}]
		if !known {
			rule := adapter.Rule{Condition: wire.Condition, HitCondition: wire.HitCondition, LogMessage: wire.LogMessage}
			if wire.Note != "" {
				rule = adapter.Rule{}
				_ = json.Unmarshal([]byte(wire.Note), &rule) // another kind of client may note anything
			}
			at, index[key{place, wire.Owner}] = len(list), len(list)
			list = append(list, debugger.Breakpoint{
				BreakpointSpec: debugger.BreakpointSpec{
					Place: place, Condition: rule.Condition, HitCondition: rule.HitCondition, LogMessage: rule.LogMessage, Temporary: wire.Temporary,
				},
				ID: w.engine.BreakpointID(place), Persons: wire.Owner != protocol.OwnerAgent, Disabled: !wire.Enabled, Data: wire.Data,
			})
		}
		if wire.Path != place.Path {
			list[at].Spelling = wire.Path
		}
		for _, binding := range wire.Bindings {
			if binding.SessionID == sessionID {
				list[at].Binding = list[at].Merge(debugger.Binding{
					Answered: true, Bound: binding.Verified || binding.Hits > 0, BoundLine: binding.Line,
					Message: binding.Message, Hits: binding.Hits, AdapterIDs: []int{binding.AdapterID},
				})
			}
		}
	}
	return list
}

func (w *Window) breakpointsChanged(event protocol.BreakpointsChangedEvent) {
	var before, after []debugger.Breakpoint
	w.mu.Lock()
	if event.ByPerson {
		before = w.breakpointsFor("")
	}
	if w.breakpoints = event.Breakpoints; event.ByPerson {
		after = w.breakpointsFor("")
	}
	w.mu.Unlock()
	if event.ByPerson {
		w.listener.PersonChanged(before, after)
	}
}

// Breakpoints lists the window's breakpoints.
func (w *Window) Breakpoints() []debugger.Breakpoint {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.breakpointsFor("")
}

// SetBreakpoints adds lasting breakpoints to the window.
func (w *Window) SetBreakpoints(ctx context.Context, specs []debugger.BreakpointSpec) error {
	return w.add(ctx, specs, "")
}

func (w *Window) add(ctx context.Context, specs []debugger.BreakpointSpec, temporaryFor string) error {
	wanted, err := toWire(w.NotThePersons(specs))
	if err != nil || len(wanted) == 0 {
		return err
	}
	return w.connection.call(ctx, protocol.CommandAddBreakpoints, into(nil), protocol.AddBreakpointsParams{Breakpoints: wanted, TemporaryFor: temporaryFor})
}

// NotThePersons drops the specs on whose place the person has a breakpoint, under any spelling.
func (w *Window) NotThePersons(specs []debugger.BreakpointSpec) []debugger.BreakpointSpec {
	theirs := map[debugger.Place]bool{}
	for _, breakpoint := range w.Breakpoints() {
		theirs[breakpoint.Place] = theirs[breakpoint.Place] || breakpoint.Persons
	}
	return slices.DeleteFunc(slices.Clone(specs), func(spec debugger.BreakpointSpec) bool { return theirs[spec.Place] })
}

// RemoveBreakpoints removes agents' breakpoints from the window.
func (w *Window) RemoveBreakpoints(ctx context.Context, places []debugger.Place) error {
	var ids []string
	realPaths := map[string]string{}
	w.mu.Lock()
	for _, wire := range w.breakpoints {
		if wire.Owner == protocol.OwnerAgent && slices.Contains(places, placeOf(wire, realPaths)) {
			ids = append(ids, wire.ID)
		}
	}
	w.mu.Unlock()
	if len(ids) == 0 {
		return nil
	}
	return w.connection.call(ctx, protocol.CommandRemoveBreakpoints, into(nil), protocol.RemoveBreakpointsParams{IDs: ids})
}

func (b *backend) Breakpoints() []debugger.Breakpoint {
	b.window.mu.Lock()
	defer b.window.mu.Unlock()
	if b.wire.State == protocol.StateExited {
		return slices.Clone(b.last)
	}
	return b.window.breakpointsFor(b.wire.ID)
}

// SetBreakpoints takes specs that are all temporary, or all lasting.
func (b *backend) SetBreakpoints(ctx context.Context, specs []debugger.BreakpointSpec) error {
	if len(specs) == 0 || !specs[0].Temporary {
		return b.window.add(ctx, specs, "")
	}
	target, err := b.target(debugger.AnyStop)
	if err != nil {
		return err
	}
	return b.window.add(ctx, specs, target.SessionID)
}

func (b *backend) RemoveBreakpoints(ctx context.Context, places []debugger.Place) error {
	return b.window.RemoveBreakpoints(ctx, places)
}
