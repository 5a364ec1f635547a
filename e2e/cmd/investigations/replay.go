package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

var errNoCore = errors.New("this system writes no core file to the working directory (see ulimit -Hc and kernel.core_pattern)")

// buildExamples returns the folder that the examples are in.
func buildExamples(ctx context.Context) (string, error) {
	folder, err := filepath.EvalSymlinks(harness.RepoPath("examples"))
	if err != nil {
		return "", err
	}
	arguments := []string{"--silent", "--jobs=2"}
	for variable, tool := range map[string]harness.Tool{"CC": harness.GCC, "CXX": harness.GXX, "RUSTC": harness.Rustc, "ZIG": harness.Zig} {
		path, err := tool.Path()
		if err != nil {
			return "", err
		}
		arguments = append(arguments, fmt.Sprintf("%s=%q", variable, path))
	}
	cmd := exec.CommandContext(ctx, "make", arguments...)
	cmd.Dir = folder
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("make in %s: %w\n%s", folder, err, output)
	}
	return folder, nil
}

// replay makes the calls with a new sidecar, and returns the replies up to the first that failed.
func (i investigation) replay(ctx context.Context, folder, adapter string) (replies []string, err error) {
	// An empty home has no window for the sidecar to find.
	home, err := os.MkdirTemp("", "investigation-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(home)) }()
	if i.inDuktape {
		if folder, err = buildDuktapes(); err != nil {
			return nil, err
		}
	}
	extra := args{}
	if i.dumpsCore != nil {
		if extra["coreFile"], err = dumpCore(ctx, home, filepath.Join(folder, "build", i.dumpsCore[0]), i.dumpsCore[1:]); err != nil {
			return nil, err
		}
	}
	if i.attaches {
		running, err := startAlone(ctx, filepath.Join(folder, "build", i.example))
		if err != nil {
			return nil, err
		}
		defer func() { _, _ = running.Process.Kill(), running.Wait() }()
		extra["pid"] = running.Process.Pid
	}
	agent, err := harness.StartAgent(ctx, harness.AgentOptions{Home: home, Dir: folder, Env: []string{"DEBUGGERMCP_ADAPTER=" + adapter}})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, agent.Close()) }()
	for _, c := range i.calls {
		maps.Copy(extra, c.args)
		reply, err := agent.Call(ctx, c.tool, extra)
		if err != nil {
			return replies, err
		}
		if replies = append(replies, reply.Text); reply.IsError {
			return replies, fmt.Errorf("%s failed", c.tool)
		}
		clear(extra)
	}
	return replies, nil
}

// startAlone returns once the program has printed something.
func startAlone(ctx context.Context, program string) (*exec.Cmd, error) {
	cmd := exec.CommandContext(ctx, program)
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = output.Read(make([]byte, 1))
	}
	return cmd, err
}

// dumpCore lets a program crash in dir, outside any debugger, and returns the kernel's core file.
func dumpCore(ctx context.Context, dir, program string, arguments []string) (string, error) {
	cmd := exec.CommandContext(ctx, "sh", append([]string{"-c", `ulimit -c "$(ulimit -Hc)" && exec "$0" "$@"`, program}, arguments...)...)
	cmd.Dir = dir
	if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.Exited() {
		return "", errors.Join(fmt.Errorf("%s did not crash", program), err)
	}
	cores, _ := filepath.Glob(filepath.Join(dir, "core*"))
	if len(cores) == 0 {
		return "", errNoCore
	}
	return cores[0], nil
}

func (i investigation) transcript(replies []string) string {
	var text strings.Builder
	for n, reply := range replies {
		fmt.Fprintf(&text, "> %s ", i.calls[n].tool)
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(i.calls[n].args) // the table holds only what JSON can
		fmt.Fprintf(&text, "    %s\n", strings.ReplaceAll(reply, "\n", "\n    "))
	}
	return text.String()
}
