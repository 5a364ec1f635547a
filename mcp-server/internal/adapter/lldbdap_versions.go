package adapter

import (
	"cmp"
	"debug/elf"
	"debug/macho"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// oldestLLDB is the first version with lldb-dap, and the oldest that the script is tested with.
const oldestLLDB = 18

var lldbVersionInName = regexp.MustCompile(`^(?:liblldb(?:\.so)?|lldb-dap)[-.](\d+)`)

// lldbVersion is 0 if neither an lldb-dap's library nor its name tells. Before LLDB 21 it has no --version.
func lldbVersion(path string) int {
	for _, name := range append(librariesOf(path), path) {
		if match := lldbVersionInName.FindStringSubmatch(filepath.Base(name)); match != nil {
			version, _ := strconv.Atoi(match[1])
			return version
		}
	}
	return 0
}

func librariesOf(path string) (names []string) {
	if !isFile(path) {
		return nil
	}
	if file, err := elf.Open(path); err == nil {
		defer func() { _ = file.Close() }()
		names, _ = file.ImportedLibraries()
	} else if file, err := macho.Open(path); err == nil {
		defer func() { _ = file.Close() }()
		names, _ = file.ImportedLibraries()
	}
	return names
}

// newestLLDBFirst keeps the order of equals. One that hides its version, as a wrapper does, is a better bet than 18 or 19.
func newestLLDBFirst(paths []string) []string {
	rank := map[string]float64{}
	for _, path := range paths {
		rank[path] = cmp.Or(float64(lldbVersion(path)), 19.5)
	}
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(rank[b], rank[a]) })
	return paths
}

// otherLLDBDAPs includes the name from before LLDB 18, so that the agent hears why that one will not do.
func otherLLDBDAPs(program string) []string {
	return append(macOSHomes(program), entriesOf(pathFolders(), "lldb-vscode")...)
}

// checkLLDBDAP passes over its forerunner. Some packages keep that name as a link to lldb-dap.
func checkLLDBDAP(path string) (string, error) {
	if resolved, _ := filepath.EvalSymlinks(path); strings.HasPrefix(filepath.Base(resolved), "lldb-vscode") {
		return "", fmt.Errorf("%s is from before LLDB %d, and too old", path, oldestLLDB)
	}
	return path, nil
}

// SpinsWhenIdle reports whether an adapter keeps two processors busy until the script, which a launch loads, ends that.
func (i Installed) SpinsWhenIdle() bool { return i.Profile == LLDBDAP && lldbVersion(i.Path) == 20 }

// olderLLDBLacks lists what no workaround makes up for, each with the version that mends it.
var olderLLDBLacks = []struct {
	before int
	what   string
}{
	{21, "the stack may end early in optimised code"},
	{20, "a breakpoint in a library that was built through a symlink, and loads later, needs the path through that link"},
}

// Limits says what an adapter lacks that its newest version has, or is empty.
func (i Installed) Limits() string {
	if i.Profile != LLDBDAP {
		return ""
	}
	version, lacks := lldbVersion(i.Path), []string(nil)
	for _, lack := range olderLLDBLacks {
		if version > 0 && version < lack.before {
			lacks = append(lacks, fmt.Sprintf("before %d, %s", lack.before, lack.what))
		}
	}
	if lacks == nil {
		return ""
	}
	return fmt.Sprintf("this is LLDB %d: %s", version, strings.Join(lacks, "; "))
}
