package probes

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"golang.org/x/arch/x86/x86asm"
)

// flow is where control goes after an instruction.
type flow uint8

const (
	onward flow = iota
	branches
	jumps
	jumpsIndirectly
	calls
	returns
	halts
)

func (f flow) goesOn() bool { return f == onward || f == branches }

type instruction struct {
	address uint64
	// target is where a direct jump or call leads.
	target uint64
	size   uint8
	// relativeAt is the offset of a displacement from rip, or 0.
	relativeAt uint8
	flow       flow
	// isEntered is set where control may come from elsewhere than the instruction before, and isPinned for one that must stay where it is.
	isEntered, isPinned bool
	isNop               bool
}

func (i instruction) end() uint64 { return i.address + uint64(i.size) }

// frameRule gives the frame's address: a register plus an offset.
type frameRule struct {
	register string
	offset   int
}

var atReturnAddress = frameRule{"rsp", wordSize}

// A body is a function's code.
type body struct {
	image *image
	// code is in the order of addresses, and includes the padding after each part.
	code []instruction
	// isPartial is set if some could not be decoded, and hasTable if a jump may lead to places that were only guessed.
	isPartial, hasTable bool
	// frame holds at the site, unless its register is empty.
	frame frameRule
	// digest is the same for the same code in another build.
	digest uint64
}

var endBranch = []byte{0xf3, 0x0f, 0x1e, 0xfa}

const (
	longestInstruction = 15
	functionAlignment  = 16
	mostTableEntries   = 4096
)

func decodeOne(code []byte) (x86asm.Inst, bool) {
	if bytes.HasPrefix(code, endBranch) {
		return x86asm.Inst{Op: x86asm.PAUSE, Len: len(endBranch)}, true // the decoder lacks it
	}
	inst, err := x86asm.Decode(code, 64)
	if prefix := vexSizes[code[0]]; err == nil && prefix > 0 {
		mendAVX(&inst, code, prefix+1)
	}
	return inst, err == nil && inst.Op != 0
}

// vexSizes is by the first byte of a VEX or EVEX prefix.
var vexSizes = [256]int{0xc5: 2, 0xc4: 3, 0x62: 4}

// mendAVX repairs two faults of x86asm 0.33: it takes vzeroupper to have an operand, and an operand that is relative to rip to be absolute.
func mendAVX(inst *x86asm.Inst, code []byte, operandAt int) {
	if inst.Op == x86asm.VZEROUPPER || inst.Op == x86asm.VZEROALL {
		inst.Len = operandAt
		return
	}
	for i, argument := range inst.Args {
		if memory, is := argument.(x86asm.Mem); is && code[operandAt]&0xc7 == 0x05 {
			memory.Base = x86asm.RIP
			inst.Args[i], inst.PCRel, inst.PCRelOff = memory, 4, operandAt+1
		}
	}
}

func decode(from *image, ranges []uint64, site uint64) *body {
	b, constants := &body{image: from, frame: atReturnAddress}, []uint64(nil)
	for part := range slices.Chunk(ranges, 2) {
		address, end := part[0], part[1]
		code := from.bytes(address, int(end-address)+functionAlignment)
		for first := true; address < end || address%functionAlignment != 0; first = false {
			inst, ok := decodeOne(code[address-part[0]:])
			isNop := inst.Op == x86asm.NOP || code[address-part[0]] == trap
			if !ok || (address >= end && !isNop) {
				b.isPartial = b.isPartial || address < end
				break
			}
			one := describe(inst, address)
			one.isEntered, one.isNop, one.isPinned = first, isNop, one.isPinned && address < end
			if ranges[0] <= address && address < site {
				b.frame = b.frame.after(inst, one)
			}
			if address < end {
				b.digest, constants = mixInstruction(b.digest, inst), appendConstant(constants, inst, one)
			}
			b.code, address = append(b.code, one), one.end()
		}
	}
	slices.SortFunc(b.code, func(x, y instruction) int { return cmp.Compare(x.address, y.address) })
	b.markEntries(constants)
	return b
}

func describe(inst x86asm.Inst, address uint64) instruction {
	one := instruction{address: address, size: uint8(inst.Len)}
	relative, isDirect := inst.Args[0].(x86asm.Rel)
	if isDirect {
		one.target = one.end() + uint64(relative)
	}
	for _, argument := range inst.Args {
		if memory, is := argument.(x86asm.Mem); is && (memory.Base == x86asm.RIP || memory.Base == x86asm.EIP) {
			one.relativeAt, one.isPinned = uint8(inst.PCRelOff), inst.PCRel != 4
		}
	}
	switch inst.Op {
	case x86asm.RET:
		one.flow = returns
	case x86asm.CALL:
		one.flow, one.isPinned = calls, !isDirect
	case x86asm.JMP:
		if one.flow = jumps; !isDirect {
			one.flow = jumpsIndirectly
		}
	case x86asm.UD1, x86asm.UD2, x86asm.HLT:
		one.flow = halts
	case x86asm.SYSCALL, x86asm.INT, x86asm.LOOP, x86asm.LOOPE, x86asm.LOOPNE, x86asm.JRCXZ, x86asm.JECXZ, x86asm.XBEGIN, x86asm.LCALL, x86asm.LJMP:
		one.isPinned = true
	default:
		if isDirect {
			one.flow = branches
		}
	}
	return one
}

// after follows one instruction of a prologue.
func (r frameRule) after(inst x86asm.Inst, one instruction) frameRule {
	amount, isConstant := inst.Args[1].(x86asm.Imm)
	switch {
	case r.register != "rsp":
		return r
	case inst.Op == x86asm.PUSH:
		return frameRule{"rsp", r.offset + wordSize}
	case inst.Op == x86asm.MOV && inst.Args[0] == x86asm.RBP && inst.Args[1] == x86asm.RSP:
		return frameRule{"rbp", r.offset}
	case inst.Args[0] != x86asm.RSP && inst.Op != x86asm.POP && (one.target == 0 || one.target > one.address || one.flow == calls):
		return r
	case inst.Op == x86asm.SUB && isConstant:
		return frameRule{"rsp", r.offset + int(amount)}
	case inst.Op == x86asm.ADD && isConstant:
		return frameRule{"rsp", r.offset - int(amount)}
	}
	return frameRule{}
}

// lowestAddress is where a program that is not position-independent may begin.
const lowestAddress = 0x200000

// mixInstruction leaves out the addresses, which move when other code changes.
func mixInstruction(digest uint64, inst x86asm.Inst) uint64 {
	mix := func(number uint64) { digest = (digest ^ number) * 0x100000001b3 }
	mix(uint64(inst.Op))
	for _, argument := range inst.Args {
		switch argument := argument.(type) {
		case x86asm.Reg:
			mix(uint64(argument))
		case x86asm.Imm:
			if argument < lowestAddress || argument > 32*lowestAddress {
				mix(uint64(argument))
			}
		case x86asm.Mem:
			if mix(uint64(argument.Base)<<8 | uint64(argument.Index)); argument.Base != x86asm.RIP && argument.Base != 0 {
				mix(uint64(argument.Disp))
			}
		}
	}
	return digest
}

// appendConstant collects the addresses that an instruction names: a table's, or a label's.
func appendConstant(constants []uint64, inst x86asm.Inst, one instruction) []uint64 {
	for _, argument := range inst.Args {
		switch argument := argument.(type) {
		case x86asm.Mem:
			if argument.Base == x86asm.RIP {
				return append(constants, one.end()+uint64(int32(argument.Disp)))
			} else if argument.Base == 0 && argument.Segment == 0 {
				return append(constants, uint64(argument.Disp))
			}
		case x86asm.Imm:
			if argument >= lowestAddress {
				return append(constants, uint64(argument))
			}
		}
	}
	return constants
}

func (b *body) indexOf(address uint64) (int, bool) {
	return slices.BinarySearchFunc(b.code, address, func(one instruction, address uint64) int { return cmp.Compare(one.address, address) })
}

func (b *body) enter(address uint64) bool {
	index, found := b.indexOf(address)
	if found {
		b.code[index].isEntered = true
	}
	return found
}

// markEntries may mark too many. One that it misses is caught when it runs, unless a short jump or a hole is there.
func (b *body) markEntries(constants []uint64) {
	isDead := false // after a jump or a return, until something leads here
	for _, one := range b.code {
		if one.target != 0 {
			b.enter(one.target)
		}
		b.hasTable = b.hasTable || one.flow == jumpsIndirectly
	}
	for _, constant := range constants {
		if b.hasTable && !b.enter(constant) {
			b.enterTable(constant)
		}
	}
	for i := range b.code {
		one := &b.code[i]
		if i > 0 && (b.code[i-1].flow == calls || (isDead && !one.isNop)) {
			one.isEntered = true
		}
		isDead = (isDead && !one.isEntered) || (!one.flow.goesOn() && one.flow != calls)
	}
}

// enterTable takes entries, of either usual kind, for as long as they lead to instructions.
func (b *body) enterTable(table uint64) {
	for i := range uint64(mostTableEntries) {
		if !b.enter(table + uint64(int32(binary.LittleEndian.Uint32(b.image.bytes(table+4*i, 4))))) {
			break
		}
	}
	for i := range uint64(mostTableEntries) {
		if !b.enter(b.image.pointer(table + wordSize*i)) {
			break
		}
	}
}
