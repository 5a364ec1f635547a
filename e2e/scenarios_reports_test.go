package e2e

func init() { addScenarios(map[string]func(*script){"said-once": saidOnce}) }

// saidOnce checks that a report leaves out what an earlier one said, and that it can still be had.
func saidOnce(s *script) {
	mustNotSay(s.t, s.runTo("nested.c", "add"), "as before")
	s.say("step_into", nil)
	mustNotSay(s.t, s.say("step_into", nil), "weights =", "main at")
	mustSay(s.t, s.OK("get_variables_values", nil), "[3, 5, 7]")
	mustSay(s.t, s.OK("evaluate_expression", args{"expression": "weights[1]"}), "= 5")
	s.say("step_out", nil)
	reply := s.say("step_out", nil)
	mustSay(s.t, reply, "Changed: total = 4")
	mustNotSay(s.t, reply, "count = 3")
	s.OK("clear_all_breakpoints", nil)

	mustSay(s.t, s.startAt(s.build("nested.c", "-Og", "-fno-inline"), s.at("weigh")), "is optimised")
	mustNotSay(s.t, s.OK("continue_execution", nil), "is optimised")
	mustSay(s.t, s.OK("get_variables_values", nil), "is optimised")
}
