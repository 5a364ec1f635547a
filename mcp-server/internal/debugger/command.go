package debugger

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// CommandResult is a raw command's output.
type CommandResult struct {
	Output string
	// SelectedFrame is set when the command changed the debugger's own selected frame.
	SelectedFrame bool
	// ResumedFrom is the stop that the command left, or AnyStop if the program stayed.
	ResumedFrom int
}

// Command runs a raw debugger command in the selected frame.
func (s *Session) Command(ctx context.Context, selector Selector, text string) (CommandResult, error) {
	if err := checkText("command", strings.TrimSpace(text)); err != nil {
		return CommandResult{}, err
	}
	if s.Profile.CommandRequest == nil && !s.Shared {
		return CommandResult{}, s.cannot("run debugger commands")
	} else if s.Profile.CommandRequest == nil {
		return CommandResult{}, fmt.Errorf("session %s is of type %q, which takes no LLDB commands; "+
			"use debugger_listStackFrames and debugger_listVariables, or debug with type \"lldb\"", s.ID, s.Profile.Name)
	}
	if interactive := s.Profile.Interactive; interactive != nil && interactive(text) {
		return CommandResult{}, errors.New("that command would wait for more lines from a terminal; " +
			"put all of it on one line, with its code after it, or use stop_debugging to quit")
	}
	stop, err := s.StopIn(s.SettledStatus(ctx))
	if err != nil {
		return CommandResult{}, err
	}
	frame, err := stop.Frame(ctx, selector)
	if err != nil {
		return CommandResult{}, err
	}
	if s.Profile.IgnoresCommandFrame {
		if err := stop.Script(ctx, "select", frame.request(nil), nil); err != nil && !errors.Is(err, ErrNoScript) {
			return CommandResult{}, err
		}
	}
	before := s.moment(ctx)
	output, err := s.backend.Command(ctx, stop.Number, text, &frame.id)
	if message, refused := refusal(err); refused {
		return CommandResult{}, fmt.Errorf("the command failed: %s\nThe command `help` lists the commands, and `help NAME` explains one", adapter.TrimError(message))
	} else if err != nil {
		return CommandResult{}, err
	}
	result := CommandResult{Output: output, SelectedFrame: adapter.SelectsFrame(text) && s.Profile.Scripted && !s.Profile.IgnoresCommandFrame}
	if status := s.Status(); status.State != Stopped || status.Stop != stop.Number || s.moment(ctx) != before {
		result.ResumedFrom = stop.Number
	}
	return result, nil
}

// moment tells whether a command resumed the program, as the adapter's event may trail its answer.
func (s *Session) moment(ctx context.Context) string {
	var answer struct{ Moment string }
	_ = s.Script(ctx, AnyStop, "moment", nil, &answer) // without it, the session's status must do
	return answer.Moment
}
