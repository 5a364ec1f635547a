package main

import (
	"path/filepath"
	"sync"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// duktapeBugs are pairs of a text in Duktape and what we put in its place. Each script below meets one.
var duktapeBugs = []string{
	"(year % 400) != 0", "(year % 400) == 0",
	"valstack_top, tv_val);\n\t\tDUK_TVAL_SET_UNUSED(tv_val)", "valstack_top, tv_val);\n\t\tDUK_TVAL_SET_UNUSED_UPDREF(thr, tv_val)",
	"p = p_tmp1;\n\t}\n\tq_start", "p_tmp1 = p;\n\t}\n\tq_start",
}

func runScript(script string, more args) call {
	more["fileFullPath"], more["args"] = "bad/duk", []string{script}
	return call{"start_debugging", more}
}

var inDuktape = []investigation{
	{
		example: "duktape", bug: "wrong result", inDuktape: true,
		calls:     []call{runScript("new Date(Date.UTC(2000, 1, 29)).toISOString()", args{"stopOnEntry": false}), {"compare_runs", args{"fileFullPath": "good/duk"}}},
		rootCause: []string{"The runs part in duk_bi_date_is_leap_year", "duk_bi_date_is_leap_year(2000) = 0", "duk_bi_date_is_leap_year(2000) = 1"},
	},
	{
		example: "duktape", bug: "use after free", inDuktape: true,
		calls:     []call{runScript(`JSON.parse('[{"n": 1}]').pop().toString()`, args{"stopOnEntry": false}), {"find_writes", args{"expression": "obj->props"}}},
		rootCause: []string{"SIGSEGV", "freed by", "duk__array_pop_fastpath", "allocated again by"},
	},
	{
		example: "duktape", bug: "endless loop", inDuktape: true, hangs: true,
		calls:     []call{runScript("' padded '.trim()", args{}), {"continue_execution", args{"timeoutSeconds": 2}}, {"pause", args{}}},
		rootCause: []string{"duk_trim has not returned", "p_start = "},
	},
}

// buildDuktapes returns the folder that has both builds.
var buildDuktapes = sync.OnceValues(func() (string, error) {
	program, err := harness.CachedDuktape("good")
	if err == nil {
		_, err = harness.CachedDuktape("bad", duktapeBugs...)
	}
	return filepath.Dir(filepath.Dir(program)), err
})
