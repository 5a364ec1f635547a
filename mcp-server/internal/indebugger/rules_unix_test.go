//go:build unix

package indebugger

import (
	"flag"
	"fmt"
	"testing"
)

var ruleSeeds = flag.Int("rules.seeds", 300, "how many seeds the fuzz of the scripts' breakpoint rules plays")

func TestTheScriptsBreakpointRules(t *testing.T) {
	outputFor(t, "", "python3", "-B", "testdata/fuzz_rules.py", ".", fmt.Sprint(*ruleSeeds))
}
