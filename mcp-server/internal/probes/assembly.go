package probes

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
)

const trap = 0xcc

// register is the processor's number of one.
type register byte

const (
	rax register = iota
	rcx
	rdx
	_
	rsp
	_
	rsi
	rdi
	r8
	r9
	r10
	r11
)

var registerNames = []string{"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"}

// The conditions of jumps.
const (
	below    = 0x2
	notBelow = 0x3
	equal    = 0x4
	notEqual = 0x5
	always   = -1
)

// The operations that have a register and memory as operands.
const (
	add      = 0x03
	subtract = 0x2b
	compare  = 0x3b
	store    = 0x89
	load     = 0x8b
	address  = 0x8d
)

// An assembly is machine code for an address.
type assembly struct {
	start uint64
	code  []byte
	// isTooFar is set once a displacement has not fitted.
	isTooFar bool
}

func (a *assembly) here() uint64 { return a.start + uint64(len(a.code)) }

func (a *assembly) emit(code ...byte) { a.code = append(a.code, code...) }

func (a *assembly) emit32(number int) {
	a.code = binary.LittleEndian.AppendUint32(a.code, uint32(number))
}

func (a *assembly) emit64(number uint64) { a.code = binary.LittleEndian.AppendUint64(a.code, number) }

// A link is the end of a displacement whose target comes later.
type link int

// refer emits the displacement of an address, from an instruction that ends so many bytes after it.
func (a *assembly) refer(target uint64, following int) link {
	distance := int64(target - a.here() - 4 - uint64(following))
	a.isTooFar = a.isTooFar || (target != 0 && distance != int64(int32(distance)))
	a.emit32(int(distance))
	return link(len(a.code))
}

// land has links lead here.
func (a *assembly) land(links ...link) {
	for _, end := range links {
		binary.LittleEndian.PutUint32(a.code[end-4:], uint32(len(a.code)-int(end)))
	}
}

// jump takes 0 for a target that comes later.
func (a *assembly) jump(condition int, target uint64) link {
	if condition == always {
		a.emit(0xe9)
	} else {
		a.emit(0x0f, 0x80|byte(condition))
	}
	return a.refer(target, 0)
}

func wide(reg, base register) byte { return 0x48 | byte(reg>>3)<<2 | byte(base>>3) }

// at emits an operation on memory at a register plus an offset.
func (a *assembly) at(operation byte, reg, base register, offset int) {
	isNear, mode := offset == int(int8(offset)), byte(0x80)
	if isNear {
		mode = 0x40
	}
	a.emit(wide(reg, base), operation, mode|byte(reg&7)<<3|byte(base&7))
	if base&7 == rsp {
		a.emit(0x24)
	}
	if isNear {
		a.emit(byte(offset))
	} else {
		a.emit32(offset)
	}
}

// global emits an operation on memory at an address.
func (a *assembly) global(operation byte, reg register, target uint64) link {
	a.emit(wide(reg, 0), operation, byte(reg&7)<<3|5)
	return a.refer(target, 0)
}

// between emits an operation whose second operand is a register too.
func (a *assembly) between(operation byte, reg, other register) {
	a.emit(wide(reg, other), operation, 0xc0|byte(reg&7)<<3|byte(other&7))
}

// set takes a number of 32 bits.
func (a *assembly) set(reg register, number int) {
	if reg >= r8 {
		a.emit(0x41)
	}
	a.emit(0xb8 | byte(reg&7))
	a.emit32(number)
}

func (a *assembly) testByte(target uint64) {
	a.emit(0x80, 0x3d) // cmp byte [rip], 0
	a.refer(target, 1)
	a.emit(0)
}

// fetch loads what the program has in one of its registers.
func (a *assembly) fetch(into register, name string) {
	if digits, isVector := strings.CutPrefix(name, "xmm"); isVector {
		number, _ := strconv.Atoi(digits)
		a.emit(0x66, wide(register(number), into), 0x0f, 0x7e, 0xc0|byte(number&7)<<3|byte(into&7)) // movq
		return
	}
	reg := register(slices.Index(registerNames, name))
	if index := slices.Index(saved, reg); index >= 0 {
		a.at(load, into, rsp, wordSize*(index+1))
	} else if reg == rsp {
		a.at(address, into, rsp, frameSize)
	} else {
		a.between(load, into, reg)
	}
}
