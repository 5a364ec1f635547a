package inspect

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// libraryPath matches the sources of system headers, C libraries and language runtimes.
var libraryPath = regexp.MustCompile(`^/(usr/(include|lib|lib64|src/debug|local/include|local/lib)|rustc|rust/deps|Library/Developer)/` +
	`|/(lib/rustlib|\.cargo/registry|include/c\+\+|lib/zig|Xcode\.app|libsanitizer|compiler-rt)/|/lib/std/.*\.zig$`)

// isLibrarySource reports whether a frame with this source is not the user's own.
// Distributions record their libraries' sources by relative paths.
func isLibrarySource(path string) bool {
	return !filepath.IsAbs(path) || libraryPath.MatchString(filepath.ToSlash(path))
}

var (
	rustHash      = regexp.MustCompile(`::h[0-9a-f]{16}$`)
	cppQualifiers = regexp.MustCompile(`( const| volatile| &&?| \[inlined\]| \[opt\])+$`)
	operatorName  = regexp.MustCompile(`^operator ?(\(\)|<=>|<<=?|>>=?|->\*?|[<>]=?)`)
)

func operatorAt(text string) string {
	if !strings.HasPrefix(text, "operator") { // far cheaper than the pattern, at every byte of every frame
		return ""
	}
	return operatorName.FindString(text)
}

// ShortFunctionName drops parameters, template arguments, return types and
// hashes, which can make one C++ or Rust name longer than the rest of a reply.
func ShortFunctionName(name string) string {
	if strings.HasPrefix(name, "___lldb_unnamed_symbol") || name == "0" {
		return "unnamed code"
	}
	name = strings.TrimPrefix(rustHash.ReplaceAllString(name, ""), "::")
	name = cppQualifiers.ReplaceAllString(name, "")
	name = strings.NewReplacer("(anonymous namespace)::", "", "[abi:cxx11]", "").Replace(name)

	var short strings.Builder
	depth, hasParameters := 0, false
	for i := 0; i < len(name); i++ {
		if operator := operatorAt(name[i:]); operator != "" {
			if depth == 0 {
				short.WriteString(operator)
			}
			i += len(operator) - 1
			continue
		}
		switch c := name[i]; {
		case (c == '<' || c == '(') && depth == 0 && (i == 0 || name[i-1] == '.'):
			return name // <T as Trait>::method and Go's pkg.(*T).Method are names, not arguments
		case c == '<' || c == '(':
			hasParameters = hasParameters || (c == '(' && depth == 0)
			depth++
		case (c == '>' || c == ')') && depth > 0 && name[i-1] != '-':
			depth--
		case depth == 0:
			short.WriteByte(c)
		}
	}
	result := strings.ReplaceAll(short.String(), " const::", "::")
	if space := strings.LastIndexByte(result, ' '); hasParameters && space >= 0 && !strings.Contains(result, "operator ") {
		result = result[space+1:]
	}
	if depth != 0 || result == "" {
		return name
	}
	return result
}

// ShortPlace returns the place with its function names as a stack shows them.
func ShortPlace(place indebugger.CodePlace) indebugger.CodePlace {
	place.Function, place.Inside = ShortFunctionName(place.Function), ShortFunctionName(place.Inside)
	return place
}
