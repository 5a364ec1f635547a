package editor

import (
	"cmp"
	"context"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// breakpointsFor lists the window's breakpoints as one session sees them. The caller holds w.mu.
func (w *Window) breakpointsFor(b *backend) (list []breakpoints.Breakpoint) {
	type key struct {
		breakpoints.Target
		owner breakpoints.Owner
	}
	index, paths := map[key]int{}, realPaths{}
	for _, wire := range w.breakpoints {
		spec := paths.specOf(wire)
		if spec.Lifetime != breakpoints.Lasting && slices.Contains(breakpoints.Targets(b.temporaries), spec.Target) {
			spec.Owner = breakpoints.Engine
		} else {
			spec.ID = w.engine.Breakpoints.ID(spec.Target)
		}
		at, known := index[key{spec.Target, spec.Owner}]
		if !known {
			at, index[key{spec.Target, spec.Owner}] = len(list), len(list)
			list = append(list, breakpoints.Breakpoint{Spec: spec})
		}
		list[at].Spelling = cmp.Or(spec.Spelling, list[at].Spelling)
		for _, binding := range wire.Bindings {
			if hits := max(binding.Hits+b.miscounted[wire.ID], 0); binding.SessionID == b.wire.ID {
				list[at].Binding = list[at].Merge(breakpoints.Binding{
					Answered: true, Bound: binding.Verified || hits > 0, BoundLine: binding.Line,
					Message: binding.Message, Hits: hits, AdapterIDs: []int{binding.AdapterID},
				})
			}
		}
	}
	return list
}

// noSession has no bindings.
var noSession = &backend{}

func (w *Window) breakpointsChanged(event protocol.BreakpointsChangedEvent) {
	var before, after []breakpoints.Breakpoint
	w.mu.Lock()
	if event.ByPerson {
		before = w.breakpointsFor(noSession)
	}
	if w.breakpoints = event.Breakpoints; event.ByPerson {
		after = w.breakpointsFor(noSession)
	}
	w.mu.Unlock()
	if event.ByPerson {
		w.listener.PersonChanged(before, after)
	}
}

// Breakpoints lists the window's breakpoints.
func (w *Window) Breakpoints() []breakpoints.Breakpoint {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.breakpointsFor(noSession)
}

// Reconcile gives the window the wanted breakpoints, which are lasting ones, and removes agents' from
// the unwanted targets. All else in it may be the person's or another agent's, and stays.
func (w *Window) Reconcile(ctx context.Context, wanted []breakpoints.Spec, unwanted []breakpoints.Target) error {
	return w.change(ctx, wanted, "", func(spec breakpoints.Spec) bool { return slices.Contains(unwanted, spec.Target) })
}

func (w *Window) change(ctx context.Context, added []breakpoints.Spec, temporaryFor string, removes func(breakpoints.Spec) bool) error {
	release, err := w.changing.Take(ctx)
	if err != nil {
		return err
	}
	defer release()
	var ids []string
	paths := realPaths{}
	for _, wire := range w.agentsBreakpoints() {
		if removes(paths.specOf(wire)) {
			ids = append(ids, wire.ID)
		}
	}
	if len(ids) > 0 {
		if err := w.connection.call(ctx, protocol.CommandRemoveBreakpoints, into(nil), protocol.RemoveBreakpointsParams{IDs: ids}); err != nil {
			return err
		}
	}
	return w.add(ctx, added, temporaryFor)
}

func (w *Window) agentsBreakpoints() []protocol.Breakpoint {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.breakpoints), func(wire protocol.Breakpoint) bool { return wire.Owner != protocol.OwnerAgent })
}

func (w *Window) add(ctx context.Context, specs []breakpoints.Spec, temporaryFor string) error {
	if len(specs) == 0 {
		return nil
	}
	wanted, err := w.toWire(specs)
	if err != nil || len(wanted) == 0 {
		return err
	}
	return w.connection.call(ctx, protocol.CommandAddBreakpoints, into(nil), protocol.AddBreakpointsParams{Breakpoints: wanted, TemporaryFor: temporaryFor})
}

func (b *backend) Breakpoints() []breakpoints.Breakpoint {
	b.window.mu.Lock()
	defer b.window.mu.Unlock()
	if b.wire.State == protocol.StateExited {
		return slices.Clone(b.last)
	}
	return b.window.breakpointsFor(b)
}

// Reconcile sees only to the engine's breakpoints. The agent's are the window's, whatever session runs in it.
func (b *backend) Reconcile(ctx context.Context, wanted []breakpoints.Spec) error {
	w := b.window
	wanted = slices.DeleteFunc(wanted, func(spec breakpoints.Spec) bool { return spec.Owner != breakpoints.Engine })
	w.mu.Lock()
	added, gone := breakpoints.Diff(b.temporaries, wanted)
	b.temporaries = append(b.temporaries, added...) // even if the request fails, the window may have taken it
	id := b.wire.ID
	w.mu.Unlock()
	if len(added)+len(gone) == 0 {
		return nil
	}
	err := w.change(ctx, added, id, func(spec breakpoints.Spec) bool {
		return spec.Lifetime != breakpoints.Lasting && slices.Contains(breakpoints.Targets(gone), spec.Target)
	})
	if err == nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		b.temporaries = wanted
	}
	return err
}

func (b *backend) CountHits(hit, named []int) {
	b.window.mu.Lock()
	defer b.window.mu.Unlock()
	if b.miscounted == nil {
		b.miscounted = map[string]int{}
	}
	for _, wire := range b.window.breakpoints {
		for _, binding := range wire.Bindings {
			if wrong := occurrences(hit, binding.AdapterID) - occurrences(named, binding.AdapterID); binding.SessionID == b.wire.ID && wrong != 0 {
				b.miscounted[wire.ID] += wrong
			}
		}
	}
}

func occurrences(ids []int, id int) (count int) {
	for _, one := range ids {
		if one == id {
			count++
		}
	}
	return count
}
