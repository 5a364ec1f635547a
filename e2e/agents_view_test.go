package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// These tests go by what the person sees of an agent on the screen.

const (
	focusAgents     = "Run and Debug: Focus on Agents View"
	clearCalls      = "MCP Debugger Bridge: Clear Calls and Findings"
	checkbox        = ".monaco-checkbox"
	breakpointsPane = ".debug-breakpoints .monaco-list-row"
)

func button(title string) string { return fmt.Sprintf(`.action-label[aria-label^=%q]`, title) }

// besideTheView begins a test with an empty Agents view.
func besideTheView(t *testing.T) *script {
	t.Helper()
	s := inEditor.begin(t)
	s.person.RunCommand(focusAgents)
	s.person.RunCommand(clearCalls)
	return s
}

func (s *script) sees(rows ...string) {
	s.t.Helper()
	for _, row := range rows {
		s.person.AwaitText(harness.AgentsView, row)
	}
}

func (s *script) awaitNone(what string, read func() []string) {
	s.t.Helper()
	harness.MustAwait(s.t, what+" to go", func() error {
		if shown := read(); strings.Contains(strings.Join(shown, "\n"), what) {
			return fmt.Errorf("it shows %q", shown)
		}
		return nil
	})
}

func (s *script) seesNo(row string) {
	s.t.Helper()
	s.awaitNone(row, func() []string { return s.person.Texts(harness.AgentsView) })
}

func (s *script) clicks(row, part string) {
	s.t.Helper()
	s.must(s.person.ClickIn(harness.AgentsView, row, part))
}

func (s *script) awaitNote(mark, text string) {
	s.t.Helper()
	want := fmt.Sprintf("%d: %s", s.program.MustMark(s.t, mark).Line, text)
	harness.MustAwait(s.t, "the note "+want, func() error {
		notes, err := s.person.SourceNotes()
		if err != nil || slices.Contains(notes, want) {
			return err
		}
		return fmt.Errorf("it shows %q", notes)
	})
}

func (s *script) chooseInMenu(item string) {
	s.t.Helper()
	s.person.Click(harness.StatusBar, "MCP")
	s.person.Click(harness.Menu, item)
}

// addsToRule has the person type at the end of the rule of the agent's breakpoint or logpoint.
func (s *script) addsToRule(mark, kind, rule, more string) {
	s.t.Helper()
	s.person.OpenFile(s.program.MustMark(s.t, mark))
	s.awaitNote(mark, "◆ harness’s "+kind)
	s.person.RunCommand("Debug: Edit Breakpoint")
	s.person.AwaitText(".breakpoint-widget .monaco-editor.focused", rule)
	s.must(s.person.Press(kb.End))
	s.must(s.person.Press(more + kb.Enter))
}

// awaitListedAsWritten reads VS Code's own list, which has each rule in its row's label for screen readers.
func (s *script) awaitListedAsWritten(rules ...string) {
	s.t.Helper()
	harness.MustAwait(s.t, "the rules in the Breakpoints view", func() error {
		labels, err := s.person.Attributes(breakpointsPane, "aria-label")
		all := strings.Join(labels, "\n")
		if err != nil || (!strings.Contains(all, "/py") && !slices.ContainsFunc(rules, func(rule string) bool { return !strings.Contains(all, rule) })) {
			return err
		}
		return fmt.Errorf("it shows %q", labels)
	})
}

func TestTheViewShowsCallsAndFindings(t *testing.T) {
	s := besideTheView(t)
	s.sees("harness") // before any call
	s.person.AwaitText(harness.StatusBar, "· 1 agent")

	s.OK("start_debugging", args{"fileFullPath": s.build("count.c"), "where": "headless", "breakpoints": []string{s.at("done")}, "stopOnEntry": true})
	s.sees("Headless session of count-c", "Breakpoint at "+s.at("done"))
	const link = "[go](command:workbench.action.closeWindow) $(zap) **x**"
	s.OK("trace_execution", args{"locations": []string{s.at("body")}, "expressions": []string{"i", "p->sum"}})
	s.sees("Traced " + s.at("body") + ": 10 hits")
	s.seesNo("Trace at") // which moves the rows as it goes
	s.clicks("Traced", "")
	s.awaitNote("body", "i = 9, p->sum = 36 (last of 10 hits)")
	s.awaitNote("done", "◆ harness’s breakpoint")
	s.OK("add_logpoint", s.line("body", args{"logMessage": "``` " + link}))
	s.awaitNote("body", "◆ harness’s logpoint")
	t.Cleanup(func() { s.person.SetSettings(nil) })
	s.person.SetSettings(harness.Settings{"editor.hover.enabled": "on"})
	s.person.OpenFile(s.program.MustMark(t, "body"))
	s.must(s.person.Press(kb.End))
	s.person.RunCommand("Show or Focus Hover")
	s.person.AwaitText(harness.Hover, "hit 9: i = 8, p->sum = 28")
	s.person.AwaitText(harness.Hover, "``` "+link)
	s.must(s.person.Press(kb.Escape))
	s.OK("remove_breakpoint", s.line("body", nil))

	s.OK("find_writes", args{"expression": "p->sum"})
	s.sees("Ran the program again for the writes to p->sum: ")
	s.awaitNote("body", "last write: p->sum = 45")

	s.OK("evaluate_expression", args{"expressions": []string{`"` + link + `"`, `"AKIAIOSFODNN7EXAMPLE"`}})
	s.sees(link)
	s.clicks("Evaluated", button("Open Reply"))
	s.person.AwaitText(".part.editor .view-line", "<masked, length 20>")
	mustNotSay(t, strings.Join(slices.Concat(s.person.Texts(harness.AgentsView), s.person.Texts(".part.editor .view-line")), "\n"), "AKIA")

	s.clicks("Breakpoint at", checkbox)
	mustSay(t, s.hears("The person disabled breakpoint"), "disabled (yours)")
	s.clicks("Headless session", button("End Session"))
	s.hears("The person ended session")
	s.seesNo("Headless session")
	s.must(s.Close())
	s.sees("not connected")
	s.person.Click(harness.StatusBar, "MCP")
	harness.MustAwait(t, "the menu's advice", func() error {
		hints, err := s.person.Attributes(".quick-input-box input", "placeholder")
		if err != nil || strings.Contains(strings.Join(hints, ""), "No agent is connected") {
			return err
		}
		return fmt.Errorf("it says %q", hints)
	})
	s.person.Click(harness.Menu, "Show the Agents View")
}

func TestThePersonSeesAndEndsASecondRun(t *testing.T) {
	s := besideTheView(t)
	s.build("twice.c", "-pthread", "-w")
	s.startAct("slow")
	writes := s.inBackground("find_writes", args{"expression": "state"})
	s.sees("Running the program again for the writes to state")
	s.clicks("Second run of", button("End Session"))
	mustSay(t, (<-writes).Text, "The person ended the second run")
	s.seesNo("Second run of")
}

func TestThePersonControlsWhatTheAgentHid(t *testing.T) {
	s := besideTheView(t)
	s.OK("start_debugging", args{"fileFullPath": s.build("tally.c"), "args": []string{"wait"}, "breakpoints": []string{s.at("call")}})
	s.OK("add_watchpoint", args{"expression": "tally.sum"})
	s.sees("Added watchpoint on tally.sum")
	s.clicks("Watchpoint on tally.sum", checkbox)
	s.hears("The person disabled watchpoint")
	mustSay(t, s.OK("continue_execution", args{"until": s.at("body") + " if i == 3"}), "reached the until location")
	s.sees("Continued until")
	s.clicks("Watchpoint on tally.sum", checkbox)
	s.hears("The person enabled watchpoint")
	mustSay(t, s.OK("continue_execution", nil), "Old: 3, new: 6")

	s.person.AwaitStop()
	s.person.RemoveAllBreakpoints()
	s.seesNo("Watchpoint on")
	mustSay(t, s.OK("continue_execution", args{"until": s.at("last") + " if i == 6"}), "The person removed watchpoint", "reached the until location")

	// Read-only takes a watchpoint out of the person's way, and an assignment counts as driving.
	s.OK("add_watchpoint", args{"expression": "tally->sum"})
	s.person.AwaitStop()
	s.person.RunCommand("Disable All Breakpoints") // sends the same empty lists as Remove All
	s.person.StepOver()
	s.awaitNone("agent driving", func() []string { return s.person.Texts(harness.StatusBar) })
	s.OK("evaluate_expression", args{"expression": "passes = 9"})
	s.person.AwaitText(harness.StatusBar, "agent driving")
	s.sees("Watchpoint on tally->sum")
	t.Cleanup(func() { s.person.SetSettings(nil) })
	s.chooseInMenu("Make Agents Read-Only")
	s.seesNo("Watchpoint on")
	s.person.SetBreakpoint(s.program.MustMark(t, "print"))
	if shown := s.person.Continue(); shown.Line != s.program.MustMark(t, "print").Line {
		t.Errorf("the program stopped at %+v", shown)
	}
	s.chooseInMenu("Give Agents Full Access")
	s.awaitNone("read-only", func() []string { return s.person.Texts(harness.StatusBar) })

	traced := s.inBackground("trace_execution", args{"locations": []string{s.at("wait")}, "expressions": []string{"result"}})
	s.sees("Tracing " + s.at("wait"))
	s.clicks("Trace at "+s.at("wait"), button("Remove"))
	s.seesNo("Trace at")
	s.clicks("Tracing "+s.at("wait"), button("Cancel Call"))
	mustSay(t, (<-traced).Text, "The person removed the trace", "the person cancelled this call")
	s.sees(": you cancelled it")
}

func TestThePersonEditsAnAgentsLogpoint(t *testing.T) {
	s := besideTheView(t)
	s.build("count.c")
	s.OK("add_breakpoint", s.line("body", args{"condition": "p->sum == 21"}))
	s.OK("add_logpoint", s.line("done", args{"logMessage": "old {p->sum}"}))
	s.awaitListedAsWritten("p->sum == 21", "old {p->sum}")
	s.sees("Added logpoint")

	s.clicks("Breakpoint at", checkbox)
	mustSay(t, s.hears("The person disabled breakpoint"), "if p->sum == 21: disabled (yours)")
	s.addsToRule("done", "logpoint", "old {p->sum}", " and now last")
	mustSay(t, s.hears("The person edited breakpoint"), "theirs now")
	s.seesNo("Logpoint at")
	mustSay(t, s.OK("start_debugging", args{"fileFullPath": s.program.Path, "stopOnEntry": false}), "old 45 and now last", "Exited with code 0")
}

func TestThePersonIsToldOfAnEditThatCannotBeRead(t *testing.T) {
	s := besideTheView(t)
	s.build("count.c")
	s.OK("add_breakpoint", s.line("body", args{"condition": "i == 4"}))
	s.addsToRule("body", "breakpoint", "i == 4", " + nosuch ")
	s.hears("The person edited breakpoint")
	s.person.Debug(harness.LLDB(s.program.Path))
	s.person.AwaitStop()
	s.person.RunCommand("Debug Console: Focus on Debug Console View")
	s.person.AwaitText(harness.DebugConsole, "could not be evaluated")
}

func TestTheAgentReadsThePersonsTerminal(t *testing.T) {
	s := besideTheView(t)
	s.build("tally.c")
	launch := harness.LLDB(s.program.Path).With("terminal", "integrated").With("args", []string{"ask"})
	s.person.SetBreakpoint(s.program.MustMark(t, "print"))
	s.person.Debug(launch)
	s.OK("wait_for_stop", nil)
	mustSay(t, s.OK("step_over", nil), "Output: result 90")
	exit := s.inBackground("continue_execution", nil)
	s.must(s.person.ClickIn(harness.Terminal, "ODD=", ""))
	s.person.AwaitText(".terminal-wrapper.active .xterm.focus .xterm-rows", "ODD=")
	for _, echo := range []string{"^C", "^C^C"} { // a terminal drops unread output at each, the last echo too
		s.must(s.person.Press("c", chromedp.ModifierCtrl))
		s.person.AwaitText(harness.Terminal, echo)
	}
	s.must(s.person.PressInTerminal("typed" + kb.Enter))
	mustSay(t, (<-exit).Text, "code 3", "got typed")
	s.person.AwaitText(harness.Terminal, "got typed")
	s.person.AwaitEnd()

	t.Cleanup(func() { s.person.SetSettings(nil) })
	s.person.SetSettings(harness.Settings{"mcpDebugger.programOutput": "private"})
	s.person.OpenFile(s.program.MustMark(t, "print"))
	s.person.Debug(launch.With("args", []string{"end"}))
	s.OK("wait_for_stop", nil)
	mustSay(t, s.OK("get_output", nil), "terminal", "Agents view")
	t.Cleanup(func() { s.must(os.RemoveAll(filepath.Join(s.folder, ".vscode", "settings.json"))) })
	harness.MustAwait(t, "the click to be taken", func() error { // VS Code ignores one on a row that it is drawing
		if shown := s.person.Texts(harness.Notifications); !strings.Contains(strings.Join(shown, "\n"), "From the next run") {
			s.clicks("Let agents read the next run", "")
			return fmt.Errorf("it shows %q", shown)
		}
		return nil
	})
	reply := s.OK("continue_execution", nil)
	mustSay(t, reply, "code 3", "terminal")
	mustNotSay(t, reply, "printed nothing")
	s.person.AwaitEnd()
	s.person.Debug(nil)
	s.OK("wait_for_stop", nil)
	mustSay(t, s.OK("continue_execution", nil), "code 3", "result 90")
}
