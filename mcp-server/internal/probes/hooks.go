package probes

import (
	"cmp"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// hooksOf says where a function's probes go, in order, and notes its traits.
func (made *Installation) hooksOf(request Request, index int, b *body, firstLine int) (hooks []hook) {
	function, traits := request.Functions.Functions[index], &made.Traits[index]
	traits.Digest, traits.MayLeaveUnseen = b.digest, b.isPartial
	start, found := b.indexOf(function.Ranges[0])
	switch {
	case request.Purpose == indebugger.ForLines:
		for i, line := range request.Lines[index] {
			if at, found := b.indexOf(line); found {
				hooks = append(hooks, hook{index: at, probe: probe{kind: lineProbe, number: firstLine + i, frame: atReturnAddress}})
			} else {
				made.UnseenLines = append(made.UnseenLines, firstLine+i)
			}
		}
	case !found:
		traits.IsUnseen = true
	case request.Purpose == indebugger.ForAllocations:
		hooks = allocatorHooks(request.Functions.Functions, index, b, start)
	default:
		hooks = append(exitHooks(request.Functions.Functions, index, b, traits), entryHook(function, index, b, start, traits))
	}
	slices.SortStableFunc(hooks, func(x, y hook) int { return cmp.Or(cmp.Compare(x.index, y.index), cmp.Compare(x.rank(), y.rank())) })
	return hooks
}

// rank orders the hooks of one instruction.
func (h hook) rank() int {
	if h.isLate {
		return int(allocatorExit) + 1
	}
	return int(h.probe.kind)
}

// entryHook goes at the end of the prologue, where a loop that begins the function does not pass it, and a breakpoint is not in its way.
func entryHook(function indebugger.Function, index int, b *body, start int, traits *Traits) hook {
	entry := probe{kind: entryProbe, number: 2 * index, function: index, frame: b.frame, values: function.Arguments}
	site, found := b.indexOf(function.Site)
	leadsTo := func(address uint64, from []instruction) bool {
		return slices.ContainsFunc(from, func(one instruction) bool { return one.target == address && one.flow != calls })
	}
	switch {
	case site == start:
	case !found || b.frame.register == "":
	case b.code[site-1].flow == onward && !b.code[site-1].isPinned && !leadsTo(function.Site, b.code[start:site]):
		return hook{index: site - 1, isLate: true, probe: entry}
	case !b.code[site].isPinned && !leadsTo(function.Site, b.code[site:]):
		return hook{index: site, probe: entry}
	}
	traits.LoopsToStart, traits.LacksArguments = leadsTo(function.Ranges[0], b.code), site != start
	if entry.frame = atReturnAddress; traits.LacksArguments {
		entry.values = nil
	}
	return hook{index: start, probe: entry}
}

// exitHooks takes all the functions, in the order of their addresses.
func exitHooks(all []indebugger.Function, index int, b *body, traits *Traits) (hooks []hook) {
	function := all[index]
	if function.Role != "" {
		return nil
	}
	exit := probe{kind: exitProbe, number: 2*index + 1, function: index, frame: atReturnAddress}
	if function.Result != nil {
		exit.values = []indebugger.RecordedValue{*function.Result}
	}
	for i, one := range b.code {
		switch {
		case one.flow == returns:
			hooks = append(hooks, hook{index: i, probe: exit})
		case b.leaves(one):
			traits.TailCalls, traits.MayLeaveUnseen = append(traits.TailCalls, one.target), true
			_, isRecorded := slices.BinarySearchFunc(all, one.target, func(other indebugger.Function, start uint64) int { return cmp.Compare(other.Ranges[0], start) })
			if one.flow == jumps && !isRecorded {
				hooks = append(hooks, hook{index: i, probe: withoutResult(exit)})
			}
		case one.flow == jumpsIndirectly && function.IsOptimised:
			traits.MayJumpAnywhere, traits.MayLeaveUnseen = true, true
		}
	}
	return hooks
}

// withoutResult makes an exit's record keep its size, and be marked as Record.IsJump reads it.
func withoutResult(exit probe) probe {
	exit.frame.offset++
	if exit.values != nil {
		exit.values = []indebugger.RecordedValue{{Layout: exit.values[0].Layout}}
	}
	return exit
}

func (b *body) leaves(one instruction) bool {
	if one.flow != jumps && one.flow != branches {
		return false
	}
	_, isWithin := b.indexOf(one.target)
	return !isWithin
}

func allocatorHooks(all []indebugger.Function, index int, b *body, start int) (hooks []hook) {
	allocator := all[index].Allocator
	if !allocator.Continues {
		hooks = append(hooks, hook{index: start, probe: probe{kind: allocatorEntry, function: index, allocator: allocator}})
	}
	if len(allocator.Factors) == 0 && !allocator.Continues {
		return hooks
	}
	for i, one := range b.code {
		isListed := func(other indebugger.Function) bool {
			return other.Ranges[0] <= one.target && one.target < other.Ranges[1]
		}
		if one.flow == returns {
			hooks = append(hooks, hook{index: i, probe: probe{kind: allocatorExit, function: index, result: "rax"}})
		} else if one.flow == jumps && b.leaves(one) && !slices.ContainsFunc(all, isListed) { // as calloc ends in memset, which returns its argument
			hooks = append(hooks, hook{index: i, probe: probe{kind: allocatorExit, function: index, result: "rdi"}})
		}
	}
	return hooks
}
