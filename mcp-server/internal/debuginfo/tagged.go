package debuginfo

import (
	"bytes"
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// stringTag follows the mangled name of a function that returns libstdc++'s string or list.
const stringTag = "B5cxx11"

var (
	plainName   = regexp.MustCompile(`^\w+(::\w+)*$`)
	mangledHead = regexp.MustCompile(`^_Z(N[rVKRO]*)?`)
	mangledPart = regexp.MustCompile(`^L?(\d+)`)
)

// TaggedFunction finds the one C++ function that a name means, if it has an ABI tag. LLDB finds none of those by name.
func TaggedFunction(program, name string) (place Place, found bool) {
	if name = strings.TrimSpace(name); !plainName.MatchString(name) {
		return Place{}, false
	}
	binary := openELF(cmp.Or(SeparateFileOf(program).Found, program))
	if binary == nil {
		return Place{}, false
	}
	defer binary.Close()
	path := strings.Split(name, "::")
	if !bytes.Contains(contents(binary, ".strtab"), []byte(path[len(path)-1]+stringTag)) {
		return Place{}, false
	}
	symbols, _ := binary.Symbols()
	var address uint64
	for _, symbol := range symbols {
		parts, rest := mangledPath(symbol.Name)
		isPiece := strings.Contains(rest, ".cold")
		if elf.ST_TYPE(symbol.Info) != elf.STT_FUNC || symbol.Value == 0 || isPiece || !slices.Equal(parts[max(len(parts)-len(path), 0):], path) {
			continue
		}
		if !strings.HasPrefix(rest, stringTag) || (address != 0 && address != symbol.Value) {
			return Place{}, false
		}
		address = symbol.Value
	}
	if address == 0 {
		return Place{}, false
	}
	return placeAt(debugInfo(program), address)
}

// mangledPath reads the namespaces, classes and name that a symbol starts with, up to anything less simple.
func mangledPath(symbol string) (parts []string, rest string) {
	head := mangledHead.FindStringSubmatch(symbol)
	if head == nil {
		return nil, symbol
	}
	rest = symbol[len(head[0]):]
	for isNested := head[1] != ""; isNested || len(parts) == 0; {
		prefix := mangledPart.FindStringSubmatch(rest)
		if prefix == nil {
			break
		}
		length, err := strconv.Atoi(prefix[1])
		if rest = rest[len(prefix[0]):]; err != nil || length > len(rest) {
			return nil, symbol
		}
		parts, rest = append(parts, rest[:length]), rest[length:]
	}
	return parts, rest
}

func placeAt(data *dwarf.Data, address uint64) (place Place, found bool) {
	if data == nil {
		return Place{}, false
	}
	unit, err := data.Reader().SeekPC(address)
	if err != nil {
		return Place{}, false
	}
	lines, err := data.LineReader(unit)
	if lines == nil || err != nil {
		return Place{}, false
	}
	// LineReader.SeekPC needs ascending sequences, and each inline function has one of its own.
	for row := (dwarf.LineEntry{}); lines.Next(&row) == nil; {
		if row.Address == address && !row.EndSequence && row.File != nil && row.Line > 0 {
			folder, _ := unit.Val(dwarf.AttrCompDir).(string)
			return Place{within(folder, row.File.Name), row.Line}, true
		}
	}
	return Place{}, false
}
