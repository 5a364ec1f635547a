package e2e

func init() {
	addScenarios(map[string]func(*script){
		"layouts-rust": valueTable("layouts.rs"), "layouts-zig": valueTable("layouts.zig"), "calls-zig": zigCalls,
	})
}

// zigCalls covers the results whose type is only in the source, and arguments that are stored after the prologue.
func zigCalls(s *script) {
	program := s.build("calls.zig")
	s.OK("start_debugging", args{"fileFullPath": program, "breakpoints": []string{s.at("own"), s.at("nested"), s.at("generic")}})
	for _, want := range []string{"{x = 8, y = 9}", "7", "{x = 8, y = 9}", "<cannot tell"} {
		mustSay(s.t, s.OK("step_out", nil), "Returned: "+want)
		s.OK("continue_execution", nil)
	}
	s.OK("add_breakpoint", args{"function": "scale", "condition": "by == -2"})
	mustSay(s.t, s.OK("start_debugging", args{"fileFullPath": program}), "point = {x = 8, y = 9}", `by = -2, name = "two", ratio = 1.5, is_on = true`)
}
