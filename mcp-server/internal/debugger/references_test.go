package debugger

import (
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

func TestRecordedTextIsBoundedAndSaysWhatWasDropped(t *testing.T) {
	engine := NewEngine()
	text := []string{strings.Repeat("x", maxRecordedBytes/3)}
	var refs []int
	for range 5 {
		refs = append(refs, engine.Record(text))
	}
	for i, ref := range refs {
		got, err := engine.Expand(t.Context(), ref, inspect.Window{})
		if dropped := i < 2; dropped && (err == nil || !strings.Contains(err.Error(), "dropped")) {
			t.Errorf("ref %d: error %v, want one that says it was dropped", ref, err)
		} else if !dropped && len(got.Recorded) != 1 {
			t.Errorf("ref %d: lost its text: %v", ref, err)
		}
	}
}
