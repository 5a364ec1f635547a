// Package wholerun checks trace_calls, compare_runs, go_back and find_writes against generated programs, which log
// their own calls, writes and allocations. docs/history.md says how to run more of them.
package wholerun
