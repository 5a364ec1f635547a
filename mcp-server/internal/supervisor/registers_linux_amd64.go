package supervisor

import (
	"debug/elf"

	"golang.org/x/sys/unix"
)

const (
	machine              = elf.EM_X86_64
	instructionAlignment = 1
)

var systemCallInstruction = []byte{0x0f, 0x05}

// calling returns the registers that make a system call. Its other arguments are 0.
func calling(r unix.PtraceRegs, instruction, number, first, second uint64) *unix.PtraceRegs {
	r.Rip, r.Rax, r.Rdi, r.Rsi, r.Rdx, r.R10, r.R8 = instruction, number, first, second, 0, 0, 0
	return &r
}

// overwritten lists what calling, and the call itself, change.
func overwritten(r unix.PtraceRegs) map[string]uint64 {
	return map[string]uint64{"rip": r.Rip, "rax": r.Rax, "rdi": r.Rdi, "rsi": r.Rsi, "rdx": r.Rdx, "r10": r.R10, "r8": r.R8, "rcx": r.Rcx, "r11": r.R11}
}
