package inspect

import "context"

// A Lister reads one page of the children of a frame or a value.
type Lister func(ctx context.Context, stop *Stop, window Window) (Page, error)

// Window selects part of a list.
type Window struct{ Start, Count int }

// Or fills in a Count that was left out.
func (w Window) Or(count int) Window {
	if w.Count == 0 {
		w.Count = count
	}
	return w
}

// Of returns the part of items that the window selects.
func Of[T any](w Window, items []T) []T {
	items = items[min(w.Start, len(items)):]
	return items[:min(w.Count, len(items))]
}

// Handle gets a reference when one is first shown, so that unshown values cost no number.
type Handle struct {
	stop   *Stop
	list   Lister
	number int
}

// Ref returns the number that debugger_listVariables takes.
func (h *Handle) Ref() int {
	if h.number == 0 {
		h.number = h.stop.debuggee.Session.NewRef(h.stop.Number, h.list)
	}
	return h.number
}
