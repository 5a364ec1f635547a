package e2e

func init() {
	addScenarios(map[string]func(*script){"formats": formats, "kept-values": keptValues})
}

func formats(s *script) {
	s.runTo("chains.cpp", "stop")
	mustSay(s.t, s.OK("evaluate_expression", args{"expression": "hash"}), "14695981039346656037 (0xcbf29ce484222325)")
	mustSay(s.t, s.say("evaluate_expression", args{"expressions": []string{"minus", "mixed", "color", "buffer", "ring[0..3].key"}, "format": "hex"}),
		"minus = 0xfffffffe", "ratio = 0.0, low = 0x5, high = 0x12c", "BLUE (0x11)", "[0x68, 0x69, 0x0, 0x0]", "[0xa, 0xb, 0xc]")
	mustSay(s.t, s.say("evaluate_expression", args{"expression": "mixed.low", "format": "binary"}), "0b101")
	mustSay(s.t, s.say("evaluate_expression", args{"expressions": []string{"buffer[0]", "mask"}, "format": "decimal"}), "= 104", "= 1095216660480")
	mustSay(s.t, s.refused("evaluate_expression", args{"expression": "minus", "format": "octal"}), "hex, binary or decimal")
}

func keptValues(s *script) {
	s.runTo("chains.cpp", "stop")
	s.say("evaluate_expression", args{"expressions": []string{"$words = words", "$a = a", "$second = head->next", "$n = 1", "$n += 1"}})
	s.OK("continue_execution", args{"until": s.at("changed")})
	mustSay(s.t, s.say("evaluate_expression", args{"expressions": []string{"$words", "words[1][0]", "a.key - $a.key", "$n", "$other"}}),
		`["one", "a word too long`, "= 'A'", "= 49", "$n = 2", "nothing has been kept")

	s.OK("clear_all_breakpoints", nil)
	s.OK("add_breakpoint", s.line("loop", args{"condition": "node->key == $n"}))
	mustSay(s.t, s.OK("restart_debugging", nil), s.at("loop"))
	mustSay(s.t, s.say("evaluate_expression", args{"expressions": []string{"node == $second", "$second->name", "$words"}}),
		"= true", `= "b"`, "only numbers and pointers outlive a restart")
}
