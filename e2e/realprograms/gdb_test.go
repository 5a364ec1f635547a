package realprograms

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A frame is what we showed of one. gdb finds its own by the two registers.
type frame struct {
	Heading   string     `json:"heading"`
	PC        uint64     `json:"pc"`
	SP        uint64     `json:"sp"`
	Variables []variable `json:"variables"`
	// InlinedIn counts its callers that have the same registers.
	InlinedIn int `json:"inlinedIn"`
	// HasMoved says that the program has since been run to a verdict's RetryAt.
	HasMoved bool `json:"hasMoved"`
	// Undeclared are those that we named as not declared yet.
	Undeclared []string `json:"undeclared"`
}

type variable struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// A verdict counts the scalars by outcome, and describes each that is not "same". gdb/matching.py names the outcomes.
type verdict struct {
	Counts map[string]int                   `json:"counts"`
	Notes  []struct{ Outcome, Text string } `json:"notes"`
	// RetryAt is set if gdb cannot read the innermost frame until the program has reached this address.
	RetryAt uint64 `json:"retryAt"`
}

// A judge is a gdb that has one executable open, and runs gdb/judge.py.
type judge struct {
	requests *json.Encoder
	verdicts *json.Decoder
	stop     func() string // returns what gdb printed
}

func startJudge(t *testing.T, executable, language string) *judge {
	t.Helper()
	scripts := harness.RepoPath("e2e", "realprograms", "gdb")
	cmd := exec.CommandContext(t.Context(), must(harness.GDB.Path())(t), "-nx", "-batch", "-iex", "set auto-load off", "-iex", "set debuginfod enabled off",
		"-x", filepath.Join(scripts, "judge.py"), executable)
	printers := "/usr/share/gcc/python"
	if language == "rust" {
		printers = filepath.Join(run(t, "", must(harness.Rustc.Path())(t), "--print", "sysroot"), "lib", "rustlib", "etc")
	}
	cmd.Env = append(os.Environ(), "PYTHONPATH="+scripts+":"+printers, "PYTHONDONTWRITEBYTECODE=1", "JUDGED_LANGUAGE="+language)
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &log, &log
	requests := must(cmd.StdinPipe())(t)
	verdicts, theirEnd, err := os.Pipe()
	check(t, err)
	cmd.ExtraFiles = []*os.File{theirEnd}
	check(t, cmd.Start())
	check(t, theirEnd.Close())
	stop := func() string {
		_, _, _ = requests.Close(), cmd.Wait(), verdicts.Close() // its verdicts are all that matters
		return log.String()
	}
	t.Cleanup(func() { stop() })
	return &judge{json.NewEncoder(requests), json.NewDecoder(verdicts), stop}
}

func (j *judge) compare(t *testing.T, core string, frames []frame) (v verdict) {
	t.Helper()
	err := j.requests.Encode(map[string]any{"core": core, "frames": frames})
	if err == nil {
		err = j.verdicts.Decode(&v)
	}
	if err != nil {
		t.Fatalf("gdb gave no verdict: %v\n%s", err, j.stop())
	}
	return v
}
