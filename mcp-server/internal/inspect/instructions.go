package inspect

import (
	"context"
	"fmt"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Instruction is one machine instruction.
type Instruction struct {
	Address  uint64
	Text     string
	Function string
	// Path is empty without debug information, and Source is empty without the file as it was built.
	Path   string
	Line   int
	Source string
	// Current marks where the frame is: its next instruction, which in a caller follows the call.
	Current bool
}

// CodeAddress resolves a function's name, a number or an expression.
func (s *Stop) CodeAddress(ctx context.Context, selector Selector, text string) (uint64, error) {
	// A variable hides a function of its name, as it does in the program.
	address, err := s.Address(ctx, selector, text)
	if err == nil {
		return address, nil
	}
	if address, found := parseNumber(s.inspector.functionAddress(ctx, s, text)); found {
		return address, nil
	}
	return 0, err
}

// InstructionsAround reads count instructions at a frame's place, of which up to before precede it.
func (s *Stop) InstructionsAround(ctx context.Context, frame Frame, before, count int) ([]Instruction, error) {
	if s.profile().NoMachine {
		return nil, s.debuggee.cannot("disassemble")
	}
	pc, known := parseNumber(frame.PC)
	if !known {
		return nil, fmt.Errorf("frame #%d has no machine address; choose another frame, or give an address", frame.Frame)
	}
	return s.InstructionsAt(ctx, frame, pc, before, count)
}

// InstructionsAt is InstructionsAround for any address. It marks the frame's place if that is among them.
func (s *Stop) InstructionsAt(ctx context.Context, frame Frame, address uint64, before, count int) ([]Instruction, error) {
	start := fmt.Sprintf("%#x", address)
	decoded, err := s.inspector.disassemble(ctx, s, indebugger.DisassembleRequest{Address: start, Before: before, Count: count})
	if message, refused := Refusal(err); refused {
		return nil, fmt.Errorf("cannot disassemble at %s: %s; check the address", start, adapter.TrimError(message))
	} else if err != nil {
		return nil, err
	}
	if len(decoded) == 0 {
		return nil, fmt.Errorf("cannot disassemble at %s: the program has nothing readable there; give a function's name, or an address from a stack", start)
	}
	pc, _ := parseNumber(frame.PC)
	instructions := make([]Instruction, len(decoded))
	var previous Instruction
	for i, raw := range decoded {
		at, _ := parseNumber(raw.Address)
		place := s.scriptFrame(frame.Position, indebugger.StackFrame{Function: raw.Function, Source: raw.Source, Line: raw.Line})
		instruction := Instruction{
			Address: at, Text: strings.Join(strings.Fields(raw.Text), " "), Current: at == pc,
			Function: place.Function, Path: place.Path, Line: place.Line,
		}
		if instruction.Path == previous.Path && instruction.Line == previous.Line {
			instruction.Source = previous.Source
		} else if lines := SourceLines(place.Path, place.Line, place.Line); len(lines) > 0 && !raw.Stale {
			instruction.Source = lines[0].Text
		}
		instructions[i], previous = instruction, instruction
	}
	return instructions, nil
}

func (l lldb) functionAddress(ctx context.Context, s *Stop, name string) string {
	answer, _ := indebugger.FunctionAddress.Run(ctx, l.Script(s.Number), indebugger.FunctionAddressRequest{Name: name}) // the caller has a better error
	return answer.Address
}

func (plainDAP) functionAddress(context.Context, *Stop, string) string { return "" }

func (l lldb) disassemble(ctx context.Context, s *Stop, request indebugger.DisassembleRequest) ([]indebugger.Instruction, error) {
	answer, err := indebugger.Disassemble.Run(ctx, l.Script(s.Number), request)
	return answer.Instructions, err
}

// disassemble reads only forwards: going backwards, adapters decode from the middle of an instruction.
func (p plainDAP) disassemble(ctx context.Context, s *Stop, request indebugger.DisassembleRequest) ([]indebugger.Instruction, error) {
	var body indebugger.DisassembleAnswer // which is spelled as DAP's
	err := s.request(ctx, "disassemble", arguments{"memoryReference": request.Address, "instructionOffset": 0, "instructionCount": request.Count, "resolveSymbols": true}, &body)
	for i, instruction := range body.Instructions {
		body.Instructions[i].Stale = p.staleByTime(s.scriptFrame(Position{}, indebugger.StackFrame{Source: instruction.Source})) != nil
	}
	return body.Instructions, err
}
