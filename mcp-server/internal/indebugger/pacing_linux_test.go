package indebugger

import "testing"

func TestHoldingATerminalLosesNoLine(t *testing.T) {
	const lines = "100000"
	if got := outputFor(t, "", "python3", "-B", "testdata/hold_terminal.py", "lldb/workarounds", lines); got != lines+"\n" {
		t.Errorf("of %s lines, there came %s", lines, got)
	}
}
