package inspect

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// maxArgumentBytes is the room for all of one name's template arguments.
const maxArgumentBytes = 80

// argumentsMark stands for a list of template arguments while the rest of a name is shortened.
const argumentsMark = "\x00"

var (
	rustHash      = regexp.MustCompile(`::h[0-9a-f]{16}$`)
	cppQualifiers = regexp.MustCompile(`( const| volatile| &&?| \[inlined\]| \[opt\])+$`)
	operatorName  = regexp.MustCompile(`^operator ?(\(\)|<=>|<<=?|>>=?|->\*?|[<>]=?)`)
	abiTag        = regexp.MustCompile(`\[abi:\w+\]`)
	hiddenScopes  = strings.NewReplacer("(anonymous namespace)::", "", "::__cxx11::", "::", "::__1::", "::")
	// Keep these two in step with short_c_name in the script's values/type_names.py.
	defaultArgument = regexp.MustCompile(`, ?std::(allocator|char_traits|less|hash|equal_to|default_delete)<`)
	stringAliases   = strings.NewReplacer("basic_string<char>", "string", "basic_string<wchar_t>", "wstring", "basic_string_view<char>", "string_view",
		"basic_string<char8_t>", "u8string", "basic_string<char16_t>", "u16string", "basic_string<char32_t>", "u32string")
)

var (
	rustEscape  = regexp.MustCompile(`\$(LT|GT|LP|RP|RF|BP|SP|C|u[0-9a-f]{2,5})\$`)
	rustSymbols = map[string]string{"LT": "<", "GT": ">", "LP": "(", "RP": ")", "RF": "&", "BP": "*", "SP": "@", "C": ","}
)

// unescapedRust undoes the escapes in Rust's older symbols, which only CodeLLDB does itself.
func unescapedRust(name string) string {
	if !strings.Contains(name, "$") || !rustEscape.MatchString(name) {
		return name
	}
	name = strings.NewReplacer("::_$", "::$", "..", "::").Replace("::" + name)
	return rustEscape.ReplaceAllStringFunc(name, func(escape string) string {
		code := strings.Trim(escape, "$")
		number, _ := strconv.ParseInt(code[1:], 16, 32)
		return cmp.Or(rustSymbols[code], string(rune(number)))
	})
}

func operatorAt(text string) string {
	if !strings.HasPrefix(text, "operator") { // far cheaper than the pattern, at every byte of every frame
		return ""
	}
	return operatorName.FindString(text)
}

// ShortFunctionName drops parameters, return types and hashes, and shortens template
// arguments. Any of them can make one C++ or Rust name longer than the rest of a reply.
func ShortFunctionName(name string) string {
	if strings.HasPrefix(name, "___lldb_unnamed_symbol") || name == "0" {
		return "unnamed code"
	}
	name = strings.TrimPrefix(unescapedRust(rustHash.ReplaceAllString(name, "")), "::")
	name = hiddenScopes.Replace(abiTag.ReplaceAllString(cppQualifiers.ReplaceAllString(name, ""), ""))

	var short strings.Builder
	var lists []string
	hasParameters := false
	for i := 0; i < len(name); {
		if operator := operatorAt(name[i:]); operator != "" {
			short.WriteString(operator)
			if i += len(operator); strings.HasPrefix(name[i:], " <") {
				i++
			}
			continue
		}
		if name[i] != '<' && name[i] != '(' {
			short.WriteByte(name[i])
			i++
			continue
		}
		end := groupEnd(name, i)
		switch {
		case end < 0 || i == 0 || name[i-1] == '.':
			return name // <T as Trait>::method and Go's pkg.(*T).Method are names, not arguments
		case name[i] == '<' || strings.HasPrefix(name[end:], "."): // Zig's are in parentheses
			short.WriteString(argumentsMark)
			lists = append(lists, name[i:end])
		default:
			hasParameters = true
		}
		i = end
	}
	result := strings.ReplaceAll(short.String(), " const::", "::")
	if hasParameters {
		result = withoutReturnType(result)
	}
	if result == "" {
		return name
	}
	return withArguments(result, lists)
}

// groupEnd gives the position after the bracket that closes the one at start, or -1.
func groupEnd(name string, start int) int {
	depth := 0
	for i := start; i < len(name); i++ {
		if operator := operatorAt(name[i:]); operator != "" {
			i += len(operator) - 1
		} else if c := name[i]; c == '<' || c == '(' {
			depth++
		} else if c == ')' || (c == '>' && name[i-1] != '-') {
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

func withoutReturnType(name string) string {
	beforeOperator, _, _ := strings.Cut(name, "operator ")
	return name[strings.LastIndexByte(beforeOperator, ' ')+1:]
}

// withArguments fills the marks with the last of the lists. The function's own have the first claim on the room.
func withArguments(name string, lists []string) string {
	room := maxArgumentBytes
	for _, list := range slices.Backward(lists) {
		at := strings.LastIndex(name, argumentsMark)
		if at < 0 {
			break
		}
		list = fitted(withoutDefaults(list), room)
		if room -= len(list); strings.HasSuffix(name[:at], "<") {
			list = " " + list // operator< <int>
		}
		name = name[:at] + list + name[at+len(argumentsMark):]
	}
	return strings.ReplaceAll(name, "basic_string<char>", "string")
}

func withoutDefaults(list string) string {
	for match := defaultArgument.FindStringIndex(list); match != nil; match = defaultArgument.FindStringIndex(list) {
		end := groupEnd(list, match[1]-1)
		if end < 0 {
			break
		}
		list = list[:match[0]] + list[end:]
	}
	return stringAliases.Replace(strings.ReplaceAll(list, " >", ">"))
}

// fitted leaves out the arguments' own arguments if a list is too long, and then all.
func fitted(list string, room int) string {
	for i := 1; len(list) > room && i < len(list)-1; i++ {
		if list[i] != '<' && list[i] != '(' {
			continue
		}
		if end := groupEnd(list, i); end > i+len("<…>") {
			list = list[:i+1] + "…" + list[end-1:]
		}
	}
	if len(list) > max(room, len("<…>")) {
		return list[:1] + "…" + list[len(list)-1:]
	}
	return list
}

// rustWord matches a whole path in a Rust name, so that only a lone word passes for a parameter.
var rustWord = regexp.MustCompile(`(::)?\w+(::\w+)*`)

// withGenerics puts each argument where a Rust symbol names its parameter, as in Stack<T>::push, and the others at the end.
func withGenerics(symbol string, generics []indebugger.Generic) string {
	name := unescapedRust(rustHash.ReplaceAllString(symbol, ""))
	if len(generics) == 0 || strings.HasSuffix(name, ">") { // newer symbols have them already
		return name
	}
	rest := slices.Clone(generics)
	name = rustWord.ReplaceAllStringFunc(strings.ReplaceAll(strings.ReplaceAll(name, ", ", ","), ",", ", "), func(word string) string {
		isNamed := func(generic indebugger.Generic) bool { return generic.Parameter == word }
		if at := slices.IndexFunc(generics, isNamed); at >= 0 {
			rest = slices.DeleteFunc(rest, isNamed)
			return generics[at].Argument
		}
		return word
	})
	var arguments []string
	for _, generic := range rest {
		arguments = append(arguments, generic.Argument)
	}
	if len(arguments) > 0 {
		name += "<" + strings.Join(arguments, ", ") + ">"
	}
	return strings.NewReplacer(", Global>", ">", ", RandomState, Global>", ">", ", RandomState>", ">").Replace(name)
}

// ShortPlace returns the place with its function names as a stack shows them.
func ShortPlace(place indebugger.CodePlace) indebugger.CodePlace {
	place.Function, place.Inside = ShortFunctionName(place.Function), ShortFunctionName(place.Inside)
	return place
}
