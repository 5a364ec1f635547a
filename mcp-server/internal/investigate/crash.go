package investigate

import (
	"context"
	"log/slog"
	"regexp"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// crashDepth is how many callers are read: enough to see a long recursion repeat, or a runtime's frames end.
const crashDepth = 40

// A diagnosis is a crash in words.
type diagnosis struct {
	inspect.Crash
	cause   string
	details []string
	trails  []debugger.Trail
	// retold is the output that says the same.
	retold []debugger.OutputLine
}

func diagnose(ctx context.Context, stop *debugger.Stop, mayCall bool) (d diagnosis) {
	if slices.Contains([]debugger.Cause{debugger.CauseStep, debugger.CausePause, debugger.CauseWatchpoint}, stop.Cause) {
		return d
	}
	var err error
	if d.Crash, err = stop.Crash(ctx, mayCall); err != nil {
		slog.Warn("the cause of a stop could not be read, so the adapter's words stand", "error", err)
	}
	switch d.Kind {
	case "":
		return d
	case indebugger.CrashNamed:
		d.cause = d.withMessage(d.Type, d.Message)
	case indebugger.CrashWindows:
		d.wordWindows(stop.Session.Origin)
	case indebugger.CrashSanitizer:
		d.wordSanitizer(stop)
	case indebugger.CrashTest:
		d.wordTestFailure(stop)
	case indebugger.CrashPanic:
		d.wordPanic(stop.Session)
	case indebugger.CrashThrow, indebugger.CrashUncaught, indebugger.CrashTerminate:
		d.wordException(stop.Session)
	case indebugger.CrashAssert, indebugger.CrashHeap, indebugger.CrashAbort:
		d.wordAbort(stop.Session)
	default:
		d.wordSignal(stop.Description)
	}
	switch d.Disposition {
	case indebugger.SignalHandled:
		d.cause += "; handled by the program"
		d.details = append(d.details, "Its handler runs when you continue.")
	case indebugger.SignalIgnored:
		d.cause += "; ignored by the program"
	default:
	}
	return d
}

// CrashCause names the signal, exception or panic at a stop, without running code. It is empty at any other.
func CrashCause(ctx context.Context, stop *debugger.Stop) string {
	return diagnose(ctx, stop, false).cause
}

func explainCrash(ctx context.Context, scene *debugger.Scene) {
	stop := scene.Stop
	if stop.Cause == debugger.CauseAttach { // a stub holds its program as if by SIGTRAP
		return
	}
	if stop.Cause == debugger.CauseBreakpoint && stop.Landmark != indebugger.AtRace && stop.Landmark != indebugger.AtFailure && !scene.Stack.Frames[0].Library {
		return
	}
	d := diagnose(ctx, stop, true)
	if d.cause == "" {
		return
	}
	scene.Explanation, scene.Details, scene.Trails = d.cause, append(scene.Details, d.details...), d.trails
	if len(d.retold) > 0 {
		scene.Summarised(d.retold[0].Number)
	}
	if d.Disposition == indebugger.SignalDefault && d.Signal != "SIGTRAP" { // LLDB keeps SIGTRAP from the program
		stop.MarkFatal(d.Crash.Crash)
	}
	if scene.IsOverflow = d.Kind == indebugger.CrashStackOverflow; scene.IsOverflow {
		showCallersLocals(ctx, scene)
	}
	if scene.Stack.More {
		if deeper, err := stop.Stack(ctx, scene.Stack.ThreadID, inspect.Window{Count: scene.Shown.Frame + crashDepth}); err == nil && len(deeper.Frames) > scene.Shown.Frame {
			scene.Stack = deeper
		}
	}
}

// showCallersLocals is for a stack overflow, whose newest frame may not have stored its variables yet.
func showCallersLocals(ctx context.Context, scene *debugger.Scene) {
	callers := scene.Stack.Frames[scene.Shown.Frame+1:]
	caller := slices.IndexFunc(callers, func(frame inspect.Frame) bool { return !frame.Library })
	if scene.Shown.Frame > 0 || caller < 0 {
		return
	}
	if locals, err := scene.Stop.Variables(ctx, callers[caller], inspect.Locals, inspect.ReportShape); err == nil {
		scene.Locals, scene.LocalsOf = locals, &callers[caller]
	}
}

var (
	rustPanic = regexp.MustCompile(`^thread '.*' (\(\d+\) )?panicked at .*:$`)
	zigPanic  = regexp.MustCompile(`^(?:thread \d+ )?panic: (.*)`)
	rustAfter = regexp.MustCompile(`^(note: run with|stack backtrace:)`)
)

// wordPanic prefers the message in memory: the output may be out of reach, or hold an older panic.
func (d *diagnosis) wordPanic(session *debugger.Session) {
	message := d.Message
	firstLine, _, _ := strings.Cut(message, "\n")
	if printed := session.OutputFrom(rustPanic); len(printed) > 1 {
		if message == "" && (d.Signal != "" || d.MessageInOutput) { // an abort follows its own message at once
			var lines []string
			for _, line := range printed[1:] {
				if rustAfter.MatchString(line.Text) {
					break
				}
				lines = append(lines, line.Text)
			}
			message, firstLine = strings.Join(lines, "\n"), printed[1].Text
		}
		if printed[1].Text == firstLine {
			d.retold = printed
		}
	} else if printed := session.OutputFrom(zigPanic); len(printed) > 0 && message != "" && strings.HasSuffix(printed[0].Text, firstLine) {
		d.retold = printed
		d.pointToReport()
	}
	d.cause = d.withMessage("panic", message)
}

var (
	terminateCalled = regexp.MustCompile(`^(terminate called |libc\+\+abi: terminating )`)
	terminateType   = regexp.MustCompile(`^terminate called after throwing an instance of '(.*)'$`)
)

// readException takes the type and message from what the C++ library printed before it aborted.
func (d *diagnosis) readException(session *debugger.Session) {
	printed := session.OutputFrom(terminateType)
	if len(printed) > 0 {
		d.Type = terminateType.FindStringSubmatch(printed[0].Text)[1]
	}
	var lines []string
	for _, line := range printed[min(1, len(printed)):] {
		lines = append(lines, line.Text)
	}
	if message, found := strings.CutPrefix(strings.Join(lines, "\n"), "  what():"); found {
		d.Message = message
	}
}

func (d *diagnosis) wordException(session *debugger.Session) {
	if d.MessageInOutput && d.Kind != indebugger.CrashThrow {
		d.readException(session)
	}
	exception := strings.TrimSpace("C++ exception " + d.Type)
	switch {
	case d.Kind == indebugger.CrashThrow:
		d.cause = exception + " thrown, may be caught"
	case d.Kind == indebugger.CrashUncaught:
		d.cause = "SIGABRT, uncaught " + exception
	case d.Type != "":
		d.cause = "SIGABRT, std::terminate called during " + exception
	default:
		d.cause = "SIGABRT, std::terminate called"
	}
	d.cause = d.withMessage(d.cause, d.Message)
	if d.Kind != indebugger.CrashThrow && d.Message != "" {
		d.retold = session.OutputFrom(terminateCalled)
	}
}

// assertion has the condition in its first group with glibc, and in its second on macOS.
var assertion = regexp.MustCompile("(?s)Assertion [`'](.*)' failed|^Assertion failed: \\((.*)\\), (?:function|file) ")

func (d *diagnosis) wordAbort(session *debugger.Session) {
	message := strings.TrimSpace(d.Message)
	if message != "" {
		if printed := session.OutputFrom(regexp.MustCompile("^" + regexp.QuoteMeta(message) + "$")); len(printed) == 1 {
			d.retold = printed
		}
	}
	switch {
	case d.Kind == indebugger.CrashAssert:
		if match := assertion.FindStringSubmatch(message); match != nil {
			message = match[1] + match[2]
		}
		d.cause = d.withMessage("SIGABRT, assertion failed", message)
	case d.Kind == indebugger.CrashHeap:
		d.cause = d.withMessage("SIGABRT, the allocator found heap corruption", message)
		d.details = append(d.details, "The damage may be older than this call; a build with -fsanitize=address stops where it is done.")
	case message != "":
		d.cause = d.withMessage("SIGABRT, aborted by the C library", message)
	default:
		d.cause = "SIGABRT, abort called"
	}
}
