package debuginfo

import "strings"

// SymbolNames lists those of an ELF or Mach-O program, as its compiler spelled them.
func SymbolNames(program string) (names []string) {
	if binary := openELF(program); binary != nil {
		defer binary.Close()
		symbols, _ := binary.Symbols() // a stripped one has none
		for _, symbol := range symbols {
			names = append(names, symbol.Name)
		}
		return names
	}
	binary, done := openMachO(program)
	defer done()
	for _, symbol := range symbolsOf(binary) {
		names = append(names, strings.TrimPrefix(symbol.Name, "_"))
	}
	return names
}
