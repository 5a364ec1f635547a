package probes

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// pointKind is the kind of code that begins at a point. The script's probes/evacuation.py has the same numbers.
type pointKind uint64

const (
	moved pointKind = iota
	calling
	head
	lateHead
	tail
)

func (w *writer) mark(origin uint64, kind pointKind) {
	w.points = append(w.points, w.here(), origin, uint64(kind))
}

// copyRun writes a run's moved instructions with their probes, and the patches that lead there.
func (w *writer) copyRun(r *run, layouts []indebugger.Layout, into *Installation) {
	start, hooks := w.here(), r.hooks
	for i := r.from; i < r.to; i++ {
		one := r.code[i]
		for ; len(hooks) > 0 && hooks[0].index == i && !hooks[0].isLate; hooks = hooks[1:] {
			w.probe(hooks[0].probe, one.address, false, layouts, &into.slots)
		}
		w.move(one, r.image.bytes(one.address, int(one.size)))
		for ; len(hooks) > 0 && hooks[0].index == i; hooks = hooks[1:] {
			w.probe(hooks[0].probe, one.end(), true, layouts, &into.slots)
		}
	}
	w.mark(r.addressAt(r.to), moved)
	w.jump(always, r.addressAt(r.to))
	w.patch(r, start, &into.Probes)
}

func (w *writer) move(one instruction, code []byte) {
	w.mark(one.address, moved)
	switch {
	case one.flow == calls: // it must return to the program's own code, or no stack could be unwound
		w.emit(0xff, 0x35, jumpSize, 0, 0, 0) // push [rip + 5]
		w.mark(one.address, calling)
		w.jump(always, one.target)
		w.emit64(one.end())
	case one.flow == jumps:
		w.jump(always, one.target)
	case one.flow == branches && len(code) >= 6:
		w.jump(int(code[len(code)-5]&0xf), one.target)
	case one.flow == branches:
		w.jump(int(code[len(code)-2]&0xf), one.target)
	case one.relativeAt > 0:
		rest := code[one.relativeAt+4:]
		w.emit(code[:one.relativeAt]...)
		w.refer(one.end()+uint64(int32(binary.LittleEndian.Uint32(code[one.relativeAt:]))), len(rest))
		w.emit(rest...)
	default:
		w.emit(code...)
	}
}

func jumpBy(distance int64) []byte {
	return binary.LittleEndian.AppendUint32([]byte{0xe9}, uint32(distance-jumpSize))
}

// patch leads from the program's code to its image, and from there to the copy. Every byte of the first jump's distance traps.
func (w *writer) patch(r *run, copied uint64, into *indebugger.Probes) {
	start, end := r.addressAt(r.from), r.addressAt(r.to)
	code, jump := jumpBy(w.area.Distance), start
	if r.hole != 0 {
		code, jump = []byte{0xeb, byte(r.hole - start - shortJumpSize)}, r.hole
		into.Jumps = append(into.Jumps, jump, start)
	}
	if len(r.holes) > 0 {
		code = append(code, bytes.Repeat([]byte{trap}, int(end-start)-jumpSize)...)
	}
	for _, guest := range r.holes {
		copy(code[guest.hole-start:], jumpBy(w.area.Distance))
	}
	landing := jump + uint64(w.area.Distance)
	into.Jumps = append(into.Jumps, landing, start)
	into.Writes = append(into.Writes, indebugger.CodeChange{Address: landing, New: hex.EncodeToString(jumpBy(int64(copied - landing)))})
	into.Patches = append(into.Patches, indebugger.CodeChange{
		Address: start, End: end, New: hex.EncodeToString(code), Old: hex.EncodeToString(r.image.bytes(start, len(code))),
	})
}
