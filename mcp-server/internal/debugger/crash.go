package debugger

import (
	"context"
	"log/slog"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"github.com/google/go-dap"
)

// runtimeReportLines is how far back in the output a runtime's report is looked for.
const runtimeReportLines = 1000

// Trail is a stack from the program's past, such as where a block was freed.
type Trail struct {
	Event string
	// Frames are the user's own, innermost first.
	Frames []Frame
}

// RecordedFrame makes a frame of one that a runtime wrote down. It has no variables.
func (s *Stop) RecordedFrame(function, path string, line int) Frame {
	frame := s.newFrame(Position{}, dap.StackFrame{Name: function, Source: &dap.Source{Path: filepath.Clean(path)}, Line: line})
	frame.Variables = nil
	return frame
}

// OutputFrom returns the output from the last recent line that matches.
func (s *Session) OutputFrom(first *regexp.Regexp) []OutputLine {
	total := s.Output(Window{}, "").Total
	lines := s.Output(Window{Start: max(total-runtimeReportLines, 0), Count: runtimeReportLines}, "").Lines
	for i, line := range slices.Backward(lines) {
		if first.MatchString(line.Text) {
			return lines[i:]
		}
	}
	return nil
}

// Summarised ends the report's output before a line, since the scene tells the rest in fewer words.
func (scene *Scene) Summarised(from int) {
	wanted := max(from-scene.firstNewLine, 0)
	shown := min(wanted, stopLines)
	output := scene.Stop.Session.Output(Window{Start: from - shown, Count: shown}, "")
	// Runtimes set their reports off with a blank line or a rule.
	for last := len(output.Lines) - 1; last >= 0 && separator.MatchString(output.Lines[last].Text); last-- {
		output.Lines = output.Lines[:last]
	}
	output.Skipped = wanted - shown
	scene.OwnOutput = &output
}

var separator = regexp.MustCompile(`^(={18,}|AddressSanitizer:DEADLYSIGNAL)?$`)

// ShowCallersLocals is for a stack overflow, whose newest frame may not have stored its variables yet.
func (scene *Scene) ShowCallersLocals(ctx context.Context) {
	callers := scene.Stack.Frames[scene.Shown.Frame+1:]
	caller := slices.IndexFunc(callers, func(frame Frame) bool { return !frame.Library })
	if scene.Shown.Frame > 0 || caller < 0 {
		return
	}
	if locals, err := scene.Stop.Variables(ctx, callers[caller], Locals, Shape{Depth: reportDepth}); err == nil {
		scene.Locals, scene.LocalsOf = locals, &callers[caller]
	}
}

// fatalStop is a stop at a signal that the program does nothing about.
type fatalStop struct {
	stop, number int
	name         string
}

// MarkFatal notes that resuming from this stop delivers a signal that kills.
func (s *Stop) MarkFatal(number int, name string) {
	s.Session.mu.Lock()
	defer s.Session.mu.Unlock()
	s.Session.fatal = fatalStop{s.Number, number, name}
}

// explainExit corrects the exit codes that LLDB makes up. The caller holds s.mu.
func (s *Session) explainExit(status Status) Status {
	switch code, fatal := status.ExitCode, s.fatal; {
	case s.stranded != nil && status.State == Exited:
		status.ExitCode, status.Signal, status.Lost = s.stranded.code, s.stranded.signal, ""
	case code == nil:
	case fatal.name != "" && status.Stop == fatal.stop && *code == fatal.number:
		status.ExitCode, status.Signal = nil, fatal.name
	case *code == -1 && s.Profile.Scripted && runtime.GOOS != "windows": // only there can a program exit with that
		status.ExitCode, status.Lost = nil, "the debugger lost the program: it, or the debug server, was killed from outside"
	}
	return status
}

// lastSignal is the highest number that a signal has.
const lastSignal = 64

// Killer names the signal that an exit code stands for, if it does. The adapter must still be there.
func (s *Session) Killer(ctx context.Context, code int) string {
	if killer := s.Profile.Killer; killer != nil {
		return killer(func(command string, args arguments, body any) error {
			return s.backend.Request(ctx, AnyStop, command, args, body)
		}, code)
	}
	var answer struct{ Signal string }
	if code > 0 && code <= lastSignal {
		if err := s.Script(ctx, AnyStop, "killer", arguments{}, &answer); err != nil {
			slog.Debug("cannot tell an exit code from a signal", "session", s.ID, "error", err)
		}
	}
	return answer.Signal
}
