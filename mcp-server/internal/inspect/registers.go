package inspect

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

const registerScope = "Registers"

// Register is one general register. Value is empty if the frame did not save it.
type Register struct{ Name, Value string }

// Registers reads a frame's general registers. It needs no command or expression,
// so it works when the editor only allows reads.
func (s *Stop) Registers(ctx context.Context, frame Frame) ([]Register, error) {
	if s.profile().NoMachine {
		return nil, s.debuggee.cannot("read registers")
	}
	scopes, err := s.scopes(ctx, frame)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(scopes, func(scope dap.Scope) bool { return scope.Name == registerScope })
	if at < 0 {
		return nil, fmt.Errorf("a %s session has no registers to read; use debugger_listStackFrames and debugger_listVariables", s.profile().Name)
	}
	variables, err := s.variables(ctx, scopes[at].VariablesReference)
	if err == nil && len(variables) > 0 && strings.HasPrefix(strings.ToLower(variables[0].Name), "general") {
		variables, err = s.variables(ctx, variables[0].VariablesReference)
	}
	if general := s.profile().Registers; general != nil {
		variables = general(variables)
	}
	var registers []Register
	for _, variable := range adapter.WholeRegisters(variables) {
		register := Register{Name: variable.Name}
		if number, ok := leadingNumber(variable.Value); ok {
			register.Value = fmt.Sprintf("%#x", number)
		} else if !strings.HasPrefix(variable.Value, "<") {
			register.Value = variable.Value
		}
		registers = append(registers, register)
	}
	forgetArguments(registers)
	return registers, err
}

var arm64Argument = regexp.MustCompile(`^x[0-8]$`)

// forgetArguments drops the false values that LLDB 20 gives a caller on arm64. A frame that has those has the temporary x9 too.
func forgetArguments(registers []Register) {
	if !slices.Contains(registers, Register{Name: "x9"}) {
		return
	}
	for i, register := range registers {
		if arm64Argument.MatchString(register.Name) {
			registers[i].Value = ""
		}
	}
}
