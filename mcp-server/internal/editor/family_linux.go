package editor

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"syscall"
)

// A family is the processes of one launch. VS Code ends only the adapter, and only by
// SIGTERM: that leaves the program of a dead adapter, the program's children, and a suspended adapter.
type family struct{ program, adapter int }

// familyOf is empty unless the pid is a debugged program below the extension host, as that of a remote target is not.
func familyOf(program, host int) family {
	_, server := processEntry(program)
	name, adapter := processEntry(server)
	if !strings.HasPrefix(name, "lldb-server") {
		return family{}
	}
	for ancestor := adapter; ancestor > 1; {
		if _, ancestor = processEntry(ancestor); ancestor == host && host > 0 {
			return family{program, adapter}
		}
	}
	return family{}
}

func processEntry(pid int) (name string, parent int) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	begin, end := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
	if begin < 0 || end < begin {
		return "", 0
	}
	var state string
	_, _ = fmt.Sscan(string(stat[end+1:]), &state, &parent) // it stays 0 if the process has just gone
	return string(stat[begin+1 : end]), parent
}

func (f family) end() {
	if f.program > 0 {
		_ = syscall.Kill(-f.program, syscall.SIGKILL) // LLDB gives it a group of its own
		_ = syscall.Kill(f.adapter, syscall.SIGCONT)  // so that it can take VS Code's SIGTERM
	}
}
