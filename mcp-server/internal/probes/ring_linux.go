package probes

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// NewRing returns an error that completes "It is slow because".
func NewRing() (*Ring, error) {
	descriptor, err := unix.MemfdCreate("debugger-mcp", unix.MFD_CLOEXEC)
	var memory []byte
	if err == nil {
		if err = unix.Ftruncate(descriptor, SharedSize); err == nil {
			memory, err = unix.Mmap(descriptor, 0, SharedSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
		}
		if err != nil {
			_ = unix.Close(descriptor)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("no memory can be shared with the program (%w)", err)
	}
	return newRing(fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), descriptor), memory, func() {
		_ = unix.Munmap(memory)
		_ = unix.Close(descriptor)
	}), nil
}
