//go:build amd64 || arm64

package supervisor

import (
	"bufio"
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// park hands a process over. It can have only one tracer, so it must wait untraced until the debugger attaches.
// A SIGSTOP would show to its parent, so it is sent into a system call that never returns. Only its registers change.
func (t *tracer) park(pid int) (Held, error) {
	held, folder := Held{PID: pid}, fmt.Sprintf("/proc/%d/", pid)
	if err := checkMachine(folder + "exe"); err != nil {
		return held, err
	}
	var own unix.PtraceRegs
	if err := unix.PtraceGetRegs(pid, &own); err != nil {
		return held, err
	}
	instruction, err := findSystemCall(folder, own.PC())
	if err != nil {
		return held, err
	}
	// Under Yama's ptrace_scope 1, only an ancestor may attach, or a descendant of the process that is named here.
	// Without Yama the call fails, and is not needed.
	if err := unix.PtraceSetRegs(pid, calling(own, instruction, unix.SYS_PRCTL, unix.PR_SET_PTRACER, uint64(t.job.Debugger))); err != nil {
		return held, err
	}
	for range 2 { // into the call, and out of it
		if err := t.toSystemCallStop(pid); err != nil {
			return held, err
		}
	}
	if err := unix.PtraceSetRegs(pid, calling(own, instruction, unix.SYS_PPOLL, 0, 0)); err != nil {
		return held, err
	}
	held.WaitsAt = instruction
	commandLine, _ := os.ReadFile(folder + "cmdline") // these only describe it
	held.Program, _ = os.Readlink(folder + "exe")
	held.Dir, _ = os.Readlink(folder + "cwd")
	held.Args, held.Registers = strings.Split(strings.TrimSuffix(string(commandLine), "\x00"), "\x00")[1:], overwritten(own)
	return held, unix.PtraceDetach(pid)
}

func checkMachine(program string) error {
	file, err := elf.Open(program)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if file.Machine != machine || file.Class != elf.ELFCLASS64 {
		return errors.New("it is not a 64-bit program for this processor; start it without via and follow")
	}
	return nil
}

// systemCallStop is the signal of such a stop, with PTRACE_O_TRACESYSGOOD.
const systemCallStop = unix.SIGTRAP | 0x80

// toSystemCallStop runs a process until it enters or leaves a system call.
func (t *tracer) toSystemCallStop(pid int) error {
	for signal := uintptr(0); ; {
		if err := ptrace(unix.PTRACE_SYSCALL, pid, signal); err != nil {
			return err
		}
		_, status, err := t.wait(pid, 0)
		switch {
		case err != nil:
			return err
		case !status.Stopped():
			return errors.New("it was killed as it started")
		case status.StopSignal() == systemCallStop:
			return nil
		}
		signal = signalToDeliver(status)
	}
}

// findSystemCall returns the address of such an instruction in the code around pc: that of the loader, or of a static program.
func findSystemCall(folder string, pc uint64) (uint64, error) {
	mappings, err := os.ReadFile(folder + "maps")
	if err != nil {
		return 0, err
	}
	memory, err := os.Open(folder + "mem")
	if err != nil {
		return 0, err
	}
	defer memory.Close()
	for line := range strings.Lines(string(mappings)) {
		var start, end uint64
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err != nil || pc < start || pc >= end {
			continue
		}
		code := bufio.NewReader(io.NewSectionReader(memory, int64(start), int64(end-start)))
		for address := start; address < end; address += instructionAlignment {
			if next, _ := code.Peek(len(systemCallInstruction)); bytes.Equal(next, systemCallInstruction) {
				return address, nil
			}
			_, _ = code.Discard(instructionAlignment) // what cannot be read matches nothing
		}
	}
	return 0, errors.New("its code makes no system call")
}
