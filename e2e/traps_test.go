package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// traps are rows as in testdata/values. They run in order, so a row may check the effect of those above.
var traps = map[string][]string{
	"traps.cpp": {
		"pointer->id\t1", "reference.id\t1", "owner->id\t1", "pointer->extra\t3",
		"packed\t{first = 1, second = 6, low = 5, high = 99}",
		"bits.count()\t2",
		"falling[7][0]\t7", "scattered[2][0]\t2",
		"holds_null.has_value()\ttrue", "five = nullopt\terror: only a pointer", "five\t5",
		"large_text\tlen 65536+ \"aaa…", "strlen(large_text)\t2097155", "large_text.ends_with(\"end\")\ttrue",
		"huge.starts_with(\"aa\")\ttrue", "huge.contains(\"b\")\terror: too long",
		"name[1]\t\"bob\"", "queued[500]\terror: not contiguous", "*(entry + 1)\terror: not contiguous", "entry->first\t8",
		"chain\tlen 1000+ [7, …", "chain.size()\t5000", "chain[4999]\t7",
		"sizeof(bump())\t4", "calls\t0", "(void)bump()\tvoid", "calls\t1",
		"y_of(make())\t10", "make().sum()\t13", "calls\t3",
		"head(grid[row++])\t1", "row\t1",
	},
	"traps.rs": {
		"flags & 1 == 0\ttrue", "flags & !2\t4", "!mask\t253", "not mask\tfalse",
		"queue[0..9]\terror: out of range",
		"borrowed += 1\t6", "count\t6", "boxed = 9\t9",
	},
	"traps.zig": {
		"message\t{payload = 6, tag = .data}", "message.payload & 1 == 0\ttrue",
		"four = null\terror: only a pointer", "four\t4",
	},
}

func TestExpressionsThatAreEasyToGetWrong(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		for fixture, rows := range traps {
			s.runTo(fixture, "stop")
			for _, row := range rows {
				expression, _, _ := strings.Cut(row, "\t")
				reply, _, _ := strings.Cut(s.OK("evaluate_expression", args{"expressions": []string{expression, "0"}}), "\n")
				checkValue(s, row, reply)
			}
		}
	})
}

// Not on CodeLLDB, whose LLDB 20 misses the breakpoint in the second library.
func TestALibraryAtTheAddressesOfAnUnloadedOne(t *testing.T) {
	t.Parallel()
	s := onLLDBDAP.begin(t)
	host := s.build("plugins.c")
	first, second := filepath.Join(s.folder, "whole.so"), filepath.Join(s.folder, "real.so")
	s.gcc(s.folder, "-shared", "-fPIC", "-DTYPE=int", "-DNAME=whole", s.program.Source, "-o", first)
	s.gcc(s.folder, "-shared", "-fPIC", "-DTYPE=float", "-DNAME=real", s.program.Source, "-o", second)
	start := args{"fileFullPath": host, "args": []string{first, second}, "breakpoints": []string{s.at("run")}, "expressions": []string{"setting"}}
	mustSay(t, s.OK("start_debugging", start), "whole = 2\n", "setting = 2\n")
	mustSay(t, s.OK("continue_execution", nil), "real = 2.5", "setting = 2.5")
}

func TestTooManyGlobalsAreSaidToBeCut(t *testing.T) {
	t.Parallel()
	s := onLLDBDAP.begin(t)
	var globals strings.Builder
	for i := range 2001 {
		fmt.Fprintf(&globals, "int global%d = %[1]d;\n", i)
	}
	s.write("globals.c", globals.String())
	s.write("main.c", "int main(void) { return 0; }\n")
	s.gcc(s.folder, "globals.c", "main.c", "-o", "many")
	s.OK("start_debugging", args{"fileFullPath": "many"})
	mustSay(t, s.OK("get_variables_values", args{"scope": "global"}), "too many symbols")
	mustSay(t, s.OK("evaluate_expression", args{"expression": "global2000"}), "= 2000")
}
