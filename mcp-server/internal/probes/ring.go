package probes

import (
	"context"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

const (
	wordSize = 8
	pageSize = 4096
)

// A record's first word has its position above its probe's number. The thread and the frame's address follow, and in an entry's the return address.
const (
	probeBits   = 24
	exitHeader  = 3
	entryHeader = 4
)

// The shared memory. The words that both sides write are on different cache lines.
const (
	isClosedAt, watchedAt, blockAt = 0, 8, 16
	headAt, tailAt                 = 128, 256

	pendingAt, pendingSize = pageSize, 1 << 20
	slotsAt, mostSlots     = pendingAt + pendingSize, 1 << 20
	ringAt, ringWords      = slotsAt + mostSlots*wordSize, 1 << 19
	// ringMargin is for the threads that have all seen room at once. A record may also run past the ring's end.
	ringMargin = 1 << 16

	// SharedSize is that of the memory that probes write to.
	SharedSize = ringAt + ringWords*wordSize + pageSize
)

// A Record is what one probe wrote. Its values last only until the next.
type Record struct {
	// Probe is twice a function's index, plus one at its exit, or the number of a line.
	Probe                 int
	Thread, Frame, Return uint64
	Values                []uint64
}

// IsJump reports whether an exit is a jump to code that is not recorded, and so has no result. Its frame is then one too high.
func (r *Record) IsJump() bool { return r.Frame%2 == 1 }

// WordsOf counts those that some values take in a record.
func WordsOf(values []indebugger.RecordedValue, layouts []indebugger.Layout) (words int) {
	for _, value := range values {
		words = max(words, (value.At+layouts[value.Layout].Size)/wordSize)
	}
	return words
}

// Sizes tell a reader how long each probe's records are.
type Sizes struct {
	values  []int
	isCalls bool
}

// SizesOf takes no traits for the slow path.
func SizesOf(request Request, traits []Traits) Sizes {
	sizes := Sizes{isCalls: request.Purpose == indebugger.ForCalls}
	for i, function := range request.Functions.Functions {
		var arguments, result int
		if !sizes.isCalls {
			sizes.values = append(sizes.values, make([]int, len(request.Lines[i]))...)
			continue
		}
		if !traits[i].LacksArguments {
			arguments = WordsOf(function.Arguments, request.Layouts)
		}
		if function.Result != nil {
			result = WordsOf([]indebugger.RecordedValue{*function.Result}, request.Layouts)
		}
		sizes.values = append(sizes.values, arguments, result)
	}
	return sizes
}

// read returns how many words the first record takes, or 0 if there is none.
func (s Sizes) read(words []uint64, into *Record) int {
	number, header := int(words[0]&(1<<probeBits-1)), exitHeader
	if s.isCalls && number%2 == 0 {
		header = entryHeader
	}
	if number >= len(s.values) || header+s.values[number] > len(words) {
		return 0
	}
	*into = Record{Probe: number, Thread: words[1], Frame: words[2], Return: words[header-1], Values: words[header : header+s.values[number]]}
	return header + s.values[number]
}

// ReadAll takes records that the slow path has written, and returns how many words they had.
func (s Sizes) ReadAll(words []uint64, take func(*Record)) (used int) {
	var record Record
	for used < len(words) {
		size := s.read(words[used:], &record)
		if size == 0 {
			break
		}
		take(&record)
		used += size
	}
	return used
}

// A Ring is the memory that a program's probes share with us. It outlasts the program.
type Ring struct {
	// Path is where the program opens it.
	Path string
	// Free gives up our side of it.
	Free  func()
	words []uint64
}

func newRing(path string, memory []byte, free func()) *Ring {
	r := &Ring{Path: path, words: unsafe.Slice((*uint64)(unsafe.Pointer(&memory[0])), len(memory)/wordSize), Free: free}
	r.words[headAt/wordSize], r.words[tailAt/wordSize] = ringWords, ringWords // so that no word of the empty ring seems to begin a record
	return r
}

// Prepare is due before the program runs.
func (r *Ring) Prepare(made *Installation) { copy(r.words[slotsAt/wordSize:], made.slots) }

// Shut has the probes leave a program that still runs.
func (r *Ring) Shut() { atomic.StoreUint64(&r.words[isClosedAt/wordSize], 1) }

const (
	// patience is how long a record may stay unwritten, as it does for good if a signal's handler leaves the probe by longjmp.
	patience     = 2 * time.Second
	lookInterval = 500 * time.Microsecond
	// handBack is how many words are read before the writers are told.
	handBack = 1 << 14
)

// Follow takes each record until ctx ends, and then those that are left. It reports whether any was lost.
func (r *Ring) Follow(ctx context.Context, sizes Sizes, take func(*Record)) (isWhole bool) {
	isWhole = true
	for progress := time.Now(); ; {
		isLast := ctx.Err() != nil
		before := r.words[tailAt/wordSize]
		head := atomic.LoadUint64(&r.words[headAt/wordSize])
		skips := isLast || time.Since(progress) > patience
		tail := r.drain(before, head, skips, sizes, take)
		switch {
		case isLast:
			return isWhole
		case tail == before && head != tail:
			time.Sleep(lookInterval)
			continue
		case tail-before < handBack:
			time.Sleep(lookInterval)
		}
		isWhole, progress = isWhole && (!skips || head == before), time.Now()
	}
}

func (r *Ring) drain(tail, head uint64, skips bool, sizes Sizes, take func(*Record)) uint64 {
	var record Record
	ring, told := r.words[ringAt/wordSize:], tail
	for head = min(head, tail+ringWords); tail < head; {
		words, size := ring[tail%ringWords:], 0
		if atomic.LoadUint64(&words[0])>>probeBits == tail {
			size = sizes.read(words, &record)
		}
		if size > 0 {
			take(&record)
		} else if !skips {
			break
		}
		if tail += uint64(max(size, 1)); tail-told >= handBack {
			atomic.StoreUint64(&r.words[tailAt/wordSize], tail)
			told = tail
		}
	}
	atomic.StoreUint64(&r.words[tailAt/wordSize], tail)
	return tail
}
