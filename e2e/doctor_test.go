package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// wantExit runs the sidecar with an empty home and only these variables.
func wantExit(t *testing.T, want int, env []string, flags ...string) string {
	t.Helper()
	output, err := runSidecar(t, harness.AgentOptions{Home: t.TempDir(), Bare: true, Env: env, Flags: flags})
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		noError(t, err)
	}
	if code != want {
		t.Fatalf("%q exited with %d, want %d:\n%s", flags, code, want, output)
	}
	return output
}

func TestDoctorDebugsOnEachAdapter(t *testing.T) {
	codeLLDB, err := harness.CodeLLDB.Path()
	noError(t, err)
	lldbDAP, err := harness.LLDBDAP.Path()
	noError(t, err)
	env := []string{"DEBUGGERMCP_ADAPTER=" + codeLLDB, "PATH=" + filepath.Dir(lldbDAP) + ":" + os.Getenv("PATH")}
	mustSay(t, wantExit(t, 0, env, "doctor"), "codelldb: stopped at a breakpoint", "lldb-dap: stopped at a breakpoint", "none is listening")
	mustSay(t, wantExit(t, 0, env[:1], "doctor"), "no C compiler was found", "codelldb: ran `sh -c echo printed`")
}

func TestDoctorGivesARemedyForEachFailure(t *testing.T) {
	broken := filepath.Join(t.TempDir(), "codelldb")
	putFile(t, broken, []byte("#!/bin/sh\necho 'liblldb is missing' >&2\nexit 3\n"))
	mustSay(t, wantExit(t, 1, nil, "doctor"), "FAIL  no LLDB adapter", "Remedy: install the CodeLLDB extension")
	mustSay(t, wantExit(t, 1, []string{"DEBUGGERMCP_ADAPTER=" + broken}, "doctor"), "FAIL  codelldb", "liblldb is missing", "Remedy: reinstall "+broken)
	mustSay(t, wantExit(t, 1, []string{"DEBUGGERMCP_ADAPTER=" + broken + "-gone"}, "doctor"), "cannot be run", "Remedy: set DEBUGGERMCP_ADAPTER")
	mustSay(t, wantExit(t, 1, []string{"DEBUGGERMCP_URL=nonsense"}, "doctor"), "FAIL  DEBUGGERMCP_URL", "Remedy: unset DEBUGGERMCP_URL")
}

func TestExitCodesTellUsageFromFailure(t *testing.T) {
	for _, flags := range [][]string{{"--nonsense"}, {"--workspace"}, {"doctor", "extra"}, {"help", "nonsense"}, {"completion"}, {"completion", "csh"}, {"setup"}, {"setup", "nonsense"}} {
		mustSay(t, wantExit(t, 2, nil, flags...), "--help` for usage")
	}
	mustSay(t, wantExit(t, 2, nil, "docter"), "Did you mean", "doctor")
	mustNotSay(t, wantExit(t, 1, nil, "url"), "for usage")
	mustSay(t, wantExit(t, 0, nil, "--help"), "Examples:", "debugger-mcp doctor")
	mustSay(t, wantExit(t, 0, nil, "completion", "bash"), "complete -o default")
	mustSay(t, wantExit(t, 0, nil, "__complete", "doc"), "doctor")
}

func TestTheBareCommandHintsOnlyInATerminal(t *testing.T) {
	const hint = "waiting for MCP messages"
	mustNotSay(t, wantExit(t, 0, nil), hint)
	binary, err := harness.Sidecar()
	noError(t, err)
	// script gives it a terminal, and passes on the end of its own input.
	home := t.TempDir()
	mustSay(t, runIn(t, home, []string{"HOME=" + home, "SIDECAR=" + binary, "SHELL=/bin/sh"}, "script", "--quiet", "--command", `"$SIDECAR"`, os.DevNull), hint)
}
