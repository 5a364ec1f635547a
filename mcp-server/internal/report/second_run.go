package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
)

const (
	// A line that differs is shown from a little before the difference.
	leadInBytes    = 60
	differingBytes = 160
	maxUnsetNames  = 5
)

// secondRunFault begins the reply of a second run that cannot stand for the first.
func (w Writer) secondRunFault(check investigate.Check) []string {
	var lines []string
	switch {
	case check.Verdict == investigate.Different:
		lines = append([]string{"The second run went differently, so it cannot tell this run's history."}, w.outputDifference(check.Output, "this run", "second run")...)
		if check.Nearest == nil && check.Output.Relation != investigate.Conflicting {
			lines = append(lines, "It "+endOf(check.End)+" without reaching this stop.")
		}
	case check.GaveUp:
		lines = []string{"The second run may have gone differently, so it cannot tell this run's history: it came near this stop, then stayed away until it was ended."}
	case check.End.Lost != "":
		return []string{oneLine("Unfinished: the second run was lost before it reached this stop (" + check.End.Lost + ").")}
	default:
		return slices.Concat([]string{"Unfinished: the second run had not reached this stop when time ran out, so this run's history is not known."},
			w.slowPlace(check.Slow), check.Notes)
	}
	lines = append(append(lines, w.stateDifference(check)...), check.Notes...)
	if check.Changed {
		return append(lines, changedNote)
	}
	return append(lines, "Files that this run changed, the clock, chance, process ids, the order of threads or an assignment in the debugger can cause that.")
}

func movedSubject(expression string) string {
	return oneLine(fmt.Sprintf("The second run reached this stop with %s at another address, so its writes were not seen. ", expression)) +
		"Call restart_debugging, then add_watchpoint."
}

const changedNote = "An expression assigned or called something in this run, which the second run did not repeat."

func endOf(status debugger.Status) string {
	switch {
	case status.Signal != "":
		return "was killed by " + status.Signal
	case status.ExitCode != nil:
		return fmt.Sprintf("exited with code %d", *status.ExitCode)
	}
	return "went on"
}

func (w Writer) outputDifference(output investigate.OutputComparison, first, second string) []string {
	if output.Relation == investigate.Equal {
		return nil
	}
	// Masked before they are cut, as half of a credential is not recognised.
	texts := [2]string{}
	for i, line := range []*string{output.First, output.Second} {
		if line != nil {
			texts[i] = w.Masked(*line)
		}
	}
	start := 0
	for start < min(len(texts[0]), len(texts[1])) && texts[0][start] == texts[1][start] {
		start++
	}
	for start = max(start-leadInBytes, 0); start > 0 && !utf8.RuneStart(texts[0][start]); {
		start--
	}
	shown := func(line *string, text string) string {
		switch {
		case line == nil:
			return " has no such line"
		case start > 0:
			return ": …" + shortened(text[start:], differingBytes)
		}
		return ": " + shortened(text, differingBytes)
	}
	return []string{
		fmt.Sprintf("Line %d of the program's output:", output.Line),
		"  " + first + shown(output.First, texts[0]), "  " + second + shown(output.Second, texts[1]),
	}
}

func (w Writer) stateDifference(check investigate.Check) []string {
	near := check.Nearest
	switch {
	case near == nil || near.Differences == 0:
		return nil
	case near.OtherDepth:
		return []string{"It reached this line only with a stack of another depth."}
	case near.Callers != nil:
		return []string{fmt.Sprintf("It reached this line only from other callers: %s in this run, %s in the second.", w.codePlace(near.Callers[0]), w.codePlace(near.Callers[1]))}
	}
	lines := []string{"At its nearest pass through this line:"}
	for _, value := range near.Values {
		name := value.Name
		if value.Function != "" {
			name += " in " + value.Function
		}
		first, second := w.maskedAs(value.Name, value.First), w.maskedAs(value.Name, value.Second)
		lines = append(lines, "  "+oneLine(fmt.Sprintf("%s is %s in this run, %s in the second", name, first, second)))
	}
	if more := near.Differences - len(near.Values); more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	return lines
}

// fromSecondRun gives a finding with its basis, and ahead of it any way in which the runs differ.
func fromSecondRun(check investigate.Check, finding string) []string {
	same, missing := sameness(check.Output)
	if check.Verdict != investigate.Alike {
		return append([]string{finding}, secondRunBasis(check, same, missing)...)
	}
	var names []string
	for _, value := range check.Nearest.Values {
		if !slices.Contains(names, value.Name) {
			names = append(names, value.Name)
		}
	}
	if check.Nearest.Differences > len(check.Nearest.Values) {
		names[len(names)-1] += " and others"
	}
	return append([]string{oneLine("The second run went differently, but only in what looks like a seed, a time or a process id: " + strings.Join(names, ", ") +
		". What follows is that run's, and holds for this one only if those played no part."), finding},
		secondRunBasis(check, "Its stack and its other variables were the same at this stop.", missing)...)
}

// sameness says why a second run stands for the first, and what of the output was not compared.
func sameness(output investigate.OutputComparison) (text string, missing []string) {
	text = "From a second run, with the same output and variables at this stop."
	switch {
	case output.Unread:
		text, missing = "From a second run, with the same variables at this stop.", []string{"the output, as this run's is out of reach"}
	case output.LostAt > 0:
		missing = []string{fmt.Sprintf("the output from line %d on, which does not match, as the editor can lose part of a long one", output.LostAt)}
	case output.Skipped:
		missing = []string{"the part of the output that was not kept"}
	case output.Empty:
		text = "From a second run: the same variables, maybe by another path."
	}
	return text, missing
}

// secondRunBasis adds to that text all else that was not compared.
func secondRunBasis(check investigate.Check, text string, missing []string) []string {
	if unset := check.Nearest.Unset; len(unset) > maxUnsetNames {
		missing = append(missing, fmt.Sprintf("what seems uninitialised in %s and %d more", strings.Join(unset[:maxUnsetNames], ", "), len(unset)-maxUnsetNames))
	} else if len(unset) > 0 {
		missing = append(missing, "what seems uninitialised in "+strings.Join(unset, ", "))
	}
	if check.Omitted > 0 {
		missing = append(missing, plural(check.Omitted, "more variable"))
	}
	if len(missing) > 0 {
		text += " Not compared: " + oneLine(strings.Join(missing, "; ")) + "."
	}
	if check.Nearest.Moved {
		text += " Some addresses have moved; those below are the second run's."
	}
	if check.Nearest.Early {
		text += " This run's breakpoint counted more passes through this line, so this may be an earlier one."
	}
	lines := append([]string{text}, check.Notes...)
	if check.Changed {
		lines = append(lines, changedNote)
	}
	return lines
}
