package investigate

import (
	"reflect"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

func TestDeadlocks(t *testing.T) {
	// The wait at index i is that of thread i+1.
	for name, test := range map[string]struct {
		waits []*indebugger.Wait
		want  [][]int
	}{
		"contention":             {[]*indebugger.Wait{nil, {Holder: 1}, {Holder: 1}, {Holder: 3}}, nil},
		"unknown holders":        {[]*indebugger.Wait{{}, {}}, nil},
		"a cycle that times out": {[]*indebugger.Wait{{Holder: 2}, {Holder: 1, Timed: true}}, nil},
		"its own lock":           {[]*indebugger.Wait{{Holder: 1}}, [][]int{{1}}},
		"a bystander":            {[]*indebugger.Wait{{Holder: 3}, {Holder: 4}, {Holder: 2}, {Holder: 3}}, [][]int{{2, 4, 3}}},
		"two cycles":             {[]*indebugger.Wait{{Holder: 2}, {Holder: 1}, {Holder: 4}, {Holder: 3}, {Holder: 1}}, [][]int{{1, 2}, {3, 4}}},
		"an abandoned lock": {[]*indebugger.Wait{
			{Holder: 2}, {Holder: 9, HolderGone: true, Address: 8}, {Holder: 9, HolderGone: true, Address: 8},
		}, [][]int{{2}}},
	} {
		var threads []inspect.Thread
		for i, wait := range test.waits {
			threads = append(threads, inspect.Thread{ID: i + 1, Wait: wait})
		}
		var got [][]int
		for _, deadlock := range Deadlocks(threads) {
			var ids []int
			for _, thread := range deadlock {
				ids = append(ids, thread.ID)
			}
			got = append(got, ids)
		}
		if !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
