package inspect

import (
	"fmt"
	"strings"
)

// WindowsBreakpoint is the exception of a breakpoint instruction.
const WindowsBreakpoint = 0x80000003

// windowsStatuses words the codes of Windows' exceptions, which are also the exit codes of the programs that they end.
var windowsStatuses = map[uint32]string{
	0x80000002:        "misaligned access",
	WindowsBreakpoint: "a breakpoint instruction in the program, such as DebugBreak",
	0xc0000005:        "access violation",
	0xc0000006:        "in-page error",
	0xc0000008:        "invalid handle",
	0xc000001d:        "illegal instruction, or a trap that the compiler put here",
	0xc000007b:        "a DLL is not valid, or is for another processor",
	0xc000008e:        "floating-point division by zero",
	0xc0000090:        "invalid floating-point operation",
	0xc0000091:        "floating-point overflow",
	0xc0000094:        "division by zero",
	0xc0000095:        "integer overflow",
	0xc0000096:        "privileged instruction",
	0xc00000fd:        "stack overflow",
	0xc0000135:        "a DLL was not found",
	0xc0000139:        "a DLL lacks a function that the program imports",
	0xc000013a:        "ended by Ctrl-C",
	0xc0000142:        "a DLL failed to initialise",
	0xc0000374:        "the allocator found heap corruption",
	0xc0000409:        "fail fast: abort was called, or a check such as that for a stack buffer overrun failed",
	0xe06d7363:        "uncaught C++ exception",
}

// WindowsStatus words the code of an exception. It is empty for one that we do not know.
func WindowsStatus(code uint32) string { return windowsStatuses[code] }

// IsInterrupt reports whether a stop's description is that of a debugger's pause or attach.
// On Windows that is a breakpoint instruction, in a thread that the system starts for it.
func IsInterrupt(description string) bool {
	return strings.Contains(description, "SIGSTOP") || strings.Contains(description, fmt.Sprintf("Exception %#x ", WindowsBreakpoint))
}

// WindowsExitNote words an exit code that is one of Windows' own, which adapters give as a negative number.
func WindowsExitNote(exitCode int) string {
	if code := uint32(exitCode); WindowsStatus(code) != "" { //nolint:gosec // the same 32 bits
		return fmt.Sprintf("That is Windows' status %#x: %s.", code, WindowsStatus(code))
	}
	return ""
}
