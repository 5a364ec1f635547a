package calls

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes"
)

// A made call is what a tree should hold of one, by its number in its thread.
type made struct{ function, depth, inner int }

// record plays random calls on two threads, and leaves some in progress.
func record(tree *Tree, seed uint64, count int) (log [2][]made) {
	random, open := rand.New(rand.NewPCG(seed, 0)), [2][]int{}
	for range count {
		thread := random.IntN(2)
		depth := len(open[thread])
		event := probes.Record{Thread: uint64(thread), Frame: 1<<40 - 64*uint64(depth)}
		if depth > 0 && random.IntN(depth+6) >= 5 {
			event.Probe, event.Frame = 2*log[thread][open[thread][depth-1]].function+1, event.Frame+64
			open[thread] = open[thread][:depth-1]
		} else {
			for _, number := range open[thread] {
				log[thread][number].inner++
			}
			event.Probe, open[thread] = 2*random.IntN(tree.Count()), append(open[thread], len(log[thread]))
			log[thread] = append(log[thread], made{event.Probe / 2, depth, 0})
		}
		tree.Take(&event)
	}
	tree.Finish()
	return log
}

func TestABoundedTreeKeepsItsEndsAndCountsTheRest(t *testing.T) {
	const mostBytes = 512 << 10
	for seed := range uint64(3) {
		program := NewProgram(&indebugger.Functions{Functions: slices.Repeat([]indebugger.Function{{Ranges: []uint64{0, 1}}}, 5)})
		program.Traits = make([]probes.Traits, program.Count())
		tree := NewTree(program, mostBytes)
		log, dropped, words := record(tree, seed, 400_000), 0, 0
		for _, thread := range tree.Threads {
			want, number, kept := log[thread.ID], 0, map[int]bool{}
			var walk func(Siblings, int)
			walk = func(siblings Siblings, depth int) {
				for call := range siblings.All() {
					if call.IsGap() {
						number, dropped = number+call.Count(), dropped+call.Count()
						continue
					}
					if got := (made{call.Function(), depth, call.Inner()}); got != want[number] {
						t.Fatalf("seed %d: call %d is %+v, want %+v", seed, number, got, want[number])
					}
					kept[number] = true
					number++
					walk(call.Children(), depth+1)
				}
			}
			if walk(thread.Roots(), 0); number != len(want) || !kept[0] || !kept[number-1] {
				t.Errorf("seed %d: it has %d calls of %d, the first %t and the last %t", seed, number, len(want), kept[0], kept[number-1])
			}
			words += len(thread.nodes)
		}
		if dropped == 0 || dropped != tree.Dropped || words*wordSize > mostBytes {
			t.Errorf("seed %d: %d were dropped, it says %d, and it holds %d bytes", seed, dropped, tree.Dropped, words*wordSize)
		}
	}
}

func TestTypeNames(t *testing.T) {
	for mangled, want := range map[string]string{
		"i": "int", "St12out_of_range": "std::out_of_range", "N4shop5EmptyE": "shop::Empty", "NSt3__112system_errorE": "std::system_error",
		"*N12_GLOBAL__N_14OopsE": "Oops", "3BoxIiE": "Box<…>", "99cut": "",
	} {
		if got := typeName(mangled); got != want {
			t.Errorf("%s is %q, want %q", mangled, got, want)
		}
	}
}
