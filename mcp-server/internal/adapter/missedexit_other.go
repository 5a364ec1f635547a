//go:build !linux

package adapter

// missedExit is always nil, as the fault is in LLDB's use of Linux's ptrace.
func missedExit(int) *Exit { return nil }

func hasEnded(int) bool { return false }
