package headless

import (
	"context"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// sendLinked sets a file's unbound breakpoints again, under the paths through symlinks that the program was built with.
// The caller holds b.sending.
func (b *backend) sendLinked(ctx context.Context, members []*entry) error {
	var lists []string
	for _, e := range members {
		b.mu.Lock()
		due := !e.binding.Bound && !e.linksSought && e.list == e.spec.Path
		e.linksSought = true
		b.mu.Unlock()
		if !due {
			continue
		}
		linked, _ := indebugger.FindLinked.Run(ctx, b.session.Script(ctx), e.spec.Place()) // without it, the breakpoint is reported as unbound
		for _, path := range linked.Paths {
			if !slices.Contains(e.spec.Spellings(), path) {
				b.mu.Lock()
				b.entries = slices.Insert(b.entries, slices.Index(b.entries, e), &entry{spec: e.spec, list: path})
				b.stale[path], lists = true, append(lists, path)
				b.mu.Unlock()
			}
		}
	}
	return b.sendLists(ctx, slices.Compact(slices.Sorted(slices.Values(lists))))
}
