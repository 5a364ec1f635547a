package probes

import "github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"

// A probe's frame has the flags, the saved registers, two words for a routine, the record, and the program's red zone.
const (
	scratchAt     = 80
	recordAt      = scratchAt + 2*wordSize
	longestValues = 720 + wordSize // as the script allows, and a word that the last piece may spill into
	redZone       = 128
	frameSize     = recordAt + entryHeader*wordSize + longestValues + redZone
)

// saved are the registers that probes use. A routine goes back by r8, so that the stack pointer never moves.
var saved = []register{rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11}

// Linux's numbers.
const (
	signalMaskCall  = 14
	sleepCall       = 35
	invalidArgument = 22
)

const napNanoseconds = 100_000

// A writer makes the code of one area.
type writer struct {
	assembly
	area       indebugger.Area
	threadWord int
	routines   indebugger.Routines
	// commit takes the record's words in r10 and its probe in rdx. copy takes the source in rsi, the Copy's place in rdi and its size in rdx.
	commit, copy uint64
	head, tail   []indebugger.FrameStep
	points       []uint64
}

func newWriter(area indebugger.Area, threadWord int) *writer {
	w := &writer{assembly: assembly{start: area.Code}, area: area, threadWord: threadWord}
	nap := w.here()
	w.emit64(0)
	w.emit64(napNanoseconds)
	w.writeCommit(nap)
	w.writeCopy()
	w.routines.Notice = w.here()
	w.emit(0x90)
	w.goBack()
	w.routines.Start, w.routines.End = w.start, w.here()
	return w
}

func (w *writer) goBack() { w.emit(0x41, 0xff, 0xe0) } // jmp r8

// callRoutine returns the link of where it goes back to.
func (w *writer) callRoutine(routine uint64) link {
	back := w.global(address, r8, 0)
	w.jump(always, routine)
	return back
}

// writeCommit waits for room before it takes any, so that a thread that is stopped there holds up no other.
func (w *writer) writeCommit(nap uint64) {
	shared := w.area.Shared
	w.commit = w.here()
	w.testByte(shared + isClosedAt)
	closed := w.jump(notEqual, 0)
	w.global(load, rax, shared+headAt)
	w.global(subtract, rax, shared+tailAt)
	w.emit(0x48, 0x3d) // cmp rax
	w.emit32(ringWords - ringMargin)
	hasRoom := w.jump(0xc, 0) // less, and signed, as the reader may have passed the head that was loaded
	w.global(address, rdi, nap)
	w.set(rsi, 0)
	w.set(rax, sleepCall)
	w.emit(0x0f, 0x05)
	w.jump(always, w.commit)

	w.land(closed)
	w.routines.Door = w.here()
	w.emit(0x90)
	w.testByte(shared + isClosedAt)
	w.jump(equal, w.commit)
	w.goBack()

	w.land(hasRoom)
	w.between(load, rax, r10)
	w.emit(0xf0, 0x48, 0x0f, 0xc1, 0x05) // lock xadd [rip], rax
	w.refer(shared+headAt, 0)
	w.emit(0x89, 0xc7, 0x81, 0xe7) // mov edi, eax; and edi
	w.emit32(ringWords - 1)
	w.global(address, rsi, shared+ringAt)
	w.emit(0x48, 0x8d, 0x3c, 0xfe)      // lea rdi, [rsi + rdi*8]
	w.emit(0x48, 0xc1, 0xe0, probeBits) // shl rax
	w.between(add, rax, rdx)
	next := w.here()
	w.emit(0x4a, 0x8b, 0x4c, 0xd4, recordAt-wordSize) // mov rcx, [rsp + r10*8 + …]
	w.emit(0x4a, 0x89, 0x4c, 0xd7, 0xf8)              // mov [rdi + r10*8 - 8], rcx
	w.emit(0x41, 0xff, 0xca, 0x41, 0x83, 0xfa, 1)     // dec r10d; cmp r10d, 1
	w.jump(notEqual, next)
	w.at(store, rax, rdi, 0) // last, as it says that the record is whole
	w.routines.Done = w.here()
	w.goBack()
}

// writeCopy asks Linux whether each page can be read, by a call that fails either way. A fault would cost a stop.
func (w *writer) writeCopy() {
	const source, size = scratchAt, scratchAt + wordSize
	w.copy = w.here()
	w.between(load, r9, rdi)
	w.at(store, rsi, rsp, source)
	w.at(store, rdx, rsp, size)
	w.set(rax, 0)
	w.at(store, rax, r9, 0)
	page := w.here()
	w.at(load, rsi, rsp, source)
	w.at(add, rsi, r9, 0)
	w.emit(0x48, 0x83, 0xe6, 0xf8) // and rsi, -8
	w.set(rdi, -1)
	w.set(rdx, 0)
	w.set(r10, wordSize)
	w.set(rax, signalMaskCall)
	w.emit(0x0f, 0x05, 0x83, 0xf8, 256-invalidArgument) // syscall; cmp eax
	unreadable := w.jump(notEqual, 0)
	w.at(load, rsi, rsp, source)
	w.at(load, rcx, r9, 0)
	next := w.here()
	w.emit(0x8a, 0x04, 0x0e, 0x41, 0x88, 0x44, 0x09, wordSize) // mov al, [rsi + rcx]; mov [r9 + rcx + 8], al
	w.emit(0xff, 0xc1)                                         // inc ecx
	w.at(store, rcx, r9, 0)
	w.at(compare, rcx, rsp, size)
	whole := w.jump(notBelow, 0)
	w.emit(0x8d, 0x04, 0x0e, 0xa9) // lea eax, [rsi + rcx]; test eax
	w.emit32(pageSize - 1)
	w.jump(notEqual, next)
	w.jump(always, page)
	w.land(unreadable, whole)
	w.goBack()
}

// enter returns the link that a child takes, which records nothing.
func (w *writer) enter() link {
	start := len(w.code)
	w.head = w.head[:0]
	step := func(depth int, isSaved bool) {
		w.head = append(w.head, indebugger.FrameStep{Offset: len(w.code) - start, Depth: depth, IsSaved: isSaved})
	}
	step(0, false)
	w.at(address, rsp, rsp, wordSize-frameSize)
	step(frameSize-wordSize, false)
	w.emit(0x9c) // pushfq
	step(frameSize, false)
	for i, reg := range saved {
		w.at(store, reg, rsp, wordSize*(i+1))
	}
	step(frameSize, true)
	w.testByte(w.area.Private)
	return w.jump(equal, 0)
}

func (w *writer) leave() {
	start := len(w.code)
	for i, reg := range saved {
		w.at(load, reg, rsp, wordSize*(i+1))
	}
	w.emit(0x9d) // popfq
	w.tail = append(w.tail[:0], indebugger.FrameStep{Depth: frameSize, IsSaved: true}, indebugger.FrameStep{Offset: len(w.code) - start, Depth: frameSize - wordSize})
	w.at(address, rsp, rsp, frameSize-wordSize)
}
