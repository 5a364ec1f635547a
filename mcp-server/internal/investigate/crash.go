package investigate

import (
	"context"
	"errors"
	"log/slog"
	"regexp"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// crashDepth is how many callers are read: enough to see a long recursion repeat, or a runtime's frames end.
const crashDepth = 40

// crashFacts is what the script establishes about a stop. Kind is empty if it is no crash.
type crashFacts struct {
	// Type is an exception's, or the sanitizer's name.
	adapter.Crash
	// Null names the null pointers on the user's line that fit Address.
	Null []string
	// Report is a sanitizer's text.
	Report string
}

// A diagnosis is a crash in words.
type diagnosis struct {
	crashFacts
	cause   string
	details []string
	trails  []debugger.Trail
	// retold is the output that says the same.
	retold []debugger.OutputLine
	// fromOutput is set when only the program's output has the message.
	fromOutput bool
}

func diagnose(ctx context.Context, stop *debugger.Stop, mayCall bool) (d diagnosis) {
	if slices.Contains([]string{"step", "pause", "data breakpoint"}, stop.Reason) {
		return d
	}
	err := stop.Script(ctx, "crash", map[string]any{"thread": stop.ThreadID, "mayCall": mayCall}, &d.crashFacts)
	if errors.Is(err, debugger.ErrNoScript) {
		d.Crash, err = stop.AdapterCrash(ctx)
		d.fromOutput = true
	}
	if err != nil {
		slog.Warn("the cause of a stop could not be read, so the adapter's words stand", "error", err)
	}
	switch d.Kind {
	case "":
		return d
	case adapter.NamedCrash:
		d.cause = d.withMessage(d.Type, d.Message)
	case "sanitizer":
		d.wordSanitizer(stop)
	case "panic":
		d.wordPanic(stop.Session)
	case "throw", "uncaught", "terminate":
		d.wordException(stop.Session)
	case "assert", "heap", "abort":
		d.wordAbort(stop.Session)
	default:
		d.wordSignal(stop.Description)
	}
	switch d.Disposition {
	case "handled":
		d.cause += "; handled by the program"
		d.details = append(d.details, "Its handler runs when you continue.")
	case "ignored":
		d.cause += "; ignored by the program"
	}
	return d
}

// CrashCause names the signal, exception or panic at a stop, without running code. It is empty at any other.
func CrashCause(ctx context.Context, stop *debugger.Stop) string {
	return diagnose(ctx, stop, false).cause
}

func explainCrash(ctx context.Context, scene *debugger.Scene) {
	stop := scene.Stop
	if strings.HasSuffix(stop.Reason, "breakpoint") && scene.Reached != "race" && !scene.Stack.Frames[0].Library {
		return
	}
	d := diagnose(ctx, stop, true)
	if d.cause == "" {
		return
	}
	scene.Cause, scene.Details, scene.Trails = d.cause, append(scene.Details, d.details...), d.trails
	if len(d.retold) > 0 {
		scene.Summarised(d.retold[0].Number)
	}
	if d.Disposition == "default" && d.Signal != "SIGTRAP" { // LLDB keeps SIGTRAP from the program
		stop.MarkFatal(d.Number, d.Signal)
	}
	if d.Kind == "stackOverflow" {
		scene.ShowCallersLocals(ctx)
	}
	if scene.Stack.More {
		if deeper, err := stop.Stack(ctx, scene.Stack.ThreadID, debugger.Window{Count: scene.Shown.Frame + crashDepth}); err == nil && len(deeper.Frames) > scene.Shown.Frame {
			scene.Stack = deeper
		}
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
		if message == "" && (d.Signal != "" || d.fromOutput) { // an abort follows its own message at once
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
	terminateCalled = regexp.MustCompile(`^terminate called `)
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
	if d.fromOutput && d.Kind != "throw" {
		d.readException(session)
	}
	exception := strings.TrimSpace("C++ exception " + d.Type)
	switch {
	case d.Kind == "throw":
		d.cause = exception + " thrown, may be caught"
	case d.Kind == "uncaught":
		d.cause = "SIGABRT, uncaught " + exception
	case d.Type != "":
		d.cause = "SIGABRT, std::terminate called during " + exception
	default:
		d.cause = "SIGABRT, std::terminate called"
	}
	d.cause = d.withMessage(d.cause, d.Message)
	if d.Kind != "throw" && d.Message != "" {
		d.retold = session.OutputFrom(terminateCalled)
	}
}

var assertion = regexp.MustCompile("(?s)Assertion [`'](.*)' failed")

func (d *diagnosis) wordAbort(session *debugger.Session) {
	message := strings.TrimSpace(d.Message)
	if message != "" {
		if printed := session.OutputFrom(regexp.MustCompile("^" + regexp.QuoteMeta(message) + "$")); len(printed) == 1 {
			d.retold = printed
		}
	}
	switch {
	case d.Kind == "assert":
		if match := assertion.FindStringSubmatch(message); match != nil {
			message = match[1]
		}
		d.cause = d.withMessage("SIGABRT, assertion failed", message)
	case d.Kind == "heap":
		d.cause = d.withMessage("SIGABRT, the allocator found heap corruption", message)
		d.details = append(d.details, "The damage may be older than this call; a build with -fsanitize=address stops where it is done.")
	case message != "":
		d.cause = d.withMessage("SIGABRT, aborted by the C library", message)
	default:
		d.cause = "SIGABRT, abort called"
	}
}
