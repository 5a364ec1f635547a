package debuginfo

import (
	"bytes"
	"debug/dwarf"
	"regexp"
	"slices"
	"strings"
)

// A rustFunction is a function of the user's crates or their dependencies, in one of its instances.
type rustFunction struct {
	symbol    string
	isGeneric bool
	place     Place
}

// Place is a line of a source file, as the compiler recorded it.
type Place struct {
	Path string
	Line int
}

var (
	rustFunctions = lastRead[map[string][]rustFunction]{read: readRustFunctions}
	// typeArguments matches an innermost list, but not the brackets of `<Stack as Drop>::drop`.
	typeArguments = regexp.MustCompile(`(\w)(::)?<[^<>]*>`)
	word          = regexp.MustCompile(`\w+`)
)

// GenericFunction finds the one generic Rust function that a name means. LLDB finds none by name, as each instance has its own.
func GenericFunction(program, name string) (place Place, found bool) {
	for typeArguments.MatchString(name) {
		name = typeArguments.ReplaceAllString(name, "$1")
	}
	words := slices.DeleteFunc(word.FindAllString(name, -1), func(word string) bool { return word == "as" })
	if len(words) == 0 {
		return Place{}, false
	}
	var path []*regexp.Regexp
	for _, part := range words[:len(words)-1] {
		path = append(path, regexp.MustCompile(`[\d.$]`+part+`[\d.$]`))
	}
	for _, function := range rustFunctions.of(program)[words[len(words)-1]] {
		if slices.ContainsFunc(path, func(part *regexp.Regexp) bool { return !part.MatchString(function.symbol) }) {
			continue
		}
		if !function.isGeneric || (found && function.place != place) {
			return Place{}, false
		}
		place, found = function.place, true
	}
	return place, found
}

// readRustFunctions lists them by their bare names.
func readRustFunctions(program string) map[string][]rustFunction {
	if binary := openELF(program); binary != nil {
		defer binary.Close()
		if !bytes.Contains(contents(binary, ".comment"), []byte("rustc")) {
			return nil
		}
	}
	data := debugInfo(program)
	if data == nil {
		return nil
	}
	functions := map[string][]rustFunction{}
	var folder string
	var files []*dwarf.LineFile
	for entries := data.Reader(); ; {
		entry, err := entries.Next()
		switch {
		case entry == nil || err != nil:
			return functions
		case entry.Tag == dwarf.TagCompileUnit:
			if folder, files = rustFiles(data, entry); files == nil {
				entries.SkipChildren()
			}
		case entry.Tag == dwarf.TagSubprogram:
			name, _ := entry.Val(dwarf.AttrName).(string)
			symbol, _ := entry.Val(dwarf.AttrLinkageName).(string)
			line, _ := entry.Val(dwarf.AttrDeclLine).(int64)
			file, _ := entry.Val(dwarf.AttrDeclFile).(int64)
			if line > 0 && file >= 0 && file < int64(len(files)) && files[file] != nil && !isStandard(files[file].Name) {
				bare, _, isGeneric := strings.Cut(name, "<")
				functions[bare] = append(functions[bare], rustFunction{symbol, isGeneric, Place{within(folder, files[file].Name), int(line)}})
			}
		}
	}
}

// rustFiles gives no files for a unit of another language, or of the standard library.
func rustFiles(data *dwarf.Data, unit *dwarf.Entry) (folder string, files []*dwarf.LineFile) {
	producer, _ := unit.Val(dwarf.AttrProducer).(string)
	folder, _ = unit.Val(dwarf.AttrCompDir).(string)
	if !strings.Contains(producer, "rustc") || isStandard(folder) {
		return "", nil
	}
	if lines, err := data.LineReader(unit); lines != nil && err == nil {
		files = lines.Files()
	}
	return folder, files
}

func isStandard(path string) bool {
	return strings.HasPrefix(path, "/rustc/") || strings.HasPrefix(path, "/rust/deps") || strings.Contains(path, "/lib/rustlib/")
}
