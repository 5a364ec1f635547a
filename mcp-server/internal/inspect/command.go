package inspect

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// CommandResult is a raw command's output.
type CommandResult struct {
	Output string
	// SelectedFrame is set when the command changed the debugger's own selected frame.
	SelectedFrame bool
	// Resumed is set when the program has left the stop.
	Resumed bool
}

// CheckCommand refuses a raw command that the adapter cannot run.
func (d *Debuggee) CheckCommand(text string) error {
	switch {
	case d.Profile.CommandRequest == nil && d.Shared:
		return fmt.Errorf("this session is of type %q, which takes no LLDB commands; "+
			"use debugger_listStackFrames and debugger_listVariables, or debug with type \"lldb\"", d.Profile.Name)
	case d.Profile.CommandRequest == nil:
		return d.cannot("run debugger commands")
	case d.Profile.Interactive != nil && d.Profile.Interactive(text):
		return errors.New("that command would wait for more lines from a terminal; " +
			"put all of it on one line, with its code after it, or use stop_debugging to quit")
	}
	return CheckText("command", strings.TrimSpace(text))
}

// Command runs a raw command, which CheckCommand has passed, in a frame.
func (s *Stop) Command(ctx context.Context, frame Frame, text string) (CommandResult, error) {
	return s.inspector.command(ctx, s, frame, text)
}

func (p plainDAP) command(ctx context.Context, s *Stop, frame Frame, text string) (CommandResult, error) {
	output, err := p.Command(ctx, s.Number, Command{Text: text, FrameID: &frame.id})
	if message, refused := Refusal(err); refused {
		err = fmt.Errorf("the command failed: %s\nThe command `help` lists the commands, and `help NAME` explains one", adapter.TrimError(message))
	}
	return CommandResult{Output: output, Resumed: !p.Session.IsAt(s.Number)}, err
}

func (l lldb) command(ctx context.Context, s *Stop, frame Frame, text string) (CommandResult, error) {
	if l.Profile.IgnoresCommandFrame {
		if _, err := indebugger.Select.Run(ctx, l.Script(s.Number), frame.InScript()); err != nil {
			return CommandResult{}, err
		}
	}
	before := l.moment(ctx)
	result, err := plainDAP{Debuggee: l.Debuggee}.command(ctx, s, frame, text)
	if err != nil {
		return CommandResult{}, err
	}
	result.SelectedFrame = adapter.SelectsFrame(text) && !l.Profile.IgnoresCommandFrame
	result.Resumed = result.Resumed || l.moment(ctx) != before
	return result, nil
}

// moment tells whether a command resumed the program, as the adapter's event may trail its answer.
func (l lldb) moment(ctx context.Context) string {
	answer, _ := indebugger.Moment.Run(ctx, l.Script(AnyStop), indebugger.Nothing{}) // without it, the session's status must do
	return answer.Moment
}
