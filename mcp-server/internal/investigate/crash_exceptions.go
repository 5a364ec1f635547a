package investigate

import (
	"strconv"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// nullPages is the size of the range at address 0 that Windows never maps.
const nullPages = 1 << 16

// wordWindows is for an exception that no handler took, or a breakpoint instruction. LLDB stops at no other.
func (d *diagnosis) wordWindows(origin debugger.Origin) {
	code, _ := strconv.ParseUint(d.Exception, 0, 32)
	d.cause = "exception " + d.Exception
	if words := inspect.WindowsStatus(uint32(code)); words != "" {
		d.cause += ", " + words
	}
	if address, err := strconv.ParseUint(d.Address, 0, 64); err == nil {
		if d.Type == "" {
			d.Type = "at"
		}
		if d.cause += " " + d.Type + " " + d.Address; address < nullPages {
			d.cause += ", through a null pointer"
		}
	}
	if names := d.Null[:min(len(d.Null), maxNullNames)]; len(names) > 0 {
		d.cause += ": " + strings.Join(names, " is NULL, ") + " is NULL"
	}
	if origin != debugger.CoreFile && code != inspect.WindowsBreakpoint {
		d.details = append(d.details, "No handler took it, so alone the program ends here. Under LLDB, continuing does not end it.")
	}
}
