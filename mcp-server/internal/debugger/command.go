package debugger

import (
	"context"
	"slices"
	"strings"
)

// A Command is what runs a session's program, where the debugger does not. It may outlast the session.
type Command interface {
	// Name is that of the command in via. It is empty when the command is the program itself.
	Name() string
	// FlushOutput returns once Session.Print has had all that it wrote so far.
	FlushOutput()
	// Account gives it a moment to end after the program, and says what became of it and of its other processes.
	Account(ctx context.Context) []string
}

// Succeed makes a session go on from the stand-in that held its id, with the same output.
func (info *Info) Succeed(standIn *Session) {
	info.Runner, info.earlierOutput = standIn.Runner, standIn.output
}

// EndedByItself is false for a program that was ended by the agent, the person or a failure.
func (status Status) EndedByItself() bool {
	return (status.ExitCode != nil || status.Signal != "") && !slices.Contains([]string{"disconnect", "terminate", "restart"}, status.Move.Command)
}

// otherProcesses says, at an exit, what became of the program's children and of its command.
func (s *Session) otherProcesses(ctx context.Context, status Status) []string {
	switch {
	case !status.EndedByItself():
		return s.Outliving()
	case s.Runner == nil:
		return s.childNotes(Exited)
	default:
		return append(s.childNotes(Exited), s.Runner.Account(ctx)...)
	}
}

// withOutput adds, to the reason that a session could not start, the last lines that its command printed.
func (s *Session) withOutput(failure string, output Output) string {
	if s.Runner == nil || len(output.Lines) == 0 {
		return failure
	}
	lines := []string{failure, "Its last output (get_output has all):"}
	for _, line := range output.Lines {
		lines = append(lines, "  "+line.Text)
	}
	return strings.Join(lines, "\n")
}
