// Package debuginfo reads what a binary on disk says of its debug information: where that is, and which sources it names.
package debuginfo

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"hash/crc32"
	"os"
	"path/filepath"
)

// systemFolder is where debug packages put their files.
const systemFolder = "/usr/lib/debug"

// SeparateFile says where the debug information of an ELF or Mach-O binary went. All is zero for any other file.
type SeparateFile struct {
	// IsNeeded is set when the binary itself has none, and IsStripped when it has no symbols either.
	IsNeeded, IsStripped bool
	// Linked is the path beside the binary that its .gnu_debuglink names.
	Linked string
	// Found is a file of the same build, and Mismatched one of another in its place.
	Found, Mismatched string
	// IsEmpty is set when Found has no debug information either.
	IsEmpty bool
}

// SeparateFileOf looks where debuggers do: by build id, and then by the name in .gnu_debuglink. On macOS it is in a dSYM bundle.
func SeparateFileOf(path string) (separate SeparateFile) {
	binary := openELF(path)
	if binary == nil {
		return bundleOf(path)
	}
	defer binary.Close()
	separate.IsNeeded, separate.IsStripped = !hasDWARF(binary), binary.Section(".symtab") == nil

	var candidates []string
	id, link := buildID(binary), contents(binary, ".gnu_debuglink")
	if len(id) > 2 {
		candidates = append(candidates, filepath.Join(systemFolder, ".build-id", id[:2], id[2:]+".debug"))
	}
	if name, rest, _ := bytes.Cut(link, []byte{0}); len(rest) >= crc32.Size {
		folder := filepath.Dir(path)
		separate.Linked = filepath.Join(folder, string(name))
		candidates = append(candidates, separate.Linked, filepath.Join(folder, ".debug", string(name)), filepath.Join(systemFolder, separate.Linked))
	}
	for _, candidate := range candidates {
		file := openELF(candidate)
		if file == nil || candidate == path {
			continue
		}
		otherID, isEmpty := buildID(file), !hasDWARF(file)
		_ = file.Close() // it was only read
		if (id != "" && id == otherID) || (id == "" && checksum(candidate) == binary.ByteOrder.Uint32(link[len(link)-crc32.Size:])) {
			separate.Found, separate.IsEmpty = candidate, isEmpty
			break
		}
		separate.Mismatched = candidate
	}
	return separate
}

// openELF returns nil for any other kind of file.
func openELF(path string) *elf.File {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil // opening a pipe would block
	}
	file, _ := elf.Open(path)
	return file
}

func hasDWARF(file *elf.File) bool {
	return file.Section(".debug_info") != nil || file.Section(".zdebug_info") != nil
}

func contents(file *elf.File, name string) (data []byte) {
	if section := file.Section(name); section != nil {
		data, _ = section.Data()
	}
	return data
}

func buildID(file *elf.File) string {
	const header = 16 // three numbers, and the name "GNU"
	note := contents(file, ".note.gnu.build-id")
	return hex.EncodeToString(note[min(header, len(note)):])
}

func checksum(path string) uint32 {
	data, _ := os.ReadFile(path)
	return crc32.ChecksumIEEE(data)
}
