package debuginfo

import (
	"bytes"
	"debug/elf"
	"debug/macho"
	"slices"
)

// HasRust reports whether rustc compiled any of an ELF or Mach-O program. It reads no debug information.
func HasRust(program string) bool {
	if binary, err := elf.Open(program); err == nil {
		defer binary.Close()
		section := binary.Section(".comment")
		if section == nil {
			return false
		}
		compilers, _ := section.Data()
		return bytes.Contains(compilers, []byte("rustc version"))
	}
	binary, err := macho.Open(program)
	if err != nil {
		return false
	}
	defer binary.Close()
	return binary.Symtab != nil && slices.ContainsFunc(binary.Symtab.Syms, func(symbol macho.Symbol) bool { return symbol.Name == "_rust_eh_personality" })
}
