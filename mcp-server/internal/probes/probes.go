// Package probes makes the x86-64 code that records a run's calls, lines or allocations inside the program, and reads what that writes.
//
// A probe is reached as a gate is, by a jump over some of the program's instructions, which are moved. Making them touches no debugger.
package probes

import (
	"cmp"
	"encoding/hex"
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Request says what to probe.
type Request struct {
	*indebugger.Functions
	Purpose indebugger.Purpose
	// Lines has the addresses of each function's lines, which are numbered through.
	Lines [][]uint64
	Place indebugger.MapProbesAnswer
	// LeavesRoom keeps clear of the bytes that a gate on a breakpoint would need.
	LeavesRoom bool
	// Maker is shared by requests that differ in their Place at most. It may be nil.
	Maker *Maker
}

// A Maker remembers the last probes, as another run of a program usually has the same addresses.
type Maker struct {
	mu    sync.Mutex
	place indebugger.MapProbesAnswer
	made  *Installation
}

// Traits say how far a function's records can be relied on.
type Traits struct {
	// IsUnseen is set if its calls have no record, LacksArguments if that has no values, and MayLeaveUnseen if a call may end without one.
	IsUnseen, LacksArguments, MayLeaveUnseen bool
	// LoopsToStart is set if it may pass its probe again within one call.
	LoopsToStart bool
	// TailCalls holds where it may jump to instead of returning, and MayJumpAnywhere is set if that is not all.
	TailCalls       []uint64
	MayJumpAnywhere bool
	// Digest is the same for the same code in another build, or 0.
	Digest uint64
}

// An Installation is what the script needs, and what it will and will not record.
type Installation struct {
	Probes indebugger.Probes
	Traits []Traits
	// UnseenLines holds the numbers of those that have no probe.
	UnseenLines []int

	slots []uint64
}

// Each displacement has int3 as its low bytes, and no instruction at all as its high one. Gates use others. The last two lead up.
var displacements = []uint32{0xd4cccccc, 0x9acccccc, 0x61cccccc, 0x3fcccccc}

const (
	widestSpan = 64 << 20
	codeSize   = 160 << 20
)

var errTooMuch = errors.New("there is too much code for probes; name fewer functions")

// Choices lists the places that would do, for each group of functions that lie near each other.
func Choices(functions []indebugger.Function) (choices [][]indebugger.Area) {
	var spans [][2]uint64
	for _, function := range functions {
		start, end := slices.Min(function.Ranges), slices.Max(function.Ranges)
		if last := len(spans) - 1; last >= 0 && end < spans[last][0]+widestSpan {
			spans[last] = [2]uint64{min(spans[last][0], start), max(spans[last][1], end)}
		} else {
			spans = append(spans, [2]uint64{start, end})
		}
	}
	for _, span := range spans {
		var areas []indebugger.Area
		for _, displacement := range displacements {
			if distance := int64(int32(displacement)) + jumpSize; int64(span[0])+distance > lowestAddress {
				private := (span[1]+uint64(distance))&^(pageSize-1) + 2*pageSize
				code := private + pageSize + SharedSize
				areas = append(areas, indebugger.Area{
					Start: (span[0] + uint64(distance)) &^ (pageSize - 1), Private: private, Shared: private + pageSize, Code: code, End: code + codeSize, Distance: distance,
				})
			}
		}
		choices = append(choices, areas)
	}
	return choices
}

// Make returns an error that completes "It is slow because".
func Make(request Request) (*Installation, error) {
	m := cmp.Or(request.Maker, &Maker{})
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.made == nil || !reflect.DeepEqual(m.place, request.Place) {
		made, err := makeAnew(request)
		if err != nil {
			return nil, err
		}
		m.made, m.place = made, request.Place
	}
	return m.made, nil
}

func makeAnew(request Request) (*Installation, error) {
	images := make([]*image, len(request.Modules))
	for i, module := range request.Modules {
		var err error
		if images[i], err = openImage(module); err != nil {
			return nil, err
		}
		defer images[i].file.Close()
	}
	made := &Installation{Traits: make([]Traits, len(request.Functions.Functions))}
	var runs []*run
	firstLine := 0
	for i, function := range request.Functions.Functions {
		b := decode(images[function.Module], function.Ranges, function.Site)
		b.pin(request)
		hooks := made.hooksOf(request, i, b, firstLine)
		own, lost := runsOf(b, hooks)
		made.lose(lost)
		if runs = append(runs, own...); request.Lines != nil {
			firstLine += len(request.Lines[i])
		}
	}
	slices.SortFunc(runs, func(a, b *run) int { return cmp.Compare(a.addressAt(a.first), b.addressAt(b.first)) })
	place(runs)
	return made, made.write(request, runs)
}

// pin keeps the instructions that have a breakpoint where they are.
func (b *body) pin(request Request) {
	if len(b.code) == 0 {
		return
	}
	room := uint64(1)
	if request.LeavesRoom {
		room = jumpSize
	}
	first, _ := slices.BinarySearch(request.Place.Breakpoints, b.code[0].address-room+1)
	for _, breakpoint := range request.Place.Breakpoints[first:] {
		if breakpoint >= b.code[len(b.code)-1].end() {
			break
		}
		for i, _ := b.indexOf(breakpoint); i < len(b.code) && b.code[i].address < breakpoint+room; i++ {
			b.code[i].isPinned = true
		}
	}
}

func (made *Installation) lose(hooks []hook) {
	for _, each := range hooks {
		switch traits := &made.Traits[each.probe.function]; each.probe.kind {
		case entryProbe, allocatorEntry:
			traits.IsUnseen = true
		case exitProbe, allocatorExit:
			traits.MayLeaveUnseen = true
		case lineProbe:
			made.UnseenLines = append(made.UnseenLines, each.probe.number)
		}
	}
}

func (made *Installation) write(request Request, runs []*run) error {
	out := &made.Probes
	areas := slices.SortedFunc(slices.Values(request.Place.Areas), func(a, b indebugger.Area) int { return cmp.Compare(a.Code, b.Code) })
	for _, r := range runs {
		if !r.isPatched() {
			made.lose(r.hooks)
		}
	}
	for _, area := range areas {
		w := newWriter(area, request.Place.ThreadWord)
		for _, r := range runs {
			if landing := r.addressAt(r.first) + uint64(area.Distance); r.isPatched() && area.Start <= landing && landing < area.Private {
				w.copyRun(r, request.Layouts, made)
			}
		}
		if w.isTooFar || len(w.code) > codeSize || len(made.slots) > mostSlots {
			return errTooMuch
		}
		out.Writes = append(out.Writes, indebugger.CodeChange{Address: area.Code, New: hex.EncodeToString(w.code)})
		out.Points, out.Routines = append(out.Points, w.points...), append(out.Routines, w.routines)
		if w.head != nil {
			out.Head, out.Tail = w.head, w.tail
		}
		out.IsClosedAt, out.WatchedAt, out.BlockAt = area.Shared+isClosedAt, area.Shared+watchedAt, area.Shared+blockAt
	}
	if len(out.Patches) == 0 {
		return errors.New("none of the code can be moved")
	}
	out.Saved, out.Link, out.Block, out.Size = []string{"rflags"}, registerNames[r8], registerNames[rax], registerNames[rdx]
	for _, reg := range saved {
		out.Saved = append(out.Saved, registerNames[reg])
	}
	return nil
}
