package e2e

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

type args = harness.Args

// mustSay fails unless the reply contains every wanted text.
func mustSay(t testing.TB, reply string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(reply, want) {
			t.Fatalf("the reply lacks %q:\n%s", want, reply)
		}
	}
}

// mustNotSay fails if the reply contains any of the texts.
func mustNotSay(t testing.TB, reply string, unwanted ...string) {
	t.Helper()
	for _, text := range unwanted {
		if strings.Contains(reply, text) {
			t.Fatalf("the reply should not have %q:\n%s", text, reply)
		}
	}
}

// capture returns the first group of the pattern's first match.
func capture(t testing.TB, reply, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(`(?m)` + pattern).FindStringSubmatch(reply)
	if match == nil {
		t.Fatalf("the reply does not match %s:\n%s", pattern, reply)
	}
	return match[1]
}

// refAfter returns the arguments that expand the first [ref N] after a pattern, on its line.
func refAfter(t testing.TB, reply, pattern string) args {
	t.Helper()
	ref, _ := strconv.Atoi(capture(t, reply, pattern+`.*?\[ref (\d+)\]`))
	return args{"variablesReference": ref}
}

// frameVariables lists the variables of frame #n, as an agent gets them.
func frameVariables(t testing.TB, agent *harness.TestAgent, n int) string {
	t.Helper()
	stack := agent.OK("debugger_listStackFrames", nil)
	return agent.OK("debugger_listVariables", refAfter(t, stack, "^#"+strconv.Itoa(n)+" "))
}

type agentState struct {
	State           string
	IsStopped       bool
	CurrentThreadID int
	StopReason      string
	ExitCode        *int
	Location        struct {
		Function, File string
		Line           int
	}
	Session  string
	Sessions []struct{ ID, Route, State string }
	Notices  []string
	Next     string
}

func stateOf(t testing.TB, agent *harness.TestAgent) agentState {
	t.Helper()
	var state agentState
	reply := agent.OK("debugger_getState", nil)
	if err := json.Unmarshal([]byte(reply), &state); err != nil {
		t.Fatalf("debugger_getState did not answer JSON: %v\n%s", err, reply)
	}
	return state
}
