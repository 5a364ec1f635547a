package debuginfo

import (
	"bytes"
	"debug/macho"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// The entries of a debug map, by which Apple's linker points to the debug information that it left in the object files.
const (
	sourceEntry = 0x64 // N_SO
	objectEntry = 0x66 // N_OSO
)

const (
	uuidCommand = 0x1b
	// localSymbol is the type of one that is defined in a section, and not exported.
	localSymbol = 0x0e
)

// openMachO returns nil for any other kind of file. Of a universal one, it prefers the part for this processor.
func openMachO(path string) (file *macho.File, done func()) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, func() {} // opening a pipe would block
	}
	if thin, err := macho.Open(path); err == nil {
		return thin, func() { _ = thin.Close() }
	}
	universal, err := macho.OpenFat(path)
	if err != nil {
		return nil, func() {}
	}
	own := map[string]macho.Cpu{"amd64": macho.CpuAmd64, "arm64": macho.CpuArm64}[runtime.GOARCH]
	at := slices.IndexFunc(universal.Arches, func(part macho.FatArch) bool { return part.Cpu == own })
	return universal.Arches[max(at, 0)].File, func() { _ = universal.Close() }
}

func symbolsOf(file *macho.File) []macho.Symbol {
	if file == nil || file.Symtab == nil {
		return nil
	}
	return file.Symtab.Syms
}

func uuidOf(file *macho.File) []byte {
	for _, command := range file.Loads {
		if raw := command.Raw(); file.ByteOrder.Uint32(raw) == uuidCommand {
			return raw[8:]
		}
	}
	return nil
}

// bundleOf looks for a dSYM bundle beside a Mach-O binary, and beside the application or framework that holds it.
func bundleOf(path string) (separate SeparateFile) {
	binary, done := openMachO(path)
	defer done()
	if binary == nil {
		return separate
	}
	has := func(kind uint8) bool {
		return slices.ContainsFunc(symbolsOf(binary), func(symbol macho.Symbol) bool { return symbol.Type == kind })
	}
	separate.IsNeeded = !has(objectEntry) && binary.Segment("__DWARF") == nil
	separate.IsStripped = separate.IsNeeded && !has(localSymbol) && binary.Type == macho.TypeExec &&
		!slices.ContainsFunc(symbolsOf(binary), func(symbol macho.Symbol) bool { return symbol.Name == "_main" })
	for holder := path; holder != filepath.Dir(holder); holder = filepath.Dir(holder) {
		if holder != path && filepath.Ext(holder) == "" {
			continue
		}
		folder := filepath.Join(holder+".dSYM", "Contents", "Resources", "DWARF")
		entries, _ := os.ReadDir(folder) // Cargo's has the file under another name
		for _, entry := range entries {
			candidate := filepath.Join(folder, entry.Name())
			file, done := openMachO(candidate)
			done() // its headers stay
			if file == nil {
				continue
			}
			if bytes.Equal(uuidOf(file), uuidOf(binary)) {
				separate.Found, separate.IsEmpty, separate.Mismatched = candidate, file.Section("__debug_info") == nil, ""
				return separate
			}
			separate.Mismatched = holder + ".dSYM"
		}
	}
	return separate
}

// addMappedSources goes through a debug map. It names each unit's own file, and the object file names the headers too.
func addMappedSources(paths map[string]bool, program string) {
	binary, done := openMachO(program)
	defer done()
	folder := ""
	for _, symbol := range symbolsOf(binary) {
		switch {
		case symbol.Type == objectEntry:
			object, done := openMachO(symbol.Name) // nil for a member of an archive
			if object != nil {
				if data, err := object.DWARF(); err == nil {
					addSources(paths, data)
				}
			}
			done()
		case symbol.Type != sourceEntry:
		case symbol.Name == "" || strings.HasSuffix(symbol.Name, "/"):
			folder = symbol.Name
		default:
			paths[within(folder, symbol.Name)] = true
		}
	}
}
