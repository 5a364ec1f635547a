package tools

import (
	"context"
	"errors"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
)

// answerWait is short, because many programs say nothing in answer to a line.
const answerWait = 3 * time.Second

func (t *toolbox) addStreamTools() {
	add(t, tool{
		name:        "get_output",
		description: "Read the program's stdout, stderr and logpoint lines, also after it has exited.",
		readOnly:    true,
	}, t.output)
	add(t, tool{name: "send_input", description: "Write to the program's stdin, and return what it prints in answer."}, t.input)
}

type outputArgs struct {
	Filter string `json:"filter,omitempty" jsonschema:"only lines that contain this"`
	pageArgs
	sessionArg
}

func (t *toolbox) output(ctx context.Context, args outputArgs) (string, error) {
	session, err := t.sessions.Resolve(ctx, args.Session)
	if err != nil {
		return "", err
	}
	return report.Output(session.Output(args.window().Or(maxPage), args.Filter), args.Start, args.Filter), nil
}

type inputArgs struct {
	Text  string `json:"text,omitempty" jsonschema:"sent as it is; end a line with a newline"`
	Close bool   `json:"close,omitempty" jsonschema:"then send end of file"`
	waitArgs
}

func (t *toolbox) input(ctx context.Context, args inputArgs) (string, error) {
	if args.Text == "" && !args.Close {
		return "", errors.New("there is nothing to send; give text, or close=true")
	}
	session, err := t.sessions.Resolve(ctx, args.Session)
	if err != nil {
		return "", err
	}
	deadline := time.Now().Add(args.wait(answerWait))
	observation, err := session.SendInput(ctx, args.Text, args.Close, time.Until(deadline))
	if err == nil && session.Building && observation.Status.State == debugger.Exited {
		// The command in via has taken the input, and run the program.
		observation, err = t.sessions.Built(ctx, session).Wait(ctx, time.Until(deadline))
	}
	if err != nil {
		return "", err
	}
	investigate.Explain(ctx, observation.Scene)
	sumUp(ctx, report.ObservationGist(observation))
	return t.writer.Answer(observation), nil
}
