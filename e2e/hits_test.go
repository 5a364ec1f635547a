package e2e

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"
)

var hitCount = regexp.MustCompile(`, (\d+) hits?\b`)

// wantHits checks the count that list_breakpoints gives for the breakpoint at a marker.
func (s *script) wantHits(mark string, want int) {
	s.t.Helper()
	line := capture(s.t, s.OK("list_breakpoints", nil), `^(.* at `+regexp.QuoteMeta(s.at(mark))+`\b.*)$`)
	got := 0
	if match := hitCount.FindStringSubmatch(line); match != nil {
		got, _ = strconv.Atoi(match[1])
	}
	if got != want {
		s.t.Errorf("want %d hits: %s", want, line)
	}
}

// An adapter may name a thread that met a false condition as the one that stopped. That is no hit.
func TestOnlyRealHitsAreCounted(t *testing.T) {
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		const rounds = 20
		s := r.begin(t)
		s.crewAt("third")
		s.OK("add_breakpoint", s.line("tick", args{"condition": "n < 0"}))
		s.OK("add_breakpoint", s.line("audit", nil))
		for round := 1; round <= rounds; round++ {
			mustSay(t, s.OK("continue_execution", nil), "#0 audit at "+s.at("audit"), fmt.Sprintf("round = %d\n", round))
		}
		s.wantHits("audit", rounds)
		s.wantHits("tick", 0)

		// A pause finds the threads at the false condition too.
		s.OK("remove_breakpoint", s.line("audit", nil))
		for range 3 {
			mustSay(t, s.OK("continue_execution", args{"timeoutSeconds": 0.05}), "Still running")
			mustSay(t, s.OK("pause", nil), "Stopped: paused")
		}
		s.wantHits("tick", 0)
		s.OK("clear_all_breakpoints", nil)
	})
}

func TestAFalseUntilHidesNoBreakpointOnItsLine(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.OK("start_debugging", args{"fileFullPath": s.build("ticking.c", "-pthread"), "breakpoints": []string{s.at("loop")}})
		for n := 1; n <= 20; n++ {
			s.OK("step_over", nil)
			s.stopsInPass(n, "continue_execution", args{"until": s.at("loop") + " if n < 0"})
		}
	})
}
