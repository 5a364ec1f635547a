package adapter

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// The fields of /proc/PID/stat, counted from the one after the name. See proc_pid_stat(5).
const (
	statState    = 0
	statFlags    = 6
	statExitCode = 49
)

// killedFlag is the kernel's PF_SIGNALED.
const killedFlag = 0x400

// missedExit is nil unless the process is dead but for killed threads that its tracer holds. lldb-server never
// releases a thread that was born just as its program exited, so LLDB takes that program for running for ever.
func missedExit(pid int) *Exit {
	process := fmt.Sprintf("/proc/%d", pid)
	state, _, status := readStat(process)
	if state != "Z" {
		return nil
	}
	held := false
	threads, _ := os.ReadDir(process + "/task") // with none, it has just gone
	for _, thread := range threads {
		switch state, flags, _ := readStat(process + "/task/" + thread.Name()); {
		case state == "t" && flags&killedFlag != 0:
			held = true
		case state != "Z":
			return nil
		}
	}
	switch {
	case !held:
		return nil
	case status.Signaled():
		return &Exit{Signal: unix.SignalName(status.Signal())}
	default:
		return &Exit{Code: new(status.ExitStatus())}
	}
}

// hasEnded reports whether no thread of a process lives.
func hasEnded(pid int) bool {
	lives := func(folder string) bool {
		state, _, _ := readStat(folder)
		return state != "Z" && state != ""
	}
	process := fmt.Sprintf("/proc/%d", pid)
	if lives(process) {
		return false
	}
	threads, _ := filepath.Glob(process + "/task/*") // the first may have left before the others
	return !slices.ContainsFunc(threads, lives)
}

// readStat gives no state for one that has gone.
func readStat(folder string) (state string, flags uint64, status unix.WaitStatus) {
	stat, _ := os.ReadFile(folder + "/stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= statExitCode {
		return "", 0, 0
	}
	flags, _ = strconv.ParseUint(fields[statFlags], 10, 32)
	code, _ := strconv.ParseUint(fields[statExitCode], 10, 32)
	return fields[statState], flags, unix.WaitStatus(code)
}
