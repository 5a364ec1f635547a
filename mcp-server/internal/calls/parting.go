package calls

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes"
)

const (
	// MostEvents bounds the entries and returns that are compared. Each is kept as 8 bytes.
	MostEvents = 1 << 25
	// mostCandidates bounds the kinds of event whose first difference is kept.
	mostCandidates = 300
	shownCallers   = 4
	fewChanges     = 3
)

// An event is a call's entry or return: twice the number of its function's key, plus one for a return, and a digest of its values.
type event struct{ kind, digest uint32 }

// A track is one thread's events in the first of the three runs.
type track struct {
	events []event
	// partsAt has the candidates by their positions.
	partsAt map[int]*candidate
}

// A candidate is where the good run differs from the first. The third run shows whether the program does so by itself.
type candidate struct {
	good     Moment
	bad      *Moment
	position int
	// kind is the first run's, and takesOtherPath is set if the good run's is another.
	kind           uint32
	takesOtherPath bool
	// isReached is set once the third run has come so far the same way.
	isReached bool
	changed   []indebugger.CodePlace
}

// A Moment is an event as a reply tells it.
type Moment struct {
	// Call is empty where the run, or its thread, made no more.
	Call     string
	IsReturn bool
	// Function is where the call's function begins, and Callers are the innermost first.
	Function indebugger.CodePlace
	Callers  []indebugger.CodePlace
	// Number counts the thread's calls up to it.
	Number int
}

// A Comparison finds where two runs part. It follows the bad run, the good one, and then the bad one again.
type Comparison struct {
	mask       Mask
	numbers    map[string]uint32
	bad        *follower
	tracks     []*track
	events     int
	ignored    map[uint32]bool // the kinds that one of the builds does not record
	valueless  map[uint32]bool
	candidates []*candidate
	// unsteady has the kinds whose values differ between the two bad runs, and strayed is where those took different paths.
	unsteady map[uint32]bool
	strayed  *Moment
	Parting
}

// Parting is the outcome.
type Parting struct {
	// Bad and Good are nil if no difference was found that the program does not show by itself.
	Bad, Good *Moment
	// Changed are functions whose code differs between the builds, the last that ran before the parting, or the end, first.
	Changed []indebugger.CodePlace
	// IsRecompiled is set in place of that where most do, as with another compiler or level of optimisation.
	IsRecompiled bool
	// Unread names the functions that ran and have a value which is not recorded.
	Unread []string
	// Unsteady names the functions whose values differ between two bad runs, and Strayed is where those parted.
	Unsteady []string
	Strayed  *Moment
	// Calls and Functions count what was compared. Unshared counts the functions that ran in one build and that the other lacks.
	Calls, Functions, Unshared int
	Threads                    int
	// IsCut is set if the runs were longer than what is compared, and IsUnconfirmed if the third did not reach a difference.
	IsCut, IsUnconfirmed bool
}

// NewComparison spells values through a mask.
func NewComparison(mask Mask) *Comparison {
	return &Comparison{mask: mask, numbers: map[string]uint32{}, ignored: map[uint32]bool{}, valueless: map[uint32]bool{}, unsteady: map[uint32]bool{}}
}

// A Pass takes one run's records. Take reports whether more could tell anything.
type Pass struct {
	Take func(*probes.Record) bool
	// End says whether the run had made its last call.
	End func(isWhole bool)
}

// First notes the bad run's events.
func (c *Comparison) First(program *Program, path string) Pass {
	c.bad = c.follow(program, path)
	return Pass{
		Take: func(record *probes.Record) bool {
			if c.events == MostEvents {
				c.IsCut = true
			} else if thread, next, isEvent := c.bad.take(record); isEvent {
				if thread.track == nil {
					thread.track = &track{partsAt: map[int]*candidate{}}
					c.tracks = append(c.tracks, thread.track)
				}
				if events := thread.track.events; len(events) == cap(events) {
					thread.track.events = slices.Grow(events, min(3*len(events), MostEvents-c.events))
				}
				thread.track.events = append(thread.track.events, next)
				c.events++
			}
			return !c.IsCut
		},
		End: func(isWhole bool) { c.IsCut, c.Threads = c.IsCut || !isWhole, len(c.tracks) },
	}
}

// match gives a thread the first track that begins as it does, or else with its function, or else at all.
func (c *Comparison) match(f *follower, thread *cursor, first event) {
	best, rank := (*track)(nil), 0
	for _, each := range c.tracks {
		own := 1
		if each.events[0] == first {
			own = 3
		} else if each.events[0].kind == first.kind {
			own = 2
		}
		if own > rank && f.threadOn(each) == nil {
			best, rank = each, own
		}
	}
	thread.track = cmp.Or(best, &track{partsAt: map[int]*candidate{}})
}

// signature is equal for two functions whose values can be compared.
func (p *Program) signature(index int, isReturn bool) string {
	values := p.Function(index).Arguments
	if result := p.Function(index).Result; isReturn && result != nil {
		values = []indebugger.RecordedValue{*result}
	} else if isReturn || p.Traits[index].LacksArguments {
		return ""
	}
	var text strings.Builder
	for _, value := range values {
		fmt.Fprint(&text, len(value.Pieces) > 0, p.Layouts[value.Layout].Form.Kind, len(p.Layouts[value.Layout].Form.Parts), " ")
	}
	return text.String()
}

// reconcile settles which events both builds record, and maps the good one's functions whose code differs to the bad one's, or to -1.
func (c *Comparison) reconcile(good *follower) (changed map[int]int) {
	changed = map[int]int{}
	inBad, digests := map[uint32]int{}, map[[2]uint64]bool{}
	for i, kind := range c.bad.kinds {
		if inBad[kind] = i; c.bad.Function(i).Role == "" {
			digests[[2]uint64{uint64(kind), c.bad.Traits[i].Digest}] = true
		}
		c.ignored[kind], c.ignored[kind+1] = true, true
	}
	for i, kind := range good.kinds {
		other, isShared := inBad[kind]
		own, theirs := good.Traits[i], c.bad.Traits[other]
		c.ignored[kind] = !isShared || own.IsUnseen || theirs.IsUnseen
		c.ignored[kind+1] = !isShared || own.MayLeaveUnseen != theirs.MayLeaveUnseen
		for end := range uint32(2) {
			c.valueless[kind+end] = isShared && good.signature(i, end == 1) != c.bad.signature(other, end == 1)
		}
		if own.Digest != 0 && good.Function(i).Role == "" && !digests[[2]uint64{uint64(kind), own.Digest}] {
			if changed[i] = other; !isShared {
				changed[i] = -1
			}
		}
	}
	if c.IsRecompiled = len(changed) > max(len(digests)/2, fewChanges); c.IsRecompiled {
		c.ignoreInlined(good)
		return nil
	}
	return changed
}

// ignoreInlined leaves out the functions of which either build has inlined some calls.
func (c *Comparison) ignoreInlined(good *follower) {
	for _, f := range []*follower{c.bad, good} {
		for i, kind := range f.kinds {
			if f.Function(i).IsInlined {
				c.ignored[kind], c.ignored[kind+1] = true, true
			}
		}
	}
}

func flags(kinds map[uint32]bool, count int) []bool {
	list := make([]bool, 2*count)
	for kind, is := range kinds {
		list[kind] = is
	}
	return list
}

// Good finds the candidates.
func (c *Comparison) Good(program *Program, path string) Pass {
	good := c.follow(program, path)
	changed := c.reconcile(good)
	ignored, settled := flags(c.ignored, len(c.numbers)), flags(c.valueless, len(c.numbers))
	// next returns the first run's event at a thread's position.
	next := func(thread *cursor) (event, bool) {
		for events := thread.track.events; thread.position < len(events); thread.position++ {
			if !ignored[events[thread.position].kind] {
				return events[thread.position], true
			}
		}
		return event{}, false
	}
	propose := func(thread *cursor, record *probes.Record, kind uint32, takesOtherPath bool) {
		one := &candidate{good: good.moment(thread, record), position: thread.position, kind: kind, takesOtherPath: takesOtherPath, changed: c.placesOf(changed, good, thread)}
		thread.track.partsAt[thread.position], c.candidates, thread.isOver = one, append(c.candidates, one), takesOtherPath
	}
	isDone := false
	return Pass{
		Take: func(record *probes.Record) bool {
			thread, own, isEvent := good.take(record)
			if isDone || !isEvent || ignored[own.kind] || thread.isOver {
				return !isDone
			}
			if thread.track == nil {
				c.match(good, thread, own)
			}
			switch theirs, exists := next(thread); {
			case !exists && c.IsCut:
				thread.isOver = true
			case !exists || theirs.kind != own.kind:
				propose(thread, record, theirs.kind, true)
			case theirs.digest != own.digest && !settled[own.kind] && len(c.candidates) < mostCandidates:
				propose(thread, record, own.kind, false)
				settled[own.kind] = true
			}
			thread.position++
			c.Calls += int(1 - own.kind%2)
			isDone = thread.isOver && len(c.tracks) == 1
			return !isDone
		},
		End: func(isWhole bool) {
			c.IsCut = c.IsCut || (!isWhole && !isDone)
			for _, each := range c.tracks {
				thread := cmp.Or(good.threadOn(each), newCursor(program, 0))
				thread.track = each
				if theirs, exists := next(thread); exists && isWhole && !thread.isOver {
					propose(thread, nil, theirs.kind, true)
				}
			}
			c.countFunctions(good)
			c.Changed = c.placesOf(changed, good, newCursor(program, 0))
		},
	}
}

func (c *Comparison) countFunctions(good *follower) {
	isListed := map[string]bool{}
	for _, f := range []*follower{c.bad, good} {
		for i, ran := range f.lastRan {
			if ran <= 0 || f.Function(i).Role != "" {
				continue
			}
			if c.ignored[f.kinds[i]] {
				c.Unshared++
				continue
			}
			if f == good {
				c.Functions++
			}
			if c.valueless[f.kinds[i]] || c.valueless[f.kinds[i]+1] || f.hasUnread(i) {
				if label := f.Label(i); !isListed[label] {
					c.Unread, isListed[label] = append(c.Unread, label), true
				}
			}
		}
	}
}

// placesOf names the changed functions that have run. It takes the bad build's source, as that is what will be mended.
func (c *Comparison) placesOf(changed map[int]int, good *follower, thread *cursor) (places []indebugger.CodePlace) {
	for _, index := range good.latest(maps.Keys(changed), thread) {
		if changed[index] < 0 {
			places = append(places, good.Place(index))
		} else {
			places = append(places, c.bad.Place(changed[index]))
		}
	}
	return places
}

// Differs reports whether a third run is due.
func (c *Comparison) Differs() bool { return len(c.candidates) > 0 }

// Again follows the bad run a second time, as far as the first candidate that it repeats.
func (c *Comparison) Again(program *Program, path string) Pass {
	again, isDone := c.follow(program, path), false
	return Pass{
		Take: func(record *probes.Record) bool {
			thread, own, isEvent := again.take(record)
			if isDone || !isEvent || thread.isOver {
				return !isDone
			}
			if thread.track == nil {
				c.match(again, thread, own)
			}
			events, position := thread.track.events, thread.position
			thread.position++
			switch {
			case position >= len(events) && c.IsCut:
				thread.isOver = true
			case position >= len(events) || events[position].kind != own.kind:
				c.strayed, thread.isOver = cmp.Or(c.strayed, new(again.moment(thread, record))), true
			case events[position].digest != own.digest:
				if !c.unsteady[own.kind] && !c.unsteady[own.kind^1] {
					c.Unsteady = append(c.Unsteady, again.Name(record.Probe/2))
				}
				c.unsteady[own.kind] = true
			}
			if one := thread.track.partsAt[position]; one != nil && !thread.isOver {
				one.bad, one.isReached = new(again.moment(thread, record)), true
				isDone = c.firstSteady() == one
			}
			isDone = isDone || (thread.isOver && len(c.tracks) == 1)
			return !isDone
		},
		End: func(isWhole bool) {
			if isWhole {
				c.endAgain(again, isDone)
			}
		},
	}
}

// endAgain takes the end of each thread of the third run as one more event.
func (c *Comparison) endAgain(again *follower, isDone bool) {
	for _, thread := range again.order {
		if isDone || thread.isOver || thread.track == nil {
			continue
		}
		if one := thread.track.partsAt[thread.position]; thread.position < len(thread.track.events) {
			c.strayed = cmp.Or(c.strayed, new(again.moment(thread, nil)))
		} else if one != nil {
			one.bad, one.isReached = new(again.moment(thread, nil)), true
		}
	}
	for _, one := range c.candidates { // a thread that only the good run has
		if one.position == 0 && !one.isReached && c.strayed == nil {
			one.bad, one.isReached = &Moment{}, true
		}
	}
}

// firstSteady returns the first candidate that the third run has not ruled out.
func (c *Comparison) firstSteady() *candidate {
	for _, one := range c.candidates {
		if one.takesOtherPath || !c.unsteady[one.kind] {
			return one
		}
	}
	return nil
}

// Result is due after the last pass.
func (c *Comparison) Result() Parting {
	result := c.Parting
	if one := c.firstSteady(); one != nil && one.isReached {
		result.Bad, result.Good, result.Changed = one.bad, &one.good, one.changed
	} else {
		result.Strayed, result.IsUnconfirmed = c.strayed, one != nil && c.strayed == nil
	}
	return result
}
