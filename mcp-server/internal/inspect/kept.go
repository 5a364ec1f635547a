package inspect

import (
	"maps"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Kept holds the value of each $name, for a restart to pass on.
type Kept = map[string]indebugger.Kept

// Kept returns those of earlier runs, with this run's over them.
func (d *Debuggee) Kept(earlier Kept) Kept {
	all := Kept{}
	maps.Copy(all, earlier)
	for name, value := range d.kept.Range {
		all[name.(string)] = value.(indebugger.Kept)
	}
	return all
}
