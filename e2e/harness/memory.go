package harness

import (
	"fmt"
	"os"
	"strconv"
)

// HasByte looks into a Linux process that descends from ours, whether it runs or not.
func HasByte(pid int, address string, want byte) error {
	at, err := strconv.ParseInt(address, 0, 64)
	if err != nil {
		return err
	}
	memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", pid))
	if err != nil {
		return err
	}
	defer memory.Close()
	var got [1]byte
	if _, err := memory.ReadAt(got[:], at); err != nil || got[0] == want {
		return err
	}
	return fmt.Errorf("the byte at %s is %#x, want %#x", address, got[0], want)
}
