package launch

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestARebuiltProcessIsReadFromWhatItRuns(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	program := filepath.Join(root, "sleep")
	must(t, exec.CommandContext(t.Context(), "cp", "/bin/sleep", program).Run())
	running, err := os.ReadFile(program)
	must(t, err)
	process := exec.CommandContext(t.Context(), program, "600")
	must(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() }) // the test's end kills it
	must(t, os.Remove(program))
	must(t, os.WriteFile(program, []byte("a newer build"), 0o700))

	job, err := NewJob(Request{PID: process.Process.Pid}, root)
	must(t, err)
	plan, err := job.Run(t.Context(), false)
	must(t, err)
	if read, _ := os.ReadFile(plan.Program); !bytes.Equal(read, running) || job.Anchor != program {
		t.Errorf("the debugger is to read %s, for %s", plan.Program, job.Anchor)
	}
}
