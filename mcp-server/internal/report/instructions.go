package report

import (
	"fmt"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Disassembly lists the first count instructions under their functions and source lines.
// Any that follow tell it where to go on.
func (w Writer) Disassembly(instructions []inspect.Instruction, count int) string {
	var page list
	var previous inspect.Instruction
	for _, instruction := range inspect.Of(inspect.Window{Count: count}, instructions) {
		var lines []string
		if instruction.Function != previous.Function && instruction.Function != "" {
			lines = append(lines, oneLine(instruction.Function)+":")
		}
		if instruction.Path != "" && (instruction.Path != previous.Path || instruction.Line != previous.Line) {
			heading := fmt.Sprintf("%s:%d  %s", w.Path(instruction.Path), instruction.Line, shortened(strings.TrimSpace(instruction.Source), maxSourceBytes))
			lines = append(lines, strings.TrimSpace(heading))
		}
		if len(page.lines)+len(lines) >= listLines || page.bytes > listBytes {
			break
		}
		for _, line := range append(lines, instructionLine(instruction)) {
			page.note("%s", line)
		}
		page.count++
		previous = instruction
	}
	if page.count < len(instructions) {
		page.note(`More: disassemble(address="%#x")`, instructions[page.count].Address)
	}
	return page.String()
}

func instructionLine(instruction inspect.Instruction) string {
	mark := " "
	if instruction.Current {
		mark = ">"
	}
	return fmt.Sprintf("%s %#x  %s", mark, instruction.Address, shortened(instruction.Text, maxSourceBytes))
}

func instructionLines(instructions []inspect.Instruction) (lines []string) {
	for _, instruction := range instructions {
		lines = append(lines, instructionLine(instruction))
	}
	return lines
}

// currentInstruction ends the one line that reports a step without source.
func currentInstruction(instructions []inspect.Instruction) string {
	for _, instruction := range instructions {
		if instruction.Current {
			return ": " + shortened(instruction.Text, maxSourceBytes)
		}
	}
	return ""
}
