package tools

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
)

const (
	defaultFrames      = 20
	defaultChildren    = 50
	defaultMemoryBytes = 64
	// deepestFrame is past any stack, and short of where an adapter's 32 bits wrap round to frame 0.
	deepestFrame = 1 << 30
)

func (t *toolbox) addInspectionTools() {
	add(t, tool{
		name:          "debugger_getState",
		description:   "Say whether a program is being debugged, where and why it stopped, and which sessions exist, as JSON. Answers in every state.",
		readOnly:      true,
		quotesNotices: true,
	}, t.getState)
	add(t, tool{
		name:        "debugger_listStackFrames",
		description: "Show how a stopped thread got here, innermost frame first. Each frame's [ref N] lists its variables.",
		readOnly:    true,
	}, t.listStackFrames)
	add(t, tool{
		name:        "debugger_listVariables",
		description: "Expand any [ref N]: a frame's variables, a value's children, or the rest of a cut reply.",
		readOnly:    true,
	}, t.listVariables)
	add(t, tool{
		name:        "debugger_readRegisters",
		description: "Read the general registers of a stopped thread.",
		readOnly:    true,
	}, t.readRegisters)
	add(t, tool{
		name:        "debugger_readMemory",
		description: "Dump memory as hex and ASCII.",
	}, t.readMemory)
	add(t, tool{
		name:        "debugger_executeLldbCommand",
		description: "Run one raw LLDB command, for what no other tool does, and return its output, with a stop report if it resumed the program.",
	}, t.executeCommand)
}

type stackArgs struct {
	sessionArg
	ThreadID *int `json:"threadId,omitempty"`
	pageArgs
}

func (t *toolbox) listStackFrames(ctx context.Context, args stackArgs) (string, error) {
	stop, err := t.currentStop(ctx, args.sessionArg)
	if err != nil {
		return "", err
	}
	window := args.window().Or(defaultFrames)
	window.Start = min(window.Start, deepestFrame)
	stack, err := stop.Stack(ctx, stop.Thread(args.ThreadID), window)
	if err != nil {
		return "", err
	}
	return t.writer.Stack(stack, args.Start), nil
}

type variablesArgs struct {
	VariablesReference int `json:"variablesReference" jsonschema:"the N of a [ref N]"`
	pageArgs
	sessionArg // accepted like everywhere else, though a reference knows its session
}

func (t *toolbox) listVariables(ctx context.Context, args variablesArgs) (string, error) {
	expansion, err := t.sessions.Engine.Expand(ctx, args.VariablesReference, args.window().Or(defaultChildren))
	if errors.Is(err, debugger.ErrNoSuchRef) {
		// With nothing to read at all, that is the cause to name.
		_, noStop := t.currentStop(ctx, args.sessionArg)
		err = cmp.Or(noStop, err)
	}
	switch {
	case err != nil:
		return "", err
	case expansion.Page != nil:
		return report.Page(args.VariablesReference, *expansion.Page), nil
	case expansion.Branch != nil:
		return expansion.Branch(args.window()), nil
	default:
		return report.Recorded(args.VariablesReference, expansion.Recorded, args.window()), nil
	}
}

func (t *toolbox) readRegisters(ctx context.Context, args frameArgs) (string, error) {
	stop, frame, err := t.currentFrame(ctx, args)
	if err != nil {
		return "", err
	}
	registers, err := stop.Registers(ctx, frame)
	if err != nil {
		return "", err
	}
	return t.writer.Registers(frame, registers), nil
}

type memoryArgs struct {
	Address string `json:"address" jsonschema:"a number, or an expression such as buf or &x"`
	Count   int    `json:"count,omitempty" jsonschema:"bytes; default 64"`
	frameArgs
}

func (t *toolbox) readMemory(ctx context.Context, args memoryArgs) (string, error) {
	stop, err := t.currentStop(ctx, args.sessionArg)
	if err != nil {
		return "", err
	}
	address, err := stop.Address(ctx, args.selector(), args.Address)
	if err != nil {
		return "", err
	}
	wanted := cmp.Or(args.Count, defaultMemoryBytes)
	memory, err := stop.ReadMemory(ctx, address, min(wanted, report.MaxMemoryBytes))
	if err != nil {
		return "", err
	}
	return report.Memory(memory, wanted), nil
}

type commandArgs struct {
	Command string `json:"command"`
	frameArgs
	timeoutArg
}

func (t *toolbox) executeCommand(ctx context.Context, args commandArgs) (string, error) {
	session, err := t.sessions.Resolve(ctx, args.Session)
	if err != nil {
		return "", err
	}
	limited, cancel := args.limit(ctx, "command")
	defer cancel()
	started := time.Now()
	result, stop, err := session.Command(limited, args.selector(), args.Command)
	if err != nil || !result.Resumed {
		return report.Command(result), err
	}
	observation, err := session.Follow(ctx, stop, args.wait(defaultWait)-time.Since(started))
	text, err := t.report(ctx, observation, err)
	return strings.TrimLeft(report.Command(result)+"\n"+text, "\n"), err
}
