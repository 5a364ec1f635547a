package probes

import "slices"

const (
	jumpSize      = 5
	shortJumpSize = 2
	shortReach    = 126
	// nearbyRuns is how many on each side are tried for a hole.
	nearbyRuns = 24
)

// A hook is a probe that runs before an instruction, or with isLate after it.
type hook struct {
	index  int
	isLate bool
	probe  probe
}

// A run is instructions that are entered only at the first, and can all be moved.
type run struct {
	*body
	first, end int
	hooks      []hook
	// from and to are those that are moved. They are equal if none is.
	from, to int
	// hole is where its short jump leads, if it has no room for a long one. holes are the jumps that it holds for other runs.
	hole  uint64
	holes []*run
}

func (r *run) addressAt(index int) uint64 {
	if index == r.end {
		return r.code[index-1].end()
	}
	return r.code[index].address
}

func (r *run) isPatched() bool { return r.from < r.to }

// runsOf also returns the hooks whose instruction cannot be moved. The hooks must be in order.
func runsOf(b *body, hooks []hook) (runs []*run, lost []hook) {
	var current *run
	for i, one := range b.code {
		if one.isPinned {
			current = nil
		} else if current == nil || one.isEntered {
			current = &run{body: b, first: i}
			runs = append(runs, current)
		}
		for ; len(hooks) > 0 && hooks[0].index == i; hooks = hooks[1:] {
			if current == nil {
				lost = append(lost, hooks[0])
			} else {
				current.hooks = append(current.hooks, hooks[0])
			}
		}
		if current != nil {
			current.end = i + 1
		}
	}
	return runs, lost
}

// cover takes the fewest instructions that have the hooks and room for a jump.
func (r *run) cover(size uint64) bool {
	from, to := r.hooks[0].index, r.hooks[len(r.hooks)-1].index+1
	for r.addressAt(to)-r.addressAt(from) < size {
		switch {
		case to < r.end:
			to++
		case from > r.first:
			from--
		default:
			return false
		}
	}
	r.from, r.to = from, to
	return true
}

// place decides what each run with hooks moves. The runs are in the order of their addresses.
func place(runs []*run) {
	var short []int
	for i, r := range runs {
		if len(r.hooks) > 0 && !r.cover(jumpSize) {
			short = append(short, i)
		}
	}
	for _, i := range short {
		r := runs[i]
		if r.isPartial || !r.cover(shortJumpSize) {
			continue
		}
		for distance := 1; distance <= nearbyRuns && r.hole == 0; distance++ {
			for _, other := range []int{i - distance, i + distance} {
				if r.hole == 0 && other >= 0 && other < len(runs) {
					runs[other].offerHole(r)
				}
			}
		}
		if r.hole == 0 {
			r.from, r.to = 0, 0
		}
	}
}

// offerHole moves enough of a run to free five bytes for a guest, if it is near and long enough.
func (r *run) offerHole(guest *run) {
	if r.isPartial || r.addressAt(r.end)-r.addressAt(r.first) < 2*jumpSize {
		return
	}
	latest, earliest := r.end-1, r.first
	if r.isPatched() {
		latest = r.from
	}
	if len(r.holes) > 0 {
		earliest = r.from
	}
	source := guest.addressAt(guest.from) + shortJumpSize
	for from := latest; from >= earliest; from-- {
		hole, ok := r.freeAfter(from, source)
		if !ok {
			continue
		}
		to := max(from, r.to)
		for r.addressAt(to) < hole+jumpSize {
			to++
		}
		r.from, r.to, r.holes, guest.hole = from, to, append(r.holes, guest), hole
		return
	}
}

// freeAfter finds a hole within reach. None begins where an instruction did, so that code which jumps there still traps.
func (r *run) freeAfter(from int, source uint64) (uint64, bool) {
	for hole := max(r.addressAt(from)+jumpSize, source-shortReach); hole <= source+shortReach && hole+jumpSize <= r.addressAt(r.end); hole++ {
		_, wasInstruction := r.indexOf(hole)
		if !wasInstruction && !slices.ContainsFunc(r.holes, func(other *run) bool { return hole < other.hole+jumpSize && other.hole < hole+jumpSize }) {
			return hole, true
		}
	}
	return 0, false
}
