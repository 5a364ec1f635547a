package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Observation writes the stop report, or says that the program has exited or is still running.
func (w Writer) Observation(o debugger.Observation) string {
	var lines []string
	switch {
	case o.Unmoved:
		return "Still at the stop that was last reported; nothing has resumed the program. Step, or call continue_execution."
	case o.Status.State == debugger.Exited:
		return w.exit(o)
	case o.Status.State == debugger.Starting:
		lines = []string{"Still starting. Call wait_for_stop, pause to see where it is once it runs, or stop_debugging to cancel."}
	case o.Scene == nil && o.Session.CannotInterrupt():
		lines = []string{"Still running. Call wait_for_stop to wait longer. QEMU's stub takes no pause, but a SIGINT to QEMU stops the program."}
	case o.Scene == nil && o.Session.Input != nil:
		lines = []string{"Still running. Call pause, wait_for_stop or send_input."}
	case o.Scene == nil:
		lines = []string{"Still running. Call pause or wait_for_stop."}
	case o.Stepped:
		lines = w.step(o.Scene)
	default:
		lines = w.stop(o.Scene)
		if o.OwnOutput != nil {
			o.Output = *o.OwnOutput
		}
	}
	return strings.Join(slices.Concat(lines, w.slowPlace(o.Slow), waitingThreads(o.Scene), eachOneLine(o.Notes...), excerpt(o.Output)), "\n")
}

func (w Writer) slowPlace(slow *indebugger.SlowPlace) []string {
	if slow == nil {
		return nil
	}
	place := slow.Function
	if slow.Path != "" {
		place = fmt.Sprintf("%s:%d", w.Path(slow.Path), slow.Line)
	}
	return []string{oneLine(fmt.Sprintf("Slow: %s has stopped the program for %d passes so far, %.0f a second, because %.400s.",
		place, slow.Hits, float64(slow.Hits)/max(slow.Seconds, 0.001), slow.Why))}
}

func waitingThreads(scene *debugger.Scene) []string {
	switch {
	case scene == nil || len(scene.Waiting) == 0:
		return nil
	case len(scene.Waiting) == 1:
		return []string{fmt.Sprintf("Thread %d stopped at the same time; the next move reports it.", scene.Waiting[0])}
	default:
		return []string{fmt.Sprintf("%d more threads stopped at the same time; the next moves report them.", len(scene.Waiting))}
	}
}

func (w Writer) exit(o debugger.Observation) string {
	lines := []string{exitLine(o)}
	for _, breakpoint := range inspect.Of(inspect.Window{Count: maxListed}, o.Unbound) {
		lines = append(lines, fmt.Sprintf("Breakpoint %d at %s never bound: %s.", breakpoint.ID, w.where(breakpoint.Target), whyUnbound(breakpoint)))
		if breakpoint.Stale != nil {
			lines = append(lines, w.staleWarning(breakpoint.Path, breakpoint.Stale))
		}
	}
	if more := len(o.Unbound) - maxListed; more > 0 {
		lines = append(lines, fmt.Sprintf("Nor did %d more.", more))
	}
	lines = slices.Concat(lines, eachOneLine(o.Notes...), excerpt(o.Output))
	if o.Output.Elsewhere != "" {
		lines = append(lines, o.Output.Elsewhere)
	} else if o.Output.Total == 0 {
		lines = append(lines, "It printed nothing.")
	}
	return strings.Join(lines, "\n")
}

func (w Writer) step(scene *debugger.Scene) []string {
	frame := scene.Shown
	first := fmt.Sprintf("%s in %s", w.place(frame), oneLine(frame.Function))
	if frame.Path == "" {
		first = w.frame(frame)
	}
	first += currentInstruction(scene.Instructions)
	if len(scene.Hit) > 0 || scene.Event != "" {
		first += " (" + oneLine(cause(scene)) + ")"
	}
	for _, line := range scene.Source {
		if line.Number == frame.Line {
			first += ": " + shortened(strings.TrimSpace(line.Text), maxSourceBytes)
		}
	}
	lines := slices.Concat([]string{first}, w.sourceWarnings(scene), changed(scene))
	if len(scene.Watches) > 0 {
		lines = append(lines, "Watch: "+inline(scene.Watches, true, nil))
	}
	return lines
}

func (w Writer) stop(scene *debugger.Scene) []string {
	frame := scene.Shown
	place, warnings := w.frame(frame), w.sourceWarnings(scene)
	w.named = frame.Path
	lines := append([]string{"Stopped: " + oneLine(cause(scene))}, eachOneLine(scene.Details...)...)
	if !scene.IsOnlyThread {
		lines[0] += fmt.Sprintf(" (thread %d)", frame.ThreadID)
	}
	deadlocks, otherThreads := w.hang(scene)
	lines = slices.Concat(lines, deadlocks, w.busy(scene))
	if scene.Access != nil {
		lines = append(lines, w.access(scene.Access))
	}
	if scene.Returned != nil {
		returned := *scene.Returned
		returned.Name = "Returned"
		lines = append(lines, strings.Replace(namedValue(returned, true), " = ", ": ", 1))
	}
	if isBystander(scene) {
		lines = slices.Concat(lines, []string{place}, warnings)
	} else {
		if frame.Frame > 0 && scene.Loop == nil && !scene.IsOverflow {
			place += inside(scene.Stack.Frames[frame.Frame-1].Function)
		}
		source := sourceLines(scene.Source, frame, scene.Stop.Landmark == indebugger.AtEntry)
		lines = slices.Concat(lines, []string{place}, source, instructionLines(scene.Instructions), warnings, locals(scene))
	}
	if len(scene.Watches) > 0 {
		lines = append(lines, "Watch: "+inline(scene.Watches, false, nil))
	}
	return slices.Concat(lines, w.callers(scene), eachOneLine(scene.Stack.Cut), w.trails(scene.Trails, scene.IsOnlyThread), otherThreads)
}

// untelling matches a sanitizer's own functions, which the cause has named.
var untelling = regexp.MustCompile(`__[a-z]+san_(report|handle)_`)

// decoration matches glibc's prefix, and the arguments of a C++ library's class, whose call is in the user's line.
var decoration = regexp.MustCompile(`^(?:__GI_)?__libc_|^(std::\w+)<[^()]*>(::\w+)$`)

// inside names the library function that the user's frame has called.
func inside(function string) string {
	if untelling.MatchString(function) {
		return ""
	}
	return fmt.Sprintf(" (inside %s)", oneLine(decoration.ReplaceAllString(function, "$1$2")))
}

var landmarks = map[indebugger.Landmark]string{
	indebugger.AtTrace:   "the trace ended",
	indebugger.AtEntry:   "at the start of main",
	indebugger.AtUntil:   "reached the until location",
	indebugger.AtThrow:   "C++ exception thrown, may be caught",
	indebugger.AtTest:    "at the start of the test",
	indebugger.AtFailure: "test assertion failed",
	indebugger.AtPanic:   "panic",
}

// lldbsNumbers names a breakpoint that is not listed, and would pass for the id of one that is.
var lldbsNumbers = regexp.MustCompile(`^breakpoint -?\d`)

func cause(scene *debugger.Scene) string {
	if scene.Explanation != "" {
		return scene.Explanation
	}
	var causes []string
	if access := scene.Access; access != nil {
		causes = append(causes, fmt.Sprintf("watchpoint %d on %s", access.Watchpoint.ID, access.Watchpoint.Data))
	}
	for _, breakpoint := range scene.Hit {
		if breakpoint.Owner == breakpoints.Person {
			causes = append(causes, fmt.Sprintf("the person's breakpoint %d", breakpoint.ID))
		} else if breakpoint.LogMessage == "" || scene.Stop.Landmark == "" {
			causes = append(causes, fmt.Sprint("breakpoint ", breakpoint.ID))
		}
	}
	if scene.Stop.Landmark != "" {
		causes = append(causes, landmarks[scene.Stop.Landmark])
	}
	if scene.Event != "" {
		causes = append(causes, scene.Event)
	}
	switch event := scene.Stop; {
	case len(causes) > 0:
		return strings.Join(causes, ", ")
	case event.Cause == debugger.CauseAttach:
		return "attached"
	case event.Reason == "exec" || event.Description == "exec":
		return "the program replaced itself by exec; continue_execution goes on into the new one"
	case event.Cause == debugger.CausePause:
		return "paused"
	case event.Cause == debugger.CauseStep || event.Description == "" || lldbsNumbers.MatchString(event.Description):
		return event.Reason
	default:
		return strings.TrimPrefix(event.Description, "signal ")
	}
}

func shortened(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return prefix(text, limit) + "…"
}

// Started names a new session, then reports it, with any breakpoint that is not as it was asked for.
func (w Writer) Started(o debugger.Observation, all []breakpoints.Breakpoint) string {
	lines := []string{fmt.Sprintf("Session %s (%s, %s)", o.Session.ID, o.Session.Route, o.Session.Profile.Name)}
	if !o.Session.Shared && o.Session.Profile.Scripted {
		lines[0] = "Session " + o.Session.ID // nobody else sees it, and every tool is as described
	}
	if command := o.Session.Runner; o.Session.Building && command != nil && command.Name() != "" {
		lines[0] = fmt.Sprintf("Session %s (%s): %s has not run the program yet.", o.Session.ID, o.Session.Route, oneLine(command.Name()))
	} else if o.Session.Building {
		lines[0] = fmt.Sprintf("Session %s (%s) is being built.", o.Session.ID, o.Session.Route)
	}
	for i, b := range all {
		if o.Scene != nil && b.Path+b.BoundPath == o.Shown.Path {
			all[i].Stale = nil // the stop's report warns of it
		}
	}
	surprising := slices.DeleteFunc(all, func(b breakpoints.Breakpoint) bool {
		return b.Owner == breakpoints.Person || !b.Answered || o.Status.State == debugger.Exited || (b.Bound && !b.Foreign && !moved(b) && b.Stale == nil)
	})
	for _, breakpoint := range inspect.Of(inspect.Window{Count: maxListed}, surprising) {
		lines = append(lines, w.Breakpoint(breakpoint))
	}
	if more := len(surprising) - maxListed; more > 0 {
		lines = append(lines, fmt.Sprintf("And %d more; see list_breakpoints.", more))
	}
	return strings.Join(append(lines, w.Observation(o)), "\n")
}
