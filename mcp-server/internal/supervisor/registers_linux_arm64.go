package supervisor

import (
	"debug/elf"

	"golang.org/x/sys/unix"
)

const (
	machine              = elf.EM_AARCH64
	instructionAlignment = 4
)

// systemCallInstruction is svc #0.
var systemCallInstruction = []byte{0x01, 0x00, 0x00, 0xd4}

// calling returns the registers that make a system call. Its other arguments are 0.
func calling(r unix.PtraceRegs, instruction, number, first, second uint64) *unix.PtraceRegs {
	r.Pc, r.Regs[8] = instruction, number
	copy(r.Regs[:], []uint64{first, second, 0, 0, 0})
	return &r
}

// overwritten lists what calling, and the call itself, change.
func overwritten(r unix.PtraceRegs) map[string]uint64 {
	return map[string]uint64{"pc": r.Pc, "x0": r.Regs[0], "x1": r.Regs[1], "x2": r.Regs[2], "x3": r.Regs[3], "x4": r.Regs[4], "x8": r.Regs[8]}
}
