package wholerun

import (
	"fmt"
	"slices"
	"strings"
)

type event struct {
	kind          rune
	place, number int
}

func parseLog(output string) (log []event) {
	for line := range strings.Lines(output) {
		var e event
		if _, err := fmt.Sscanf(line, "%c %d %d", &e.kind, &e.place, &e.number); err == nil {
			log = append(log, e)
		}
	}
	return log
}

func eventsOf(log []event, kinds ...rune) []event {
	return slices.DeleteFunc(slices.Clone(log), func(e event) bool { return !slices.Contains(kinds, e.kind) })
}

func (k kind) text(number int) string {
	return [kinds]string{fmt.Sprint(number), fmt.Sprint(-number), fmt.Sprint(number, ".5"), fmt.Sprint(number%2 == 1)}[k]
}

// calls returns the rows of the tree that a log describes, and each entry and return in order.
func (s *source) calls(log []event) (rows, moments []string) {
	type open struct{ function, row int }
	var stack []open
	for i, e := range log {
		switch e.kind {
		case entered:
			var texts []string
			for j, each := range s.functions[e.place].parameters {
				texts = append(texts, each.text(log[i+1+j].number))
			}
			call := fmt.Sprintf("fn%d(%s)", e.place, strings.Join(texts, ", "))
			rows, moments = append(rows, strings.Repeat("  ", len(stack))+call), append(moments, "called "+call)
			stack = append(stack, open{e.place, len(rows) - 1})
		case returned:
			row := &rows[stack[len(stack)-1].row]
			if result := s.functions[e.place].result; result != none {
				*row += " = " + result.text(e.number)
			}
			stack, moments = stack[:len(stack)-1], append(moments, "returned "+strings.TrimSpace(*row))
		case caught:
			for ; len(stack) > 0 && stack[len(stack)-1].function != e.place; stack = stack[:len(stack)-1] {
				rows[stack[len(stack)-1].row] += " " + s.escaped
			}
		}
	}
	return rows, moments
}
