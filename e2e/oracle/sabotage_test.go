package oracle

import (
	"slices"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// dropLastItem plants a bug in the script: a Vec or a slice loses its last item, and still looks plausible.
const dropLastItem = `script import sys; [setattr(m, "items_at", lambda first, length, capacity=None, real=m.items_at: real(first, max(length - 1, 0), capacity)) ` +
	`for name, m in list(sys.modules.items()) if name.startswith("debugger_mcp_") and name.endswith(".basic_views")]`

func TestABrokenDecoderIsCaught(t *testing.T) {
	all := configurations()
	rust := all[slices.IndexFunc(all, func(c configuration) bool { return c.String() == "rust-O0" })]
	s := newSession(t, mustBuild(t, rust, 1), adapters[0])
	s.prepare = func() error {
		_, err := s.call(t.Context(), "debugger_executeLldbCommand", harness.Args{"command": dropLastItem})
		return err
	}
	mustRun(t, s)
	for _, origin := range []string{"evaluated", "listed"} {
		if !slices.ContainsFunc(s.answers, func(a answer) bool {
			return a.origin == origin && a.verdict == wrong && a.part.want.kind == "list" && strings.Contains(a.shown, "[")
		}) {
			t.Errorf("no %s sequence was found wrong, among %d answers", origin, len(s.answers))
		}
	}
}
