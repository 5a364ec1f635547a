package debugger

import (
	"context"
	"fmt"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// CommandResult is a raw command's output.
type CommandResult struct {
	Output string
	// SelectedFrame is set when the command changed the debugger's own selected frame.
	SelectedFrame bool
}

// Command runs a raw debugger command, in the selected frame if the program is stopped.
func (s *Session) Command(ctx context.Context, selector Selector, text string) (CommandResult, error) {
	if err := checkText("command", strings.TrimSpace(text)); err != nil {
		return CommandResult{}, err
	}
	if s.Profile.CommandRequest == nil {
		return CommandResult{}, fmt.Errorf("session %s is of type %q, which takes no LLDB commands; "+
			"use debugger_listStackFrames and debugger_listVariables, or debug with type \"lldb\"", s.ID, s.Profile.Name)
	}
	stop, err := s.CurrentStop()
	if err != nil {
		return CommandResult{}, err
	}
	frame, err := stop.Frame(ctx, selector)
	if err != nil {
		return CommandResult{}, err
	}
	output, err := s.backend.Command(ctx, stop.Number, text, &frame.id)
	if message, refused := refusal(err); refused {
		return CommandResult{}, fmt.Errorf("the command failed: %s\nThe command `help` lists the commands, and `help NAME` explains one", adapter.TrimError(message))
	}
	return CommandResult{Output: output, SelectedFrame: adapter.SelectsFrame(text)}, err
}
