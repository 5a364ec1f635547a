package harness

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"testing"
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

// MustReadCode returns the first executable mapping of such a process, which is its program's code.
func MustReadCode(t testing.TB, pid int) string {
	t.Helper()
	mappings := must(os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid)))(t)
	var start, end int64
	_, err := fmt.Sscanf(string(regexp.MustCompile(`(?m)^\w+-\w+ r-xp \w+ \S+ [1-9]`).Find(mappings)), "%x-%x", &start, &end)
	check(t, err)
	memory := must(os.Open(fmt.Sprintf("/proc/%d/mem", pid)))(t)
	defer memory.Close()
	return string(must(io.ReadAll(io.NewSectionReader(memory, start, end-start)))(t))
}
