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
	binary, done := openMachO(program)
	defer done()
	return slices.ContainsFunc(symbolsOf(binary), func(symbol macho.Symbol) bool { return symbol.Name == "_rust_eh_personality" })
}
