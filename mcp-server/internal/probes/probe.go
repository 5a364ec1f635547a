package probes

import "github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"

// A probe is what runs at one place.
type probe struct {
	kind probeKind
	// number goes into its records.
	number int
	// function indexes the functions.
	function int
	frame    frameRule
	values   []indebugger.RecordedValue
	// allocator is set for the last two kinds. result is where the new block is.
	allocator *indebugger.Allocator
	result    string
}

type probeKind uint8

const (
	entryProbe probeKind = iota
	exitProbe
	lineProbe
	allocatorEntry
	allocatorExit
)

var argumentRegisters = []string{"rdi", "rsi", "rdx", "rcx", "r8", "r9"}

// probe writes one that stands for an address in the program.
func (w *writer) probe(p probe, origin uint64, isLate bool, layouts []indebugger.Layout, slots *[]uint64) {
	kind := head
	if isLate {
		kind = lateHead
	}
	slot := w.area.Shared + slotsAt + wordSize*uint64(len(*slots))
	if p.kind == lineProbe { // it runs once, and then points its slot past itself
		w.mark(origin, moved)
		w.emit(0xff, 0x25) // jmp [rip]
		w.refer(slot, 0)
		*slots = append(*slots, w.here())
	}
	w.mark(origin, kind)
	skips := []link{w.enter()}
	var past link
	switch p.kind {
	case lineProbe:
		past = w.global(address, rax, 0)
		w.global(store, rax, slot)
		fallthrough
	case entryProbe, exitProbe:
		skips = append(skips, w.record(p, layouts))
	case allocatorEntry:
		skips = append(skips, w.beforeAllocator(p.allocator)...)
	case allocatorExit:
		skips = append(skips, w.afterAllocator(p.result)...)
	}
	w.land(skips...)
	w.mark(origin, tail)
	w.leave()
	if past != 0 {
		w.land(past)
	}
}

func (w *writer) record(p probe, layouts []indebugger.Layout) link {
	switch w.threadWord {
	case -1:
		w.set(rax, 0)
	case 0:
		w.emit(0x64, 0x48, 0x8b, 0x04, 0x25, 0, 0, 0, 0) // mov rax, fs:[0]
	default:
		w.emit(0x64, 0x8b, 0x04, 0x25) // mov eax, fs:[…]
		w.emit32(w.threadWord)
	}
	w.at(store, rax, rsp, recordAt+wordSize)
	w.fetchAddress(rax, "cfa", 0, p.frame)
	w.at(store, rax, rsp, recordAt+2*wordSize)
	words := exitHeader
	if p.kind == entryProbe {
		words = entryHeader
		w.at(load, rax, rax, -wordSize)
		w.at(store, rax, rsp, recordAt+3*wordSize)
	}
	for _, value := range p.values {
		w.value(value, layouts[value.Layout], recordAt+words*wordSize+value.At, p.frame)
	}
	w.set(r10, words+WordsOf(p.values, layouts))
	w.set(rdx, p.number)
	return w.callRoutine(w.commit)
}

func (w *writer) fetchAddress(into register, name string, offset int, frame frameRule) {
	if name == "cfa" {
		name, offset = frame.register, offset+frame.offset
	}
	if w.fetch(into, name); offset != 0 {
		w.at(address, into, into, offset)
	}
}

// value stores whole words, each over the spare bytes of the one before.
func (w *writer) value(value indebugger.RecordedValue, layout indebugger.Layout, at int, frame frameRule) {
	if len(value.Pieces) == 0 {
		return
	}
	for _, piece := range value.Pieces {
		w.fetchAddress(rcx, piece.Register, piece.Offset, frame)
		if piece.IsBit {
			w.emit(0x83, 0xe1, 1) // and ecx, 1
		}
		if !piece.InMemory {
			w.at(store, rcx, rsp, at+piece.At)
		}
		for done := 0; piece.InMemory && done < piece.Size; done += wordSize {
			w.at(load, rax, rcx, done)
			w.at(store, rax, rsp, at+piece.At+done)
		}
	}
	for _, part := range layout.Copies {
		w.at(load, rsi, rsp, at+part.From)
		w.at(address, rsi, rsi, part.Offset)
		w.at(address, rdi, rsp, at+part.At)
		w.set(rdx, part.Size)
		w.land(w.callRoutine(w.copy))
	}
}

// pendingEntry points rdi at what an allocator was asked for, which is kept by its place on the stack until it returns.
func (w *writer) pendingEntry() {
	w.emit(0x89, 0xe7, 0x81, 0xe7) // mov edi, esp; and edi
	w.emit32(pendingSize - 2*wordSize)
	w.global(address, rax, w.area.Shared+pendingAt)
	w.between(add, rdi, rax)
}

func (w *writer) beforeAllocator(allocator *indebugger.Allocator) []link {
	if len(allocator.Factors) > 0 {
		w.pendingEntry()
		w.set(rax, 1)
		for _, factor := range allocator.Factors {
			w.fetch(rcx, argumentRegisters[factor])
			w.emit(0x48, 0x0f, 0xaf, 0xc1) // imul rax, rcx
		}
		w.at(store, rax, rdi, 0)
		if w.set(rax, 0); allocator.Out != nil {
			w.fetch(rax, argumentRegisters[*allocator.Out])
		}
		w.at(store, rax, rdi, wordSize)
	}
	if allocator.Freed == nil {
		return nil
	}
	w.fetch(rax, argumentRegisters[*allocator.Freed])
	w.global(compare, rax, w.area.Shared+blockAt)
	other := w.jump(notEqual, 0)
	w.set(rdx, 0)
	return []link{other, w.callRoutine(w.routines.Notice)}
}

func (w *writer) afterAllocator(result string) []link {
	w.pendingEntry()
	w.at(load, rdx, rdi, 0)
	w.at(load, rsi, rdi, wordSize)
	w.set(rax, 0)
	w.at(store, rax, rdi, 0)
	w.at(store, rax, rdi, wordSize)
	w.fetch(rax, result)
	w.emit(0x48, 0x85, 0xf6) // test rsi, rsi
	isResult := w.jump(equal, 0)
	w.at(load, rax, rsi, 0)
	w.land(isResult)
	w.global(load, rcx, w.area.Shared+watchedAt)
	w.between(subtract, rcx, rax)
	w.between(compare, rcx, rdx)
	return []link{w.jump(notBelow, 0), w.callRoutine(w.routines.Notice)}
}
