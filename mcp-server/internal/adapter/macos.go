package adapter

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// macOSHomes lists where Homebrew and Xcode keep lldb-dap, which neither puts on PATH. Homebrew's is the newer.
func macOSHomes(string) (paths []string) {
	prefixes := []string{os.Getenv("HOMEBREW_PREFIX")}
	if runtime.GOOS == "darwin" {
		prefixes = append(prefixes, "/opt/homebrew", "/usr/local")
	}
	for _, prefix := range absolute(prefixes) {
		opt := filepath.Join(prefix, "opt")
		for _, formula := range append([]string{filepath.Join(opt, "lldb"), filepath.Join(opt, "llvm")}, entriesOf([]string{opt}, "lldb@", "llvm@")...) {
			paths = append(paths, filepath.Join(formula, "bin", "lldb-dap"))
		}
	}
	// With no developer tools, xcrun would open a dialog that offers them.
	if answerOf("xcode-select", "--print-path") != "" {
		paths = append(paths, answerOf("xcrun", "--find", "lldb-dap"))
	}
	return absolute(paths)
}

// answerOf is empty if the program is not on PATH, or fails.
func answerOf(program string, arguments ...string) string {
	for _, folder := range pathFolders() {
		if path := filepath.Join(folder, program); isExecutable(path) {
			if output, err := outputOf(path, nil, arguments...); err == nil {
				return strings.TrimSpace(output)
			}
			break
		}
	}
	return ""
}
