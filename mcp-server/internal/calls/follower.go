package calls

import (
	"cmp"
	"hash/maphash"
	"iter"
	"maps"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes"
)

// A follower goes through one run's records.
type follower struct {
	digester
	mask    Mask
	kinds   []uint32 // by the function
	threads map[uint64]*cursor
	order   []*cursor
	last    *cursor
	// lastRan numbers each function's latest record.
	lastRan []int
	records int
}

// A cursor is a thread of the run that is being followed.
type cursor struct {
	id uint64
	stack
	// arguments has those of the frames, each from its position. left is the call that has just returned.
	arguments []uint64
	left      *frame
	track     *track
	position  int
	isOver    bool
}

func (c *Comparison) follow(program *Program, path string) *follower {
	f := &follower{digester: digester{Program: program, path: []byte(path), functions: map[uint64]uint64{}}, mask: c.mask,
		threads: map[uint64]*cursor{}, lastRan: make([]int, program.Count())}
	for i, key := range program.keys() {
		if _, isKnown := c.numbers[key]; !isKnown {
			c.numbers[key] = uint32(len(c.numbers))
		}
		f.kinds = append(f.kinds, 2*c.numbers[key])
		f.functions[program.Function(i).Ranges[0]] = maphash.String(seed, key)
	}
	return f
}

// take returns false for a record that is no event.
func (f *follower) take(record *probes.Record) (*cursor, event, bool) {
	if f.last == nil || f.last.id != record.Thread {
		if f.last = f.threads[record.Thread]; f.last == nil {
			f.last = newCursor(f.Program, record.Thread)
			f.threads[record.Thread], f.order = f.last, append(f.order, f.last)
		}
	}
	thread, index := f.last, record.Probe/2
	function := f.Function(index)
	f.records++
	f.lastRan[index] = f.records
	if record.Probe%2 == 1 {
		if !thread.leave(record) {
			thread.left = nil
		}
		if record.IsJump() {
			return nil, event{}, false
		}
		var result []indebugger.RecordedValue
		if function.Result != nil {
			result = []indebugger.RecordedValue{*function.Result}
		}
		return thread, event{f.kinds[index] + 1, f.of(record.Values, result)}, true
	}
	// In optimised code a run may stop ahead of its first function's probe, and in other code it stops after it.
	if (f.records == 1 && function.Ranges[0] <= f.StoppedAt && f.StoppedAt <= function.Site) || !thread.enter(record) {
		return nil, event{}, false
	}
	position := 0
	if below := len(thread.frames) - 2; below >= 0 {
		position = thread.frames[below].position + f.argumentWords(thread.frames[below].function)
	}
	thread.top().position, thread.arguments = position, append(thread.arguments[:position], record.Values...)
	return thread, event{f.kinds[index], f.of(record.Values, function.Arguments)}, true
}

func newCursor(program *Program, id uint64) *cursor {
	thread, left := &cursor{id: id}, new(frame)
	thread.stack = stack{program: program, ended: func(ended frame, how ending) {
		if how.hasResult && (thread.left == nil || !left.isTail || ended.number > left.number) {
			*left, thread.left = ended, left
		}
	}}
	return thread
}

func (p *Program) argumentWords(index int) int {
	if p.Traits[index].LacksArguments {
		return 0
	}
	return probes.WordsOf(p.Function(index).Arguments, p.Layouts)
}

// moment describes the record that has just been taken, or with nil a thread that has made its last.
func (f *follower) moment(thread *cursor, record *probes.Record) Moment {
	moment, frames := Moment{Number: thread.calls}, thread.frames
	if record != nil {
		index, call := record.Probe/2, thread.left
		if moment.IsReturn = record.Probe%2 == 1; !moment.IsReturn {
			call = thread.top()
		} else if call != nil {
			frames, moment.Number = append(slices.Clip(frames), *call), call.number+1
		}
		var arguments []uint64
		if call != nil {
			arguments = thread.arguments[call.position:][:f.argumentWords(call.function)]
		}
		if moment.Call, moment.Function = f.callText(index, arguments, call != nil, f.mask), f.Place(index); moment.IsReturn {
			moment.Call += f.resultText(index, record.Values)
		}
	} else if len(frames) > 0 {
		moment.Function = f.Place(thread.top().function)
	}
	for i := len(frames) - 1; i >= 0 && len(moment.Callers) < shownCallers; i-- {
		caller := f.CallerAt(frames[i].returnsTo)
		if i > 0 && (caller.Function == "" || frames[i].isTail) { // it was called through a library, or jumped to
			caller = indebugger.CodePlace{Function: f.Name(frames[i-1].function)}
		}
		if caller.Function != "" {
			moment.Callers = append(moment.Callers, caller)
		}
	}
	return moment
}

// latest orders those of some functions that have run, by when they last did. The innermost call in progress is running.
func (f *follower) latest(functions iter.Seq[int], thread *cursor) []int {
	ran := map[int]int{}
	for index := range functions {
		if f.lastRan[index] > 0 {
			ran[index] = f.lastRan[index]
		}
	}
	for depth, call := range thread.frames {
		if _, isChanged := ran[call.function]; isChanged && depth >= len(thread.frames)-2 {
			ran[call.function] = f.records + depth
		}
	}
	order := slices.SortedFunc(maps.Keys(ran), func(a, b int) int { return cmp.Or(ran[b]-ran[a], a-b) })
	return order[:min(len(order), shownCallers)]
}

// threadOn returns the one that has been matched with a track, if any has.
func (f *follower) threadOn(track *track) *cursor {
	if at := slices.IndexFunc(f.order, func(thread *cursor) bool { return thread.track == track }); at >= 0 {
		return f.order[at]
	}
	return nil
}
