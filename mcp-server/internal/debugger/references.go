package debugger

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// maxRecordedBytes bounds the recorded text that is kept; the oldest goes first.
const maxRecordedBytes = 16 << 20

// ErrNoSuchRef means that a number was never given out.
var ErrNoSuchRef = errors.New("there is no ref")

// A reference is something to list at one stop, recorded text, or a branch.
type reference struct {
	session *Session
	stop    int
	list    inspect.Lister

	lines []string
	bytes int

	open Branch
}

// A Branch writes a part of a tree of calls.
type Branch func(inspect.Window) string

// Expansion is what a reference stands for: a page of values, a branch, or else recorded text.
type Expansion struct {
	Page     *inspect.Page
	Branch   Branch
	Recorded []string
}

func (e *Engine) mint(ref *reference) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.lastRef++
	e.refs[e.lastRef] = ref
	return e.lastRef
}

// Record keeps text that did not fit a reply, and returns the reference that reads it.
func (e *Engine) Record(lines []string) int {
	ref := &reference{lines: lines}
	for _, line := range lines {
		ref.bytes += len(line)
	}
	number := e.mint(ref)

	e.mu.Lock()
	defer e.mu.Unlock()
	kept := ref.bytes
	for i, earlier := range slices.Backward(e.recorded) {
		if kept += e.refs[earlier].bytes; kept > maxRecordedBytes {
			for _, old := range e.recorded[:i+1] {
				e.refs[old] = &reference{}
			}
			e.recorded = e.recorded[i+1:]
			break
		}
	}
	e.recorded = append(e.recorded, number)
	return number
}

// NewBranch returns the reference that opens one.
func (e *Engine) NewBranch(open Branch) int { return e.mint(&reference{open: open}) }

// DropBranches frees the last tree of calls, as the next may be as large.
func (e *Engine) DropBranches() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for number, ref := range e.refs {
		if ref.open != nil {
			e.refs[number] = droppedBranch
		}
	}
}

var droppedBranch = &reference{}

// forget drops a session's references, other than those of the given stop.
func (e *Engine) forget(session *Session, keep int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	maps.DeleteFunc(e.refs, func(_ int, ref *reference) bool {
		return ref.session == session && ref.stop != keep
	})
}

// Expand reads what a reference stands for. Recorded text is returned whole.
func (e *Engine) Expand(ctx context.Context, number int, window inspect.Window) (Expansion, error) {
	e.mu.Lock()
	ref, issued := e.refs[number], number > 0 && number <= e.lastRef
	e.mu.Unlock()

	stale := fmt.Errorf("ref %d is from an earlier stop and the program has moved on; "+
		"use one from the latest reply, or from debugger_listStackFrames", number)
	switch {
	case !issued:
		return Expansion{}, fmt.Errorf("%w %d; use a number shown as [ref N], "+
			"for example by debugger_listStackFrames", ErrNoSuchRef, number)
	case ref == nil:
		return Expansion{}, stale
	case ref.lines != nil:
		return Expansion{Recorded: ref.lines}, nil
	case ref.open != nil:
		return Expansion{Branch: ref.open}, nil
	case ref == droppedBranch:
		return Expansion{}, fmt.Errorf("ref %d is from an earlier trace_calls, and only the newest is kept; trace again", number)
	case ref.session == nil:
		return Expansion{}, fmt.Errorf("the text of ref %d was dropped, as only the newest 16 MiB are kept; "+
			"repeat the call that made it", number)
	}
	stop, err := ref.session.CurrentStop(ctx)
	if err != nil || stop.Number != ref.stop {
		return Expansion{}, stale
	}
	page, err := ref.list(ctx, stop.Stop, window)
	return Expansion{Page: &page}, err
}

// NewRef numbers something to list at a stop, for debugger_listVariables.
func (s *Session) NewRef(stop int, list inspect.Lister) int {
	number := s.engine.mint(&reference{session: s, stop: stop, list: list})
	if s.Status().State == Exited {
		s.ForgetRefs() // nothing else would, and it holds the session's output
	}
	return number
}

// ForgetRefs ends all of the session's references.
func (s *Session) ForgetRefs() { s.engine.forget(s, inspect.AnyStop) }
