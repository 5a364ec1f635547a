package harness

import (
	"maps"
	"slices"
)

// waitingTools return when the program or the debugger is done, or when timeoutSeconds runs out.
var waitingTools = []string{
	"start_debugging", "restart_debugging", "continue_execution", "step_over", "step_into", "step_out", "pause", "wait_for_stop",
	"evaluate_expression", "debugger_executeLldbCommand", "find_writes", "trace_execution",
}

// patiently gives a call the longest wait, unless it has chosen one. On a busy
// machine the default can run out, and the reply would be "Still running".
func patiently(tool string, args Args) Args {
	if !slices.Contains(waitingTools, tool) {
		return args
	}
	patient := Args{"timeoutSeconds": 45}
	maps.Copy(patient, args)
	return patient
}
