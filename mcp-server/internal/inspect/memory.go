package inspect

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Memory is the readable start of a range.
type Memory struct {
	Address uint64
	Bytes   []byte
	// Partial is set when the memory after Bytes could not be read.
	Partial bool
}

// parseNumber reads decimal or 0x hexadecimal; a leading zero does not mean octal.
func parseNumber(text string) (uint64, bool) {
	digits, base := strings.ToLower(strings.TrimSpace(text)), 10
	if hex, found := strings.CutPrefix(digits, "0x"); found {
		digits, base = hex, 16
	}
	number, err := strconv.ParseUint(digits, base, 64)
	return number, err == nil
}

func leadingNumber(text string) (uint64, bool) {
	first, _, _ := strings.Cut(text, " ")
	return parseNumber(first)
}

// Address resolves a number, or else an expression: a pointer or an integer is
// the address, and any other value stands for its own place in memory.
func (s *Stop) Address(ctx context.Context, selector Selector, text string) (uint64, error) {
	if s.profile().NoMachine {
		return 0, s.debuggee.cannot("read memory")
	}
	if err := CheckText("address", text); err != nil {
		return 0, err
	}
	if address, ok := parseNumber(text); ok {
		return address, nil
	}
	frame, err := s.Frame(ctx, selector)
	if err != nil {
		return 0, err
	}
	resolved, err := s.inspector.address(ctx, s, frame, text)
	if message, refused := Refusal(err); refused {
		return 0, fmt.Errorf("the address is neither a number nor an expression that works in %s: %s\nGive one like 0x7ffe0000, buffer or &value",
			Readable([]byte(frame.Function)), adapter.TrimError(message))
	}
	address, found := leadingNumber(resolved)
	if err == nil && !found && s.profile().NoAddresses {
		err = s.debuggee.cannot("turn an expression into an address, or read memory there")
	} else if err == nil && !found {
		err = fmt.Errorf("%s is not in memory; give a pointer or a number", text)
	}
	return address, err
}

func (l lldb) address(ctx context.Context, s *Stop, frame Frame, expression string) (string, error) {
	answer, err := indebugger.Address.Run(ctx, l.Script(s.Number), indebugger.AddressRequest{Frame: frame.InScript(), Expression: expression})
	return answer.Address, err
}

func (plainDAP) address(ctx context.Context, s *Stop, frame Frame, expression string) (string, error) {
	body, err := s.evaluateInAdapter(ctx, frame, expression)
	if _, isNumber := leadingNumber(body.Result); isNumber {
		return body.Result, err
	}
	return body.MemoryReference, err
}

// ReadMemory reads up to count bytes, and fails only if it can read none.
func (s *Stop) ReadMemory(ctx context.Context, address uint64, count int) (Memory, error) {
	if s.profile().NoAddresses {
		return Memory{}, s.debuggee.cannot("read memory by address")
	}
	memory := Memory{Address: address}
	// CodeLLDB stops at the end of a mapping even when the next one is readable.
	for len(memory.Bytes) < count && !memory.Partial {
		encoded, err := s.readSome(ctx, fmt.Sprintf("%#x", address+uint64(len(memory.Bytes))), count-len(memory.Bytes))
		if message, refused := Refusal(err); refused && len(memory.Bytes) == 0 {
			return Memory{}, fmt.Errorf("cannot read memory at %#x: the %s adapter says %q; check the address, or read the variable instead",
				address, s.profile().Name, adapter.TrimError(message))
		} else if err != nil && !refused {
			return Memory{}, err
		}
		data, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return Memory{}, fmt.Errorf("the adapter sent memory that is not base64: %w", err)
		}
		memory.Bytes, memory.Partial = append(memory.Bytes, data...), len(data) == 0
	}
	if len(memory.Bytes) == 0 {
		return Memory{}, fmt.Errorf("cannot read memory at %#x: the program has nothing readable there; "+
			"check the pointer, or write &name for a variable's own address", address)
	}
	return memory, nil
}

// readSome returns the start of a range, in base64.
func (s *Stop) readSome(ctx context.Context, address string, count int) (string, error) {
	var body dap.ReadMemoryResponseBody
	err := s.request(ctx, "readMemory", arguments{"memoryReference": address, "count": count}, &body)
	if errors.Is(err, errors.ErrUnsupported) {
		answer, err := indebugger.ReadMemory.Run(ctx, s.Script(), indebugger.ReadMemoryRequest{Address: address, Count: count})
		return answer.Data, err
	}
	return body.Data, err
}
