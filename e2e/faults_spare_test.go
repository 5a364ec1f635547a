package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// startsDespite expects a start to succeed in another adapter than the frozen one, and that one to go.
func (s *script) startsDespite(frozen process) {
	s.t.Helper()
	handle, err := os.FindProcess(frozen.pid)
	s.must(err)
	s.t.Cleanup(func() { _ = handle.Kill() }) // it has gone already, unless the test failed

	// With a wait of its own, the call is not followed up if it answers "Still starting".
	start := args{"fileFullPath": s.build("count.c"), "breakpoints": []string{s.at("done")}, "timeoutSeconds": 45}
	mustSay(s.t, s.OK("start_debugging", start), "Stopped: breakpoint", s.at("done"))
	if s.adapterPID() == frozen.pid {
		s.t.Errorf("the program runs in the frozen adapter %v", frozen)
	}
	awaitGone(s.t, []process{frozen})
}

func TestASpareThatFreezesWhenReadyIsReplaced(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.runTo("cart.c", "due")
		spare := s.spare(1)
		s.signal(spare, harness.SIGSTOP)
		s.startsDespite(spare)
	})
}

// freezesSecond runs the adapter, but its second process leaves its pid beside the script and stops.
const freezesSecond = `#!/bin/sh
if ! mkdir "$0.first" 2>/dev/null && mkdir "$0.second" 2>/dev/null; then
	printf %s $$ >"$0.pid"
	kill -STOP $$
fi
exec "$REAL_ADAPTER" "$@"
`

func TestASpareThatFreezesAsItStartsIsReplaced(t *testing.T) {
	t.Parallel()
	adapter, err := harness.CodeLLDB.Path()
	noError(t, err)
	wrapper := filepath.Join(t.TempDir(), "codelldb")
	noError(t, os.WriteFile(wrapper, []byte(freezesSecond), 0o700))
	s := onCodeLLDB.begin(t, func(o *harness.AgentOptions) {
		o.Env = append(o.Env, "DEBUGGERMCP_ADAPTER="+wrapper, "REAL_ADAPTER="+adapter)
	})
	s.runTo("cart.c", "due")

	var spare process
	harness.MustAwait(t, "the spare to freeze", func() error {
		text, _ := os.ReadFile(wrapper + ".pid")
		pid, _ := strconv.Atoi(string(text))
		if spare, _ = readProcess(pid); spare.state != "T" {
			return errNotYet
		}
		return nil
	})
	s.startsDespite(spare)
}
