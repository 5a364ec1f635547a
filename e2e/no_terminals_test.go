package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// These run the sidecar's path for Windows on Linux, with the real adapters.

// inheritingAdapter wraps an adapter so that its LLDB does as on Windows: a stream that is not redirected is the adapter's own.
func inheritingAdapter(t *testing.T, r route) string {
	t.Helper()
	adapter, err := r.adapter.Path()
	noError(t, err)
	wrapper := filepath.Join(t.TempDir(), r.name)
	putFile(t, wrapper, fmt.Appendf(nil, `#!/bin/sh
echo $$ > "$0.pid"
printf 'settings set target.%%s-path /proc/%%s/fd/%%s\n' input $$ 0 output $$ 1 error $$ 2 > "$0.$$"
CODELLDB_STARTUP="command source $0.$$" exec %q "$@"
`, adapter))
	return wrapper
}

func withoutTerminals(t *testing.T, adapter string) func(*harness.AgentOptions) {
	t.Helper()
	binary, err := harness.SidecarWithoutTerminals()
	noError(t, err)
	return func(o *harness.AgentOptions) { o.Binary, o.Env = binary, append(o.Env, "DEBUGGERMCP_ADAPTER="+adapter) }
}

func TestWithoutTerminalsTheProgramInheritsCodeLLDBsStreams(t *testing.T) {
	t.Parallel()
	adapter := inheritingAdapter(t, onCodeLLDB)
	s := onCodeLLDB.begin(t, withoutTerminals(t, adapter))
	start := args{"fileFullPath": s.build("chatter.c", "-O1"), "breakpoints": []string{s.at("printed")}}
	mustSay(t, s.OK("start_debugging", start), "Stopped: breakpoint", "no terminal: its input is empty", "fflush")
	// None of these may add words of the debugger's own to the output.
	s.Fails("debugger_executeLldbCommand", args{"command": "frame variable --bogus"})
	s.Fails("evaluate_expression", args{"expression": "nosuch"})
	mustSay(t, s.OK("debugger_executeLldbCommand", args{"command": "script print(6 * 7)"}), "42")
	mustSay(t, s.Fails("send_input", args{"text": "x"}), "give start_debugging stdin")
	if got, want := s.OK("get_output", nil), "  Content-Length: 2\n  \n  {}\uFFFD\n  read nothing\n  an error"; got != want {
		t.Errorf("the output is %q, want %q", got, want)
	}

	// This one takes the spare.
	s.OK("stop_debugging", nil)
	start["fileFullPath"], start["stdin"] = s.build("chatter.c"), "a word"
	mustNotSay(t, s.OK("start_debugging", start), "input is empty")
	s.OK("add_logpoint", s.line("end", args{"logMessage": "total {total}"}))
	mustSay(t, s.OK("continue_execution", nil), "Exited with code 0", "line 99999")
	mustSay(t, s.OK("get_output", args{"filter": "total"}), "total 1088890")
	mustSay(t, s.OK("get_output", args{"count": 6}), "read a word\n  an error\n  line 0")
}

func TestWithoutTerminalsAnAdapterThatDiesIsReported(t *testing.T) {
	t.Parallel()
	adapter := inheritingAdapter(t, onCodeLLDB)
	s := onCodeLLDB.begin(t, withoutTerminals(t, adapter))
	mustSay(t, s.OK("start_debugging", args{"fileFullPath": s.build("spin.c"), "stopOnEntry": false, "timeoutSeconds": 0}), "s1")
	harness.MustAwait(t, "the program to run", func() error {
		if stateOf(t, s.TestAgent).State != "running" {
			return errNotYet
		}
		return nil
	})
	text, err := os.ReadFile(adapter + ".pid")
	noError(t, err)
	var pid int
	_, err = fmt.Sscan(string(text), &pid)
	noError(t, err)
	noError(t, harness.Kill(pid, syscall.SIGKILL))
	mustSay(t, s.Fails("wait_for_stop", nil), "the debug adapter exited", "killed")
}

func TestWithoutTerminalsLLDBDAPSaysThatOutputIsLost(t *testing.T) {
	t.Parallel()
	adapter, err := harness.LLDBDAP.Path()
	noError(t, err)
	s := onLLDBDAP.begin(t, withoutTerminals(t, adapter))
	mustSay(t, s.runTo("chatter.c", "printed"), `line = "nothing"`, "lldb-dap discards its output")
	exit := s.OK("continue_execution", nil)
	mustSay(t, exit, "Exited with code 0", "cannot pass on the program's output")
	mustNotSay(t, exit, "printed nothing", "line 9")
}

func TestWithoutTerminalsDoctorReadsTheOutput(t *testing.T) {
	t.Parallel()
	options := harness.AgentOptions{Home: t.TempDir(), Flags: []string{"doctor"}}
	withoutTerminals(t, inheritingAdapter(t, onCodeLLDB))(&options)
	output, err := runSidecar(t, options)
	noError(t, err)
	mustSay(t, output, "codelldb: stopped at a breakpoint", "lldb-dap: it debugs, but with no output")
}

// With DAP on its standard output, such an adapter's session ends at the program's first line.
func TestDoctorFindsStreamsThatAreNotKeptApart(t *testing.T) {
	t.Parallel()
	adapter, err := harness.CodeLLDB.Path()
	noError(t, err)
	wrapper := filepath.Join(t.TempDir(), "codelldb")
	const redirect = `import lldb, os; add = lldb.SBLaunchInfo.AddOpenFileAction; ` +
		`lldb.SBLaunchInfo.AddOpenFileAction = lambda info, fd, path, *modes, add=add, pid=os.getpid(): add(info, fd, f"/proc/{pid}/fd/{fd}", *modes)`
	putFile(t, wrapper, fmt.Appendf(nil, "#!/bin/sh\nCODELLDB_STARTUP='script %s' exec %q\n", redirect, adapter))
	env := append(harness.CachedBytecode(), "DEBUGGERMCP_ADAPTER="+wrapper, "PATH="+os.Getenv("PATH"))
	mustSay(t, wantExit(t, 1, env, "doctor"), "FAIL  codelldb", `"printed 42", which is not DAP`)
}
