package oracle

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// compareWithGates checks that a gate has the evaluator's text for each expression, or leaves it to the evaluator.
// Most sites are passed once, which arms no gate. So the terms are worked out in LLDB, and test_gates.py checks their code.
func (s *session) compareWithGates(ctx context.Context, answers []answer) error {
	var expressions []string
	for _, a := range answers {
		expressions = append(expressions, a.expression)
	}
	encoded, _ := json.Marshal(expressions) // strings always encode
	reply, err := s.call(ctx, "debugger_executeLldbCommand", harness.Args{
		"command": fmt.Sprintf(`script import runpy; runpy.run_path(%q)["show"]("%x")`, harness.RepoPath("e2e", "oracle", "gated.py"), encoded),
	})
	if err != nil {
		return err
	}
	var texts []*string
	if err := json.Unmarshal([]byte(reply), &texts); err != nil || len(texts) != len(answers) {
		return fmt.Errorf("the gates' texts of %q are %q", expressions, reply)
	}
	for i, text := range texts {
		if text == nil {
			continue
		}
		if s.gated++; *text != answers[i].text {
			s.gateFaults = append(s.gateFaults, fmt.Sprintf("at %s, a gate has %s for %s, and the evaluator %s",
				s.location(answers[i].site), *text, answers[i].expression, answers[i].text))
		}
	}
	return nil
}
