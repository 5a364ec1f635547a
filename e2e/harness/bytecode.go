package harness

import "testing"

// bytecodeEnv turns on bytecode/sitecustomize.py. Only tests get it, so that a
// benchmark starts an adapter as a user does.
func bytecodeEnv() []string {
	if !testing.Testing() {
		return nil
	}
	return []string{"PYTHONPATH=" + RepoPath("e2e", "harness", "bytecode"), "HARNESS_BYTECODE=" + toolsPath("cache", "bytecode")}
}
