// Package children keeps track of the processes that a program starts, without tracing them.
package children

import (
	"fmt"
	"strings"
)

// A Process is a live one.
type Process struct {
	PID, Parent, Group int
	Name               string
}

// A Death is that of a child, by a signal.
type Death struct {
	PID    int
	Signal string
}

// News is what a Watch has seen.
type News struct {
	// Forks counts those so far. Parent is the process that made the last.
	Forks, Parent int
	// Deaths holds the first few since the last News, and MoreDeaths counts the rest.
	Deaths     []Death
	MoreDeaths int
	// UnknownEnds counts the children that have ended, where the system does not say how.
	UnknownEnds int
	// InGroup and Outside are those that were left at Finish: in the program's process group, or not.
	InGroup, Outside []Process
}

// mostNamed is how many processes a reply names.
const mostNamed = 5

// Names lists processes for a reply.
func Names(processes []Process) string {
	var names []string
	for _, p := range processes[:min(len(processes), mostNamed)] {
		names = append(names, fmt.Sprintf("%d (%s)", p.PID, p.Name))
	}
	if more := len(processes) - mostNamed; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}
