package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/calls"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
)

const (
	maxCallBytes = 240
	// A list of what only one run reached shows so many functions.
	badFunctions, goodFunctions = 12, 6
	maxNames, maxLineRanges     = 3, 5
)

// Mask is for the arguments of calls that are spelled before they come here.
func (w Writer) Mask() calls.Mask { return w.maskedAs }

// Comparison says where two runs part. What keeps them from standing for the session's run comes first.
func (w Writer) Comparison(c investigate.Comparison, record Recorder) string {
	var lines []string
	const differs = "The program does not repeat: run again, it went otherwise than in this session, so what follows may not be this session's fault."
	if c.Session != nil {
		lines = append([]string{differs}, w.outputDifference(*c.Session, "this session", "run again")...)
	} else if c.SessionEnd != nil {
		lines = []string{differs, fmt.Sprintf("This session %s; run again, it %s.", endOf(*c.SessionEnd), endOf(c.Bad.Status))}
	}
	if c.Parting != nil {
		lines = append(lines, w.parting(c)...)
	} else {
		lines = append(lines, w.reachedByOne(c, record)...)
	}
	lines = append(lines, w.outputDifference(c.Output, "this run", "good run")...)
	if bad, good := w.runEnd(c.Bad), w.runEnd(c.Good); bad != good && bad != "" && good != "" {
		lines = append(lines, fmt.Sprintf("This run %s; the good run %s.", bad, good))
	} else if bad == good && c.Bad.Failure != "" {
		lines = append(lines, "Both runs "+bad+".")
	}
	if c.Slow != "" && (c.Bad.Outran || c.Good.Outran || (c.Parting != nil && c.Parting.IsUnconfirmed)) {
		lines = append(lines, slowRecording(c.Slow))
	}
	return strings.Join(append(lines, eachOneLine(c.Notes...)...), "\n")
}

func slowRecording(why string) string {
	return oneLine("Slow: each call stops the program, because " + why + ". Fewer functions get further.")
}

// runEnd is empty for one that we ended, once it could tell no more.
func (w Writer) runEnd(end investigate.RunEnd) string {
	switch {
	case end.Outran:
		return "was still running when its time ran out"
	case !end.IsWhole:
		return ""
	case end.Failure != "" && len(end.Stack) > 0:
		return fmt.Sprintf("failed in %s at %s (%s)", oneLine(end.Stack[0].Function), w.place(end.Stack[0]), shortened(oneLine(end.Failure), maxSourceBytes))
	}
	return endOf(end.Status)
}

func (w Writer) parting(c investigate.Comparison) (lines []string) {
	p := c.Parting
	compared := fmt.Sprintf("%s of %s", plural(p.Calls, "call"), plural(p.Functions, "function"))
	switch {
	case p.Bad != nil && c.IsOneRun:
		lines = append([]string{"The program does not repeat: these runs have the same build and input."}, w.difference(p)...)
	case p.Bad != nil && isUnsteadyThere(p):
		return slices.Concat([]string{fmt.Sprintf("The program does not repeat: the values of %s differ between two runs of it, so what follows may be chance.",
			someNames(p.Unsteady))}, w.difference(p))
	case p.Bad != nil:
		lines = w.difference(p)
	case p.Strayed != nil:
		lines = []string{fmt.Sprintf("The program does not repeat, so it cannot be compared: two runs of it part by themselves at call %d, %s.",
			p.Strayed.Number, w.whereParted(p.Strayed)), "The clock, chance, addresses or the order of threads can cause that; functions can leave such code out."}
	case p.IsUnconfirmed:
		lines = []string{"Unfinished: the runs differ, but time ran out before a third run showed whether this program does so by itself. Allow longer, or name fewer functions."}
	case len(p.Unsteady) > 0:
		return append([]string{fmt.Sprintf("The program does not repeat: the values of %s differ between two runs of it, so a real difference there would be missed. "+
			"No other was found in %s.", someNames(p.Unsteady), compared)}, w.unsettled(p)...)
	case p.IsCut || c.Bad.Outran || c.Good.Outran:
		lines = []string{fmt.Sprintf("Unfinished: the runs do not differ in their first %s, and no more were compared. Allow longer, name fewer functions, or use a shorter input.", compared)}
	default:
		lines = []string{fmt.Sprintf("The runs do not differ in their calls: %s have the same order, arguments and results. "+
			"Addresses, memory behind pointers to structs, and all but the first 48 bytes of a value are not compared.", compared)}
	}
	if p.Bad == nil {
		lines = append(lines, w.unsettled(p)...)
	} else if p.IsRecompiled {
		lines = append(lines, "Most functions have other code in the good build, as with another compiler or level. An optimiser may drop, merge or reorder calls, which shows as a difference.")
	}
	if len(p.Unsteady) > 0 {
		lines = append(lines, fmt.Sprintf("Before that, the values of %s differ even between two runs of this program. They were passed over, and could be the cause.", someNames(p.Unsteady)))
	}
	if p.Threads > 1 && p.Bad != nil {
		lines = append(lines, "Each thread was compared by itself, so another may have parted earlier.")
	}
	if p.Unshared > 0 {
		lines = append(lines, fmt.Sprintf("Left out: %s that only one build records.", plural(p.Unshared, "function")))
	}
	return lines
}

// isUnsteadyThere reports whether values that differ by themselves have reached the place where the runs part.
func isUnsteadyThere(p *calls.Parting) bool {
	return slices.ContainsFunc(slices.Concat(culprit(p.Bad), []indebugger.CodePlace{p.Bad.Function, p.Good.Function}), func(place indebugger.CodePlace) bool {
		return slices.Contains(p.Unsteady, place.Function)
	})
}

// unsettled says where else to look, when no difference was found.
func (w Writer) unsettled(p *calls.Parting) (lines []string) {
	if len(p.Changed) > 0 {
		lines = []string{changedCode + w.placeList(p.Changed)}
	}
	if len(p.Unread) > 0 {
		lines = append(lines, "Not compared: some arguments or results of "+someNames(p.Unread)+", which could not be read.")
	}
	return lines
}

const changedCode = "Code that differs between the builds and had run, the latest first: "

func someNames(names []string) string {
	text := oneLine(strings.Join(names[:min(len(names), maxNames)], ", "))
	if more := len(names) - maxNames; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

// culprit is the function that a difference shows in, and then its callers.
func culprit(moment *calls.Moment) []indebugger.CodePlace {
	if moment.IsReturn || (moment.Call == "" && moment.Function.Function != "") {
		return append([]indebugger.CodePlace{moment.Function}, moment.Callers...)
	}
	return moment.Callers
}

func (w Writer) whereParted(moment *calls.Moment) string {
	if places := culprit(moment); len(places) > 0 {
		return "in " + w.codePlace(places[0])
	}
	return "at " + cmp.Or(oneLine(moment.Function.Function), "the end")
}

func (w Writer) difference(p *calls.Parting) []string {
	did := func(moment *calls.Moment) string {
		text := oneLine(shortenedCall(moment.Call))
		switch {
		case moment.Call == "":
			return "made no more calls"
		case moment.IsReturn:
			return "returned " + text
		case len(moment.Callers) > 0 && moment.Callers[0].Line > 0:
			return fmt.Sprintf("called %s at line %d", text, moment.Callers[0].Line)
		}
		return "called " + text
	}
	shown := p.Bad
	if len(culprit(shown)) == 0 {
		shown = p.Good
	}
	lines := []string{fmt.Sprintf("The runs part %s, at call %d:", w.whereParted(shown), shown.Number), "  this run " + did(p.Bad), "  good run " + did(p.Good)}
	if places := culprit(shown); len(places) > 1 {
		lines = append(lines, "Called from "+shortened(w.codePlaces(places[1:]), 2*maxCallBytes))
	}
	switch places := culprit(shown); {
	case len(p.Changed) == 1 && len(places) > 0 && places[0].Function == p.Changed[0].Function:
		return append(lines, "Of the compared functions that had run, only that one has other code in the good build.")
	case len(p.Changed) == 1: // which is then the cause, unless the builds differ in their data
		return append([]string{"Look first at " + w.placeList(p.Changed) + ": of the compared functions that had run, only it has other code in the good build."}, lines...)
	case len(p.Changed) > 1:
		return append(lines, changedCode+w.placeList(p.Changed))
	}
	return lines
}

// shortenedCall keeps the result.
func shortenedCall(text string) string {
	if at := strings.LastIndex(text, ") = "); len(text) > maxCallBytes && at > 0 {
		return shortened(text[:at], maxCallBytes/2) + shortened(text[at:], maxCallBytes/2)
	}
	return shortened(text, maxCallBytes)
}

func (w Writer) placeList(places []indebugger.CodePlace) string {
	texts := make([]string, len(places))
	for i, place := range places {
		texts[i] = shortened(w.codePlace(place), maxSourceBytes)
	}
	return strings.Join(texts, ", ")
}

func (w Writer) reachedByOne(c investigate.Comparison, record Recorder) (lines []string) {
	if len(c.Unsteady) > 0 {
		names := make([]string, len(c.Unsteady))
		for i, each := range c.Unsteady {
			names[i] = each.Place.Function
		}
		lines = []string{fmt.Sprintf("The program does not repeat: two runs with this input reached different lines of %s. Those are left out, and others below may be chance too.",
			someNames(slices.Compact(names)))}
	}
	if c.Bad.Outran || c.Good.Outran {
		lines = append(lines, "Unfinished: a run's time ran out, so it may yet have reached what the other did.")
	}
	if len(c.OnlyBad)+len(c.OnlyGood) == 0 {
		lines = append(lines, fmt.Sprintf("The runs do not differ in what they reached: the same %s in %s. Values and counts were not compared; trace_calls shows those.",
			plural(c.Lines, "line"), plural(c.Functions, "function")))
	} else {
		lines = slices.Concat(lines, w.only("this run", "the good run", c.OnlyBad, badFunctions, c.ByLine, record),
			w.only("the good run", "this run", c.OnlyGood, goodFunctions, c.ByLine, record))
	}
	if c.First != nil {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("The first line that only this run reached is in %s: %s", w.codePlace(*c.First), shortened(c.Source, maxSourceBytes)), ": "))
	}
	if !c.ByLine {
		lines = append(lines, "Both the build and the input differ, so only functions were compared. Vary one at a time for more.")
	}
	if c.IsOptimised && c.ByLine {
		lines = append(lines, "The code is optimised, so a line may have no instructions of its own, or run on both paths. A build with -O0 tells more.")
	}
	if c.Unseen > 0 && len(c.OnlyBad) == 0 {
		lines = append(lines, fmt.Sprintf("Left out: %s too short to record.", plural(c.Unseen, "piece")+" of code"))
	}
	return lines
}

func (w Writer) only(run, other string, found []calls.Only, most int, byLine bool, record Recorder) []string {
	if len(found) == 0 {
		return []string{fmt.Sprintf("Everything that %s reached, %s did too.", run, other)}
	}
	rows := make([]string, len(found))
	for i, each := range found {
		place := each.Place
		if place.Line = each.Lines[0]; !each.IsWhole && byLine {
			rows[i] = oneLine(fmt.Sprintf("  %s at %s:%s", place.Function, w.Path(place.Path), lineRanges(each.Lines)))
		} else if rows[i] = "  " + w.codePlace(place); byLine {
			rows[i] += fmt.Sprintf(", never called in %s (%s)", other, plural(len(each.Lines), "line"))
		}
	}
	if more := len(rows) - most; more > 1 {
		rows = append(slices.Clone(rows[:most]), fmt.Sprintf("  … %d more [ref %d]", more, record(rows[most:])))
	}
	return append([]string{fmt.Sprintf("Only %s reached all or part of:", run)}, rows...)
}

func lineRanges(lines []int) string {
	ranges := runsOf(lines)
	if len(ranges) > maxLineRanges {
		return fmt.Sprintf("%s, … (%d lines)", strings.Join(ranges[:maxLineRanges], ", "), len(lines))
	}
	return strings.Join(ranges, ", ")
}

// ComparisonGist leads to where the runs part, and marks that line.
func ComparisonGist(c investigate.Comparison, firstLine string) Gist {
	gist, place, note := Gist{Text: strings.TrimSuffix(firstLine, ":")}, c.First, "only this run reached this line"
	if p := c.Parting; p != nil && p.Bad != nil && len(culprit(p.Bad)) > 0 {
		place, note = &culprit(p.Bad)[0], cmp.Or(p.Bad.Call, "no call")+", and in the good run "+cmp.Or(p.Good.Call, "no call")
	} else if place != nil && c.Session == nil && len(c.Unsteady) == 0 {
		gist.Text = "only this run reached lines of " + plural(len(c.OnlyBad), "function")
	}
	if place != nil && place.Path != "" {
		gist.Path, gist.Line, gist.Findings = place.Path, place.Line, []Finding{{place.Path, place.Line, "the runs part here", note, "where the runs part"}}
	}
	return gist
}
