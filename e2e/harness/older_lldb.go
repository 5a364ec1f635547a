package harness

import "fmt"

// OlderLLDBVersions are those that work besides LLDBDAP's, oldest first.
var OlderLLDBVersions = []int{18, 19, 20, 21}

// OlderLLDBDAP is the lldb-dap of one of those versions. LLDB_DAP_19 names another build of 19, and so on.
func OlderLLDBDAP(version int) Tool {
	return Tool{
		name: fmt.Sprintf("lldb-dap-%d", version), variable: fmt.Sprintf("LLDB_DAP_%d", version),
		pinned:  fmt.Sprintf("lldb-%d.*/bin/lldb-dap", version),
		install: "run `bash -c 'source scripts/lib/tools.sh && need_older_lldb_daps'`",
	}
}
