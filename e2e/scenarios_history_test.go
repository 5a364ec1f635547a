package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func init() {
	addScenarios(map[string]func(*script){"watchpoints": watchpoints, "traces": traces, "writes": writes})
}

func (s *script) startLedger(rounds int, mark string) {
	s.t.Helper()
	s.OK("start_debugging", args{"fileFullPath": s.build("ledger.c"), "stdin": fmt.Sprint(rounds), "breakpoints": []string{s.at(mark)}})
}

func watchpoints(s *script) {
	s.startLedger(3, "rounds")
	s.OK("clear_all_breakpoints", nil)
	s.refused("add_watchpoint", args{"expression": "rounds + 1"})
	s.say("add_watchpoint", args{"expression": "account->balance", "condition": "account->balance > 20"})
	s.refused("add_watchpoint", args{"expression": "account->balance", "access": "read"})
	for _, name := range []string{"first", "second", "third"} {
		s.OK("add_watchpoint", args{"expression": name})
	}
	mustSay(s.t, s.refused("add_watchpoint", args{"expression": "fourth"}), "slots")
	mustSay(s.t, s.say("continue_execution", nil), "Old: 20, new: 30, written by deposit at "+s.at("deposit"))
	mustSay(s.t, s.OK("continue_execution", nil), "Old: 30", "rename_owner at "+s.at("overflow"))
	s.say("remove_breakpoint", args{"id": 2})
	s.say("list_breakpoints", nil)
	s.say("clear_all_breakpoints", nil)

	s.OK("continue_execution", args{"until": s.at("loop")})
	mustSay(s.t, s.say("add_watchpoint", args{"expression": "sum", "condition": "i == 3"}), "ends when sum_to returns")
	s.say("add_watchpoint", args{"expression": "audits", "access": "read"})
	mustSay(s.t, s.say("continue_execution", nil), "Old: 3, new: 6, written by sum_to at "+s.at("add"))
	mustSay(s.t, s.OK("continue_execution", nil), "Value: 3, unchanged", s.at("end"), "on sum has ended: sum_to returned")
	mustSay(s.t, s.OK("continue_execution", nil), "Exited")
}

func traces(s *script) {
	s.startLedger(300, "deposit")
	s.refused("trace_execution", args{"locations": []string{"nowhere"}})
	s.refused("trace_execution", args{"locations": []string{"deposit"}, "expressions": []string{"a b"}})
	s.refused("trace_execution", args{"locations": []string{"deposit"}, "maxHits": 100_001})
	mustSay(s.t, s.say("trace_execution", args{
		"locations": []string{s.at("deposit"), s.at("audit")}, "expressions": []string{"audits", "account->balance"}, "stopWhen": "account->balance >= 30",
	}), "5 hits", "stopWhen is true")
	s.OK("clear_all_breakpoints", nil)
	s.say("trace_execution", args{"locations": []string{s.at("audit")}, "condition": "round % 10 == 0", "maxHits": 2})

	table := s.say("trace_execution", args{"locations": []string{s.at("audit")}, "expressions": []string{"round"}, "stopWhen": "round == 299", "timeoutSeconds": 45})
	mustSay(s.t, table, "279 hits")
	var rows []string
	for _, start := range []int{0, 200} {
		page := refAfter(s.t, table, "more")
		page["start"], page["count"] = start, 200
		rows = append(rows, strings.Split(s.OK("debugger_listVariables", page), "\n")[:min(200, 279-start)]...)
	}
	for i, row := range rows {
		if want := fmt.Sprintf("%d | %d", i+1, i+21); row != want {
			s.t.Fatalf("row %q, want %q", row, want)
		}
	}
	mustSay(s.t, s.OK("trace_execution", args{"locations": []string{s.at("add"), s.at("add")}}), "3 hits", "i = 3", "Exited with code 0")

	// However a trace ends, its breakpoints go.
	s.startLedger(1_000_000, "rounds")
	s.OK("clear_all_breakpoints", nil)
	reply := s.OK("trace_execution", args{"locations": []string{s.at("audit")}, "timeoutSeconds": 0.3})
	if mustSay(s.t, reply, "The wait ran out"); strings.Contains(reply, "Still running") {
		reply = s.OK("wait_for_stop", args{"timeoutSeconds": 45})
	}
	mustSay(s.t, reply, "Exited with code 0")
}

func writes(s *script) {
	s.OK("start_debugging", args{
		"fileFullPath": s.build("ledger.c"), "breakpoints": []string{s.at("renamed"), s.at("sum"), s.at("end")}, "stopOnEntry": true,
		"env": []string{"PADDING=moves the stack, so the second run needs it too"},
	})
	s.OK("send_input", args{"text": "40\n"})
	s.OK("continue_execution", nil)
	before := s.OK("get_variables_values", nil)
	history := s.OK("find_writes", args{"expression": "account->balance"})
	mustSay(s.t, history, "10 … 400 by deposit at "+s.at("deposit")+" < main", "by rename_owner at "+s.at("overflow"), "length = 11")
	mustNotSay(s.t, history, "differently")
	mustSay(s.t, s.OK("debugger_listVariables", refAfter(s.t, before, "^account: ")), "balance: int = 7824749")

	s.OK("continue_execution", nil)
	mustSay(s.t, s.say("find_writes", args{"expression": "sum"}), "after 4 writes")
	s.refused("find_writes", args{"expression": "sum * 2"})
	s.OK("continue_execution", nil)
	mustSay(s.t, s.OK("find_writes", args{"expression": "ticket"}), "went differently", "ticket is ")
	if live := stateOf(s.t, s.TestAgent).Sessions; len(live) != 1 {
		s.t.Errorf("the second runs should leave no session: %+v", live)
	}
}

func TestHistoryToolsBesideThePersonsBreakpoints(t *testing.T) {
	s := inEditor.begin(t)
	s.build("ledger.c")
	s.person.SetBreakpoint(s.program.MustMark(t, "audit"))
	s.person.Debug(harness.LLDB(s.program.Path).With("preRunCommands", []string{"settings set target.input-path /dev/null"}).With("args", []string{"3"}))
	mustSay(t, s.OK("trace_execution", args{"locations": []string{s.at("audit")}, "expressions": []string{"round"}}), "1 hit", "1 | 1", "the person's breakpoint")
	mustSay(t, s.OK("find_writes", args{"expression": "audits"}), "audits = 1, after 1 write", "could not be replayed")

	// Sending the person's breakpoints anew deletes every watchpoint in the adapter.
	s.OK("add_watchpoint", args{"expression": "account->balance", "condition": "account->balance > 1000"})
	s.person.RunCommand("Disable All Breakpoints")
	s.hears("The person disabled")
	mustSay(t, s.OK("continue_execution", nil), "watchpoint", "rename_owner")
	mustSay(t, s.OK("list_breakpoints", nil), s.at("audit")+" (the person's): disabled")
}
