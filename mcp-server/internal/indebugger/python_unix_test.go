//go:build unix

package indebugger

import (
	"flag"
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

var expressionSeeds = flag.Int("expressions.seeds", 1500, "how many seeds the fuzz of the script's expression parser plays")

func outputFor(t *testing.T, input string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command[0], err, output)
	}
	return string(output)
}

func TestTheScriptsExpressionParser(t *testing.T) {
	outputFor(t, "", "python3", "-B", "testdata/fuzz_expressions.py", "lldb", fmt.Sprint(*expressionSeeds))
}
