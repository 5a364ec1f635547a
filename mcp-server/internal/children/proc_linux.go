package children

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// The fields of /proc/PID/stat, counted from the one after the name. See proc_pid_stat(5).
const (
	statState    = 0
	statParent   = 1
	statGroup    = 2
	statThreads  = 17
	statExitCode = 49
)

type entry struct {
	Process
	// ended is set for a zombie, and status then says how.
	ended  bool
	status unix.WaitStatus
}

func readEntry(pid int) (e entry, found bool) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // empty for one that has gone
	begin, end := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
	fields := strings.Fields(string(stat[end+1:]))
	if begin < 0 || len(fields) <= statExitCode {
		return e, false
	}
	number := func(field int) int {
		value, _ := strconv.Atoi(fields[field])
		return value
	}
	return entry{
		Process: Process{PID: pid, Parent: number(statParent), Group: number(statGroup), Name: string(stat[begin+1 : end])},
		// The first thread is a zombie from its own end on.
		ended: fields[statState] == "Z" && number(statThreads) <= 1, status: unix.WaitStatus(number(statExitCode)),
	}, true
}

// Below lists the live descendants of a process, parents first.
func Below(root int) []Process {
	return families(func(p Process) bool { return p.Parent == root })
}

// families lists the live processes that are heads, and then all that descend from those.
func families(isHead func(Process) bool) (found []Process) {
	others := map[int][]Process{}
	folders, _ := os.ReadDir("/proc") // without it, LLDB does not work either
	for _, folder := range folders {
		pid, err := strconv.Atoi(folder.Name())
		if err != nil {
			continue
		}
		switch e, exists := readEntry(pid); {
		case !exists || e.ended:
		case isHead(e.Process):
			found = append(found, e.Process)
		default:
			others[e.Parent] = append(others[e.Parent], e.Process)
		}
	}
	slices.SortFunc(found, func(a, b Process) int { return a.PID - b.PID })
	for i := 0; i < len(found); i++ { // it grows while it is walked
		found = append(found, others[found[i].PID]...)
	}
	return found
}
