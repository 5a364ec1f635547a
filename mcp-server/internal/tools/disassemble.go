package tools

import (
	"cmp"
	"context"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

const defaultInstructions = 20

func (t *toolbox) addDisassembleTool() {
	add(t, tool{name: "disassemble", description: "Show machine instructions, with source lines where there are any; > marks the frame's place."}, t.disassemble)
}

type disassembleArgs struct {
	Address string `json:"address,omitempty" jsonschema:"a function, number or expression; default: around the frame's place"`
	Count   int    `json:"count,omitempty" jsonschema:"default 20"`
	frameArgs
}

func (t *toolbox) disassemble(ctx context.Context, args disassembleArgs) (string, error) {
	stop, frame, err := t.currentFrame(ctx, args.frameArgs)
	if err != nil {
		return "", err
	}
	count := min(cmp.Or(args.Count, defaultInstructions), maxPage)
	// One more than is shown gives the address to go on from.
	var instructions []inspect.Instruction
	if args.Address == "" {
		instructions, err = stop.InstructionsAround(ctx, frame, count/2, count+1)
	} else {
		var address uint64
		if address, err = stop.CodeAddress(ctx, args.selector(), args.Address); err == nil {
			instructions, err = stop.InstructionsAt(ctx, frame, address, 0, count+1)
		}
	}
	if err != nil {
		return "", err
	}
	return t.writer.Disassembly(instructions, count), nil
}
