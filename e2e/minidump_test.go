package e2e

import (
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// LLDB reads a PDB file, and words an exception, in the same way on Linux as on Windows.
func TestTheDumpOfAWindowsProgram(t *testing.T) {
	onlyInLongMode(t)
	program, dump := harness.MustDumpOnWindows(t, harness.MustWorkspace(t))
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.program = program
		stop := s.OK("start_debugging", args{"fileFullPath": program.Path, "coreFile": dump})
		mustSay(t, stop, "exception 0xc0000005, access violation", s.at("crash"), "{value = -5, next = NULL}", `wide = "wé"`, "From a PDB file")
		mustNotSay(t, stop, "optimised", "continuing")
		mustSay(t, s.OK("get_variables_values", args{"scope": "all"}), "app::counter: int = 9")
		for _, same := range []string{
			"sizeof(long) == long_size", "sizeof(1L) == literal_size", "(unsigned long)-1 == all_ones", "app::counter == 9",
		} {
			mustSay(t, s.OK("evaluate_expression", args{"expression": same}), "= true")
		}
		mustSay(t, s.Fails("evaluate_expression", args{"expression": "sizeof(Shared)"}), "lacks the size")
		mustSay(t, s.Fails("evaluate_expression", args{"expression": "shared.id"}), "virtual base is not known")
		mustSay(t, s.Fails("evaluate_expression", args{"expression": "sizeof(long double)"}), "depends on the compiler")
	})
}
