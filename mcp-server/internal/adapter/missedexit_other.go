//go:build !linux

package adapter

// missedExit is always nil, as the fault is in LLDB's use of Linux's ptrace.
func missedExit(int) *Exit { return nil }

// HasEnded reports whether no thread of a local process lives. It is false where that cannot be told.
func HasEnded(int) bool { return false }
