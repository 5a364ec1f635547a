//go:build !linux

package debugger

// strandedEnding is always nil, as the fault is in LLDB's use of Linux's ptrace.
func strandedEnding(int) *ending { return nil }
