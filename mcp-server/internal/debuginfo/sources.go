package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"debug/pe"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var sources = lastRead[[]string]{read: readSources}

// Sources lists the files that a program was built from, as the compiler recorded them.
func Sources(program string) []string { return sources.of(program) }

func readSources(program string) []string {
	paths := map[string]bool{}
	if data := debugInfo(cmp.Or(SeparateFileOf(program).Found, program)); data != nil {
		addSources(paths, data)
	} else {
		addMappedSources(paths, program)
	}
	return slices.Collect(maps.Keys(paths))
}

func addSources(paths map[string]bool, data *dwarf.Data) {
	for units := data.Reader(); ; units.SkipChildren() {
		unit, err := units.Next()
		if unit == nil || err != nil {
			return
		}
		if lines, err := data.LineReader(unit); lines != nil && err == nil {
			builtIn, _ := unit.Val(dwarf.AttrCompDir).(string)
			for _, file := range lines.Files() {
				if file != nil {
					paths[within(builtIn, file.Name)] = true
				}
			}
		}
	}
}

// within joins a unit's folder and a file's name, unless the reader has done so, which a relative folder does not show.
func within(folder, name string) string {
	if filepath.IsAbs(name) || strings.HasPrefix(filepath.Clean(name), filepath.Clean(folder)+string(filepath.Separator)) {
		return filepath.Clean(name)
	}
	return filepath.Join(folder, name)
}

// LocalPath applies a source map to a path that the compiler recorded.
func LocalPath(path string, sourceMap [][2]string) string {
	for _, pair := range sourceMap {
		if inside, err := filepath.Rel(pair[0], path); err == nil && filepath.IsLocal(inside) {
			return filepath.Join(pair[1], inside)
		}
	}
	return path
}

// MovedSource gives the path that a program has for a file of this name, if there is just one and nothing is there.
func MovedSource(program, path string) string {
	namesakes := slices.DeleteFunc(slices.Clone(Sources(program)), func(source string) bool { return filepath.Base(source) != filepath.Base(path) })
	if len(namesakes) != 1 || namesakes[0] == path {
		return ""
	}
	if _, err := os.Stat(namesakes[0]); err == nil {
		return ""
	}
	return namesakes[0]
}

// debugInfo returns nil for a file that has none.
func debugInfo(path string) *dwarf.Data {
	binary, done := openMachO(path)
	defer done()
	if binary != nil {
		data, _ := binary.DWARF()
		return data
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	var data *dwarf.Data
	if binary, err := elf.NewFile(file); err == nil {
		data, _ = binary.DWARF()
	} else if binary, err := pe.NewFile(file); err == nil {
		data, _ = binary.DWARF()
	}
	return data
}
