package probes

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// An image is a module's code and constants, read from its file. The script checks each patch against the process.
type image struct {
	file     *elf.File
	bias     uint64
	sections map[*elf.Section]func() []byte
	// relocated has the pointers that the loader fills in, by their addresses in the file.
	relocated func() map[uint64]uint64
}

func openImage(module indebugger.Module) (*image, error) {
	file, err := elf.Open(module.Path)
	if err != nil {
		return nil, fmt.Errorf("its file cannot be read (%w)", err)
	}
	m := &image{file: file, bias: module.Bias, sections: map[*elf.Section]func() []byte{}}
	for _, section := range file.Sections {
		if section.Flags&elf.SHF_ALLOC != 0 && section.Type != elf.SHT_NOBITS {
			m.sections[section] = sync.OnceValue(func() []byte {
				data, _ := section.Data() // what is missing reads as zeros
				return data
			})
		}
	}
	m.relocated = sync.OnceValue(m.readRelocations)
	return m, nil
}

// bytes pads with zeros what the file does not have.
func (m *image) bytes(address uint64, size int) []byte {
	for _, section := range m.file.Sections {
		if offset := address - m.bias - section.Addr; offset < section.Size && m.sections[section] != nil {
			data := m.sections[section]()
			data = data[min(offset, uint64(len(data))):]
			if len(data) >= size {
				return data[:size]
			}
			return slices.Concat(data, make([]byte, size-len(data)))
		}
	}
	return make([]byte, size)
}

func (m *image) pointer(address uint64) uint64 {
	if target, found := m.relocated()[address-m.bias]; found {
		return target + m.bias
	}
	return binary.LittleEndian.Uint64(m.bytes(address, wordSize))
}

func (m *image) readRelocations() map[uint64]uint64 {
	const entrySize = 3 * wordSize // its place, its kind, and the address
	found := map[uint64]uint64{}
	if read := m.sections[m.file.Section(".rela.dyn")]; read != nil {
		for entry := range slices.Chunk(read(), entrySize) {
			if len(entry) == entrySize && binary.LittleEndian.Uint32(entry[wordSize:]) == uint32(elf.R_X86_64_RELATIVE) {
				found[binary.LittleEndian.Uint64(entry)] = binary.LittleEndian.Uint64(entry[2*wordSize:])
			}
		}
	}
	return found
}
