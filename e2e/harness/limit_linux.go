package harness

import "golang.org/x/sys/unix"

// LimitCPU has the kernel kill a process once it has worked for this long.
func LimitCPU(pid int, seconds uint64) error {
	return unix.Prlimit(pid, unix.RLIMIT_CPU, &unix.Rlimit{Cur: seconds, Max: seconds}, nil)
}
