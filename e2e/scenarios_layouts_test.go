package e2e

func init() {
	addScenarios(map[string]func(*script){
		"layouts-rust": valueTable("layouts.rs"), "layouts-zig": valueTable("layouts.zig"), "results-zig": zigResults,
	})
}

// zigResults covers the results whose type is only in the source.
func zigResults(s *script) {
	program := s.build("results.zig")
	s.OK("start_debugging", args{"fileFullPath": program, "breakpoints": []string{s.at("own"), s.at("nested"), s.at("generic")}})
	for _, want := range []string{"{x = 8, y = 9}", "7", "{x = 8, y = 9}", "<cannot tell"} {
		mustSay(s.t, s.OK("step_out", nil), "Returned: "+want)
		s.OK("continue_execution", nil)
	}
}
