package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// The bench checks each reply itself, so a row that prints figures still works.
func TestHeadlessRowsGiveFigures(t *testing.T) {
	binary, err := harness.Sidecar()
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err = run(t.Context(), &out, options{
		rows: regexp.MustCompile("^(step|.*-launch|restart|trace|initialize|peak-memory)$"), adapter: "lldb-dap", rounds: 1, shrink: 100, binary: binary, skipWarm: true,
		buildFlags: []string{"-race"}, // as the tests are built, so the packages are in Go's cache
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, work := range []string{"a step with", "the first launch", "a later launch", "`restart_debugging`", "`trace_execution`", "process start", "the sidecar's peak"} {
		if !regexp.MustCompile(`(?m)^\| ` + work + `[^|]*\| [\w-]+ \| [\d.]+ (ms|MiB) \|`).MatchString(out.String()) {
			t.Errorf("no figure for %q in:\n%s", work, &out)
		}
	}
}

func TestMedian(t *testing.T) {
	if odd, even := median([]int{9, 1, 4}), median([]int{9, 1, 4, 2}); odd != 4 || even != 3 {
		t.Errorf("got %d and %d, want 4 and 3", odd, even)
	}
}
