package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A process is one entry of /proc.
type process struct {
	pid, parent int
	name, state string
}

func readProcess(pid int) (process, bool) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	head, tail, found := strings.Cut(string(stat), ") ")
	if err != nil || !found {
		return process{}, false
	}
	_, name, _ := strings.Cut(head, "(")
	fields := strings.Fields(tail)
	parent, _ := strconv.Atoi(fields[1])
	return process{pid, parent, name, fields[0]}, fields[0] != "Z"
}

const watchdogName = "debugger-mcp"

// descendants lists the live processes below one, parents first, but for the sidecar's watchdog.
func descendants(root int) []process {
	return slices.DeleteFunc(allBelow(root), func(p process) bool { return p.name == watchdogName })
}

func allBelow(root int) []process {
	paths, _ := filepath.Glob("/proc/[0-9]*")
	var all []process
	for _, path := range paths {
		pid, _ := strconv.Atoi(filepath.Base(path))
		if p, alive := readProcess(pid); alive {
			all = append(all, p)
		}
	}
	family := []process{{pid: root}}
	for i := 0; i < len(family); i++ { // it grows while it is walked
		for _, p := range all {
			if p.parent == family[i].pid {
				family = append(family, p)
			}
		}
	}
	return family[1:]
}

// started returns the processes of the session that runs the program: its adapter, and all below that.
// The spare adapter belongs to no session.
func (s *script) started() []process {
	s.t.Helper()
	all := descendants(s.Process.Pid)
	for _, child := range all {
		if child.parent != s.Process.Pid {
			continue
		}
		family := append([]process{child}, descendants(child.pid)...)
		if slices.ContainsFunc(family, func(p process) bool { return p.name == filepath.Base(s.program.Path) }) {
			return family
		}
	}
	s.t.Fatalf("the program is not among %v", all)
	return nil
}

func named(t testing.TB, family []process, prefixes ...string) process {
	t.Helper()
	for _, p := range family {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(p.name, prefix) }) {
			return p
		}
	}
	t.Fatalf("no %v among %v", prefixes, family)
	return process{}
}

func awaitGone(t testing.TB, family []process) {
	t.Helper()
	harness.MustAwait(t, "the processes to end", func() error {
		for _, p := range family {
			if now, alive := readProcess(p.pid); alive && now.name == p.name {
				return fmt.Errorf("%+v is left", now)
			}
		}
		return nil
	})
}
