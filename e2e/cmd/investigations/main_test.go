package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func TestEachInvestigationFindsItsRootCause(t *testing.T) {
	if _, err := buildExamples(t.Context()); err != nil { // once, or the two runs would race to build
		t.Fatal(err)
	}
	if _, err := buildDuktapes(); err != nil {
		t.Fatal(err)
	}
	for name, tool := range map[string]harness.Tool{"codelldb": harness.CodeLLDB, "lldb-dap": harness.LLDBDAP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			adapter, err := tool.Path()
			if err != nil {
				t.Fatal(err)
			}
			o := options{adapter: adapter}
			for _, i := range investigations { // the rest would add little to the other adapter's
				if i.ordinary && name == "codelldb" {
					o.examples = append(o.examples, i.example)
				}
			}
			var out strings.Builder
			if err := run(t.Context(), &out, o); err != nil || !strings.Contains(out.String(), "The six ordinary bugs") {
				t.Errorf("want every root cause, and the total: %v", err)
			}
			t.Log("\n" + out.String())
		})
	}
}

func TestEachExampleHasAnInvestigation(t *testing.T) {
	entries, err := os.ReadDir(harness.RepoPath("examples"))
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if _, err := choose([]string{entry.Name()}); err != nil && entry.IsDir() && entry.Name() != "build" {
			t.Errorf("examples/%s is not in the table", entry.Name())
		}
	}
}

func TestCheckRefusesAMissingFactAndExtraCalls(t *testing.T) {
	i := investigation{rootCause: []string{"SIGSEGV", "p = NULL"}}
	if err := i.check([]string{"SIGSEGV", "p = NULL"}); err != nil {
		t.Errorf("two replies that hold both facts: %v", err)
	}
	for _, replies := range [][]string{{"SIGSEGV"}, slices.Repeat([]string{"SIGSEGV, p = NULL"}, 3)} {
		if i.check(replies) == nil {
			t.Errorf("%q passed", replies)
		}
	}
}
