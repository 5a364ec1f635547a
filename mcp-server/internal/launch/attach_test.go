package launch

import (
	"strings"
	"testing"
)

func TestAttachRemedy(t *testing.T) {
	const own = "Name:\tapp\nTracerPid:\t0\nUid:\t1000\t1000\n"
	for _, c := range []struct {
		status, scope string
		uid           int
		want          string
	}{
		{"Name:\tapp\nTracerPid:\t77\nUid:\t1000\t1000\n", "0", 1000, "Process 77 is debugging it"},
		{own, "1", 1000, "sysctl kernel.yama.ptrace_scope=0"},
		{own, "3", 0, "until a reboot"},
		{own, "0", 1001, "another user's"},
		{own, "", 1000, "SYS_PTRACE"},
		{own, "1", 0, "SYS_PTRACE"},
	} {
		if got := attachRemedy(c.status, c.scope, c.uid); !strings.Contains(got, c.want) {
			t.Errorf("scope %q, uid %d: %s; want %s", c.scope, c.uid, got, c.want)
		}
	}
}
