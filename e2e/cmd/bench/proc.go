package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A process is a pid, read through Linux's /proc.
type process int

func (p process) path(name string) string { return fmt.Sprintf("/proc/%d/%s", p, name) }

// ofThreads returns the fields of a file that each thread has. A thread that has just ended is left out.
func (p process) ofThreads(name string) (all [][]string) {
	paths, _ := filepath.Glob(p.path("task/*/" + name))
	for _, path := range paths {
		if data, err := os.ReadFile(path); err == nil {
			all = append(all, strings.Fields(string(data)))
		}
	}
	return all
}

func (p process) children() (children []process) {
	for _, pids := range p.ofThreads("children") {
		for _, text := range pids {
			pid, _ := strconv.Atoi(text)
			children = append(children, process(pid))
		}
	}
	return children
}

func (p process) descendants() (all []process) {
	for _, child := range p.children() {
		all = append(append(all, child), child.descendants()...)
	}
	return all
}

func (p process) runs(executable string) bool {
	running, _ := os.Stat(p.path("exe"))
	wanted, _ := os.Stat(executable)
	return os.SameFile(running, wanted)
}

// kibibytes reads a line such as "VmHWM: 1234 kB".
func (p process) kibibytes(file, field string) (size int, err error) {
	data, err := os.ReadFile(p.path(file))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(data), "\n"+field+":")
	if _, err := fmt.Sscan(rest, &size); err != nil {
		return 0, fmt.Errorf("reading %s in %s: %w", field, p.path(file), err)
	}
	return size, nil
}

// demand is how long the descendants have run, or waited for a core.
func (p process) demand() (total time.Duration) {
	for _, descendant := range p.descendants() {
		for _, fields := range descendant.ofThreads("schedstat") {
			for _, text := range fields[:min(2, len(fields))] {
				nanoseconds, _ := strconv.ParseInt(text, 10, 64)
				total += time.Duration(nanoseconds)
			}
		}
	}
	return total
}

// settle waits until all that the bench has started is idle, so that what one side
// does after its answer is not charged to the other. An editor may never be, hence the limit.
func settle() {
	const window, idle, limit = 25 * time.Millisecond, 2 * time.Millisecond, 3 * time.Second
	self := process(os.Getpid())
	before := self.demand()
	for range limit / window {
		time.Sleep(window)
		after := self.demand()
		if (after - before).Abs() < idle {
			return
		}
		before = after
	}
}
