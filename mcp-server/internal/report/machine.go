package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

const bytesPerRow = 16

// MaxMemoryBytes is the most memory whose dump fits one reply.
const MaxMemoryBytes = 80 * bytesPerRow

// Registers lists a frame's registers, and names those that it did not save.
func (w Writer) Registers(frame inspect.Frame, registers []inspect.Register) string {
	lines := []string{w.frame(frame)}
	var unknown []string
	for _, register := range registers {
		if register.Value == "" {
			unknown = append(unknown, register.Name)
		} else {
			lines = append(lines, oneLine(register.Name+" = "+register.Value))
		}
	}
	if len(unknown) > 0 {
		lines = append(lines, "Not saved in this frame (frame=0 has them): "+strings.Join(unknown, " "))
	}
	return strings.Join(lines, "\n")
}

// Memory dumps bytes as hex and ASCII, and says why if there are fewer than wanted.
func Memory(memory inspect.Memory, wanted int) string {
	var lines []string
	address := memory.Address
	for row := range slices.Chunk(memory.Bytes, bytesPerRow) {
		ascii := slices.Clone(row)
		for i, c := range ascii {
			if c < ' ' || c > '~' {
				ascii[i] = '.'
			}
		}
		lines = append(lines, fmt.Sprintf("%#x: % x  |%s|", address, row, ascii))
		address += uint64(len(row))
	}
	switch read := len(memory.Bytes); {
	case memory.Partial:
		lines = append(lines, fmt.Sprintf("Read %d of %d bytes: memory is unreadable from %#x.", read, wanted, address))
	case read < wanted:
		lines = append(lines, fmt.Sprintf(`More: debugger_readMemory(address="%#x", count=%d)`, address, wanted-read))
	}
	return strings.Join(lines, "\n")
}

// Command shows a raw command's output.
func Command(result inspect.CommandResult) string {
	text := strings.TrimRight(result.Output, "\n")
	if text == "" && !result.Resumed {
		text = "The command succeeded and printed nothing."
	}
	if result.SelectedFrame {
		text += "\nWarning: until the program resumes, LLDB's selected frame overrides the frame of later commands, " +
			"and of the person's watch expressions. Prefer the frame argument."
	}
	return text
}
