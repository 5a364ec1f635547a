package calls

import (
	"iter"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes"
)

// MostBytes bounds a tree. Beyond it, calls are dropped from the middle of the run.
const MostBytes = 96 << 20

// A Tree is the calls of a run, by thread.
type Tree struct {
	*Program
	Threads []*Thread
	// Counts has each function's calls, and Dropped how many of all were counted and not kept.
	Counts  []int
	Dropped int

	sizes        []nodeSize
	byID         map[uint64]*Thread
	last         *Thread
	endings      []string
	words, limit int
}

// nodeSize has the words of a function's arguments and of its result.
type nodeSize struct{ arguments, result int }

// A Thread keeps its calls in the order that they began, each followed by those that it made.
//
// A node's first word has its function, its state and how many calls it made in all. The second has where its last descendant ends.
// Then come its arguments and its result.
type Thread struct {
	ID    uint64
	tree  *Tree
	stack stack
	nodes []uint64
}

const nodeHeader, longestNode = 2, 256

type state uint8

const (
	inProgress state = iota
	returned
	// beganEarlier is a call of which only the return was seen.
	beganEarlier
	endedUnseen
	// gap stands for calls that were dropped.
	gap
	// firstEnding and those after it index the tree's words for an ending.
	firstEnding
	lastEnding = 255
)

// NewTree keeps at most so many bytes.
func NewTree(program *Program, mostBytes int) *Tree {
	return &Tree{Program: program, Counts: make([]int, program.Count()), byID: map[uint64]*Thread{}, limit: mostBytes / wordSize}
}

// Take adds a record.
func (t *Tree) Take(record *probes.Record) {
	if t.last == nil || t.last.ID != record.Thread {
		t.switchTo(record.Thread)
	}
	thread, function := t.last, record.Probe/2
	switch {
	case record.Probe%2 == 0 && thread.stack.enter(record):
		thread.stack.top().position = len(thread.nodes)
		copy(thread.add(function, inProgress), record.Values)
	case record.Probe%2 == 1 && !thread.stack.leave(record) && !t.Traits[function].IsUnseen && !record.IsJump():
		thread.stack.calls++
		copy(thread.add(function, beganEarlier)[t.sizes[function].arguments:], record.Values)
	}
	if t.words > t.limit {
		t.compact()
	}
}

func (t *Tree) switchTo(id uint64) {
	if t.sizes == nil {
		for _, function := range t.Functions.Functions {
			size := nodeSize{arguments: probes.WordsOf(function.Arguments, t.Layouts)}
			if function.Result != nil {
				size.result = t.Layouts[function.Result.Layout].Size / wordSize
			}
			t.sizes = append(t.sizes, size)
		}
	}
	if t.last = t.byID[id]; t.last == nil {
		t.last = &Thread{ID: id, tree: t}
		t.last.stack = stack{program: t.Program, ended: t.last.end}
		t.byID[id], t.Threads = t.last, append(t.Threads, t.last)
	}
}

// add returns the node's values.
func (t *Thread) add(function int, now state) []uint64 {
	start, size := len(t.nodes), t.tree.sizes[function]
	end := start + nodeHeader + size.arguments + size.result
	if end > cap(t.nodes) { // in few steps, as pages that are not touched cost nothing
		room := 8 * end
		if room > t.tree.limit/4 {
			room = max(t.tree.limit, end) + longestNode
		}
		t.nodes = append(make([]uint64, 0, room), t.nodes...)
	}
	t.nodes = t.nodes[:end]
	t.nodes[start], t.nodes[start+1] = header(function, now, 0), uint64(end)
	t.tree.words += end - start
	t.tree.Counts[function]++
	return t.nodes[start+nodeHeader:]
}

func header(function int, now state, inner int) uint64 {
	return uint64(function)<<40 | uint64(now)<<32 | uint64(uint32(inner))
}

func (t *Thread) end(left frame, how ending) {
	now := endedUnseen
	if how.hasResult {
		now = returned
		size := t.tree.sizes[left.function]
		copy(t.nodes[left.position+nodeHeader+size.arguments:][:size.result], how.result)
	} else if how.words != "" {
		now = t.tree.stateFor(how.words)
	}
	t.close(left, now)
}

func (t *Thread) close(call frame, now state) {
	t.nodes[call.position], t.nodes[call.position+1] = header(call.function, now, t.stack.calls-call.number-1), uint64(len(t.nodes))
}

func (t *Tree) stateFor(words string) state {
	if len(t.endings) == 0 {
		t.endings = []string{"did not return"} // which also serves once there are too many kinds
	}
	index := slices.Index(t.endings, words)
	if index < 0 && len(t.endings) <= lastEnding-int(firstEnding) {
		index, t.endings = len(t.endings), append(t.endings, words)
	}
	return firstEnding + state(max(index, 0))
}

// Unwind ends the calls that a stopped thread has left with no record of it.
func (t *Tree) Unwind(thread, stackPointer uint64) {
	if known := t.byID[thread]; known != nil {
		known.stack.unwindTo(stackPointer)
	}
}

// Finish is due before the tree is read.
func (t *Tree) Finish() {
	for _, thread := range t.Threads {
		for _, call := range thread.stack.frames {
			thread.close(call, inProgress)
		}
	}
}

// Total counts the calls.
func (t *Tree) Total() (total int) {
	for _, thread := range t.Threads {
		total += thread.stack.calls
	}
	return total
}

// compact keeps each thread's first and last calls, their callers, and the calls that made many others.
func (t *Tree) compact() {
	t.Finish()
	t.words = 0
	for _, thread := range t.Threads {
		size := len(thread.nodes)
		c := compaction{Thread: thread, keptBefore: size / 8, keptAfter: size - size/4, large: max(thread.stack.calls/1024, 1)}
		c.siblings(0, size)
		thread.nodes = thread.nodes[:c.written]
		t.words += c.written
	}
	t.limit = max(t.limit, t.words+t.words/2) // for a deep recursion, of which nothing can go
}

type compaction struct {
	*Thread
	keptBefore, keptAfter, large int
	// written is where the next node goes, which is never after where it was. open counts the calls in progress that have been moved.
	written, open int
}

func (c *compaction) siblings(position, end int) {
	for lastGap := -1; position < end; {
		call := Call{c.Thread, position}
		next, count, values, isGap := call.end(), call.Count(), call.firstChild()-position, call.state() == gap
		if !isGap && (position < c.keptBefore || next > c.keptAfter || count > c.large) {
			moved := c.written
			if call.state() == inProgress {
				c.stack.frames[c.open].position = moved
				c.open++
			}
			c.written += copy(c.nodes[moved:], c.nodes[position:position+values])
			c.siblings(position+values, next)
			c.nodes[moved+1], lastGap, position = uint64(c.written), -1, next
			continue
		}
		c.tree.Dropped += count - call.dropped()
		if lastGap < 0 {
			lastGap, c.written = c.written, c.written+nodeHeader
			c.nodes[lastGap], c.nodes[lastGap+1] = header(0, gap, 0), uint64(c.written)
		}
		c.nodes[lastGap] += uint64(count)
		position = next
	}
}

// A Call is one in a finished tree, or a gap among them.
type Call struct {
	thread   *Thread
	position int
}

// Function indexes the program's.
func (c Call) Function() int { return int(c.thread.nodes[c.position] >> 40) }

func (c Call) state() state { return state(c.thread.nodes[c.position] >> 32) }

func (c Call) end() int { return int(c.thread.nodes[c.position+1]) }

// IsGap reports whether it stands for calls that were dropped.
func (c Call) IsGap() bool { return c.state() == gap }

// IsInProgress reports whether it had yet to end when the recording did.
func (c Call) IsInProgress() bool { return c.state() == inProgress }

// Inner counts the calls within it, at any depth.
func (c Call) Inner() int { return int(uint32(c.thread.nodes[c.position])) }

// Count is Inner, and itself.
func (c Call) Count() int {
	if c.IsGap() {
		return c.Inner()
	}
	return c.Inner() + 1
}

func (c Call) dropped() (count int) {
	for at := c.position; at < c.end(); at = (Call{c.thread, at}).firstChild() {
		if each := (Call{c.thread, at}); each.IsGap() {
			count += each.Inner()
		}
	}
	return count
}

func (c Call) firstChild() int {
	if c.IsGap() {
		return c.position + nodeHeader
	}
	size := c.thread.tree.sizes[c.Function()]
	return c.position + nodeHeader + size.arguments + size.result
}

// Children are the calls that it made itself.
func (c Call) Children() Siblings { return Siblings{c.thread, c.firstChild(), c.end()} }

// Text is such as `clamp(300, 0, 255) = 0`.
func (c Call) Text(mask Mask) string {
	tree, function, now := c.thread.tree, c.Function(), c.state()
	values := c.thread.nodes[c.position+nodeHeader : c.firstChild()]
	text := tree.callText(function, values[:tree.sizes[function].arguments], now != beganEarlier, mask)
	switch {
	case now == inProgress:
		return text + " has not returned"
	case now == beganEarlier:
		return text + tree.resultText(function, values[tree.sizes[function].arguments:]) + " (called before the trace began)"
	case now == returned:
		return text + tree.resultText(function, values[tree.sizes[function].arguments:])
	case now >= firstEnding:
		return text + " " + tree.endings[now-firstEnding]
	case tree.Function(function).Result != nil:
		return text + " = ?"
	}
	return text
}

// Siblings are calls in a row from one caller.
type Siblings struct {
	thread     *Thread
	start, end int
}

// Roots are the thread's outermost calls.
func (t *Thread) Roots() Siblings { return Siblings{t, 0, len(t.nodes)} }

// Count is that of the thread's calls.
func (t *Thread) Count() int { return t.stack.calls }

// All yields them in order.
func (s Siblings) All() iter.Seq[Call] {
	return func(yield func(Call) bool) {
		for call := (Call{s.thread, s.start}); call.position < s.end && yield(call); {
			call.position = call.end()
		}
	}
}

// IsEmpty reports whether there are none.
func (s Siblings) IsEmpty() bool { return s.start == s.end }

// Before returns those that came before one of them.
func (s Siblings) Before(call Call) Siblings { return Siblings{s.thread, s.start, call.position} }

// After returns those that came after one of them.
func (s Siblings) After(call Call) Siblings { return Siblings{s.thread, call.end(), s.end} }

// IsLike reports whether two calls, and all within them, read the same.
func (c Call) IsLike(other Call) bool {
	if c.end()-c.position != other.end()-other.position {
		return false
	}
	nodes := c.thread.nodes
	for a, b := c, other; a.position < c.end(); a.position, b.position = a.firstChild(), b.firstChild() {
		if nodes[a.position] != nodes[b.position] {
			return false
		}
		// The spare bytes of equal values may differ.
		if !slices.Equal(nodes[a.position+nodeHeader:a.firstChild()], nodes[b.position+nodeHeader:b.firstChild()]) && a.Text(unmasked) != b.Text(unmasked) {
			return false
		}
	}
	return true
}

func unmasked(_, text string) string { return text }
