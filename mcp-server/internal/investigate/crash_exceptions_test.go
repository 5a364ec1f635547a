package investigate

import (
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

func TestWindowsExceptionsInWords(t *testing.T) {
	for want, crash := range map[string]indebugger.Crash{
		"exception 0xc0000005, access violation reading 0x8, through a null pointer: p->next is NULL": {
			Exception: "0xc0000005", Type: "reading", Address: "0x8", Null: []string{"p->next"},
		},
		"exception 0xc0000005, access violation writing 0x10000": {Exception: "0xc0000005", Type: "writing", Address: "0x10000"},
		"exception 0xc0000005, access violation at 0x10000":      {Exception: "0xc0000005", Address: "0x10000"},
		"exception 0xc00000fd, stack overflow":                   {Exception: "0xc00000fd"},
		"exception 0x0000002a":                                   {Exception: "0x0000002a"},
	} {
		d := diagnosis{Crash: inspect.Crash{Crash: crash}}
		if d.wordWindows(debugger.Launched); d.cause != want || len(d.details) != 1 {
			t.Errorf("got %q with %q, want %q and a word on continuing", d.cause, d.details, want)
		}
	}
}

func TestWindowsExitCodesInWords(t *testing.T) {
	for code, want := range map[int]string{-1073741515: "That is Windows' status 0xc0000135: a DLL was not found.", 5: "", -1: ""} {
		if got := inspect.WindowsExitNote(code); got != want {
			t.Errorf("the note on exit code %d is %q, want %q", code, got, want)
		}
	}
}
