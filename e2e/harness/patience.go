package harness

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// waitingTools return when the program or the debugger is done, or when timeoutSeconds runs out.
var waitingTools = []string{
	"start_debugging", "restart_debugging", "continue_execution", "step_over", "step_into", "step_out", "pause", "wait_for_stop",
	"evaluate_expression", "debugger_executeLldbCommand", "find_writes", "trace_execution", "trace_calls", "compare_runs", "go_back",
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

// callPatiently also follows a build that outlasts the longest wait, as a
// compiler's first can, and returns the replies as one.
func (a *Agent) callPatiently(ctx context.Context, tool string, args Args) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, buildLimit)
	defer cancel()
	whole, err := a.call(ctx, tool, patiently(tool, args))
	for last := whole; err == nil && slices.Contains(waitingTools, tool) && args["timeoutSeconds"] == nil && strings.Contains(last.Text, "Still starting."); {
		last, err = a.call(ctx, "wait_for_stop", patiently("wait_for_stop", nil))
		whole = Reply{Text: whole.Text + "\n" + last.Text, IsError: last.IsError}
	}
	return whole, err
}
