package children

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
)

var tracerLine = regexp.MustCompile(`(?m)^TracerPid:\s*(\d+)`)

// TracerOf returns the thread that traces a process. It is 0 for none, for a process that has gone, and off Linux.
func TracerOf(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return TracerIn(string(status))
}

// TracerIn is TracerOf for the text of /proc/PID/status.
func TracerIn(status string) (tracer int) {
	if found := tracerLine.FindStringSubmatch(status); found != nil {
		tracer, _ = strconv.Atoi(found[1])
	}
	return tracer
}
