package inspect

import (
	"path/filepath"
	"regexp"
)

// libraryPath matches the sources of system headers, C libraries, language runtimes and test frameworks.
var libraryPath = regexp.MustCompile(`^/(usr/(include|lib|lib64|src/debug|local/include|local/lib)|rustc|rust/deps|Library/Developer)/` +
	`|^/(opt/homebrew|usr/local/(Cellar|opt)|opt/local/(include|libexec))/` +
	`|/(lib/rustlib|\.cargo/registry|include/c\+\+|lib/zig|Xcode[^/]*\.app|MacOSX[\d.]*\.sdk|libsanitizer|compiler-rt)/|/lib/std/.*\.zig$` +
	`|/(VC/Tools/MSVC|Windows Kits|vctools/crt|minkernel/crts|mingw-w64-(crt|headers)|(mingw|ucrt|clang)(32|64)/include|\w+-w64-mingw32/include)/` +
	`|/google(test|mock)/(src|include)/(.*/)?g(test|mock)[\w-]*\.(cc|h)$|/catch2/(.*/)?catch_\w+\.[ch]pp$|/(catch\.hpp|catch_amalgamated\.[ch]pp|doctest\.h)$`)

// IsLibrarySource reports whether a frame with this source is not the user's own.
// Distributions record their libraries' sources by relative paths.
func IsLibrarySource(path string) bool {
	return !filepath.IsAbs(path) || libraryPath.MatchString(filepath.ToSlash(path))
}

// outermost matches the names that systems give to the first function of a thread.
var outermost = regexp.MustCompile(`(?i)start|clone|^unnamed code$|^[0-9a-f]*$`)

func mayBeOutermost(function string) bool { return outermost.MatchString(function) }
