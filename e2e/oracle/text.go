package oracle

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	stringLiteral    = regexp.MustCompile(`^"((?:[^"\\]|\\.)*)"`)
	characterLiteral = regexp.MustCompile(`^'([^'\\]|\\x[0-9a-f]{2}|\\u\{[0-9a-f]+\}|\\.)'`)
	escapeSequence   = regexp.MustCompile(`\\x[0-9a-f]{2}|\\u\{[0-9a-f]+\}|\\.`)
)

// unescape returns the bytes that the inside of a literal stands for.
func unescape(text string) string {
	return escapeSequence.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(strings.Trim(escape[2:], "{}"), 16, 32)
		switch escape[1] {
		case 'x':
			return string([]byte{byte(code)})
		case 'u':
			return string(rune(code))
		default:
			return strings.NewReplacer("n", "\n", "t", "\t", "r", "\r", "0", "\x00").Replace(escape[1:])
		}
	})
}

// characterCode returns the number that the inside of a character literal stands for.
func characterCode(text string) int64 {
	if text = unescape(text); len(text) == 1 {
		return int64(text[0])
	}
	code, _ := utf8.DecodeRuneInString(text)
	return int64(code)
}

// extent returns the length of the value that text begins with: up to a comma or a closing bracket that is not its own.
func extent(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			i += max(len(stringLiteral.FindString(text[i:]))-1, 0)
		case c == '\'':
			i += max(len(characterLiteral.FindString(text[i:]))-1, 0)
		case c == '>' && i > 0 && text[i-1] == '-':
		case strings.IndexByte("([{<", c) >= 0:
			depth++
		case depth == 0 && strings.IndexByte(",)]}>", c) >= 0:
			return i
		case strings.IndexByte(")]}>", c) >= 0:
			depth--
		}
	}
	return len(text)
}

// closing returns the length of the bracketed text at the start.
func closing(text string) int {
	end := 1
	for end < len(text) {
		end += extent(text[end:]) + 1
		if end > len(text) || text[end-1] != ',' {
			break
		}
	}
	return min(end, len(text))
}

var (
	qualifier = regexp.MustCompile(`(\w+|\(anonymous namespace\))::`)
	typeWords = regexp.MustCompile(`\w+( \w+)*`)
)

// sameType compares names of types, whatever their namespaces, and however `string` and `unsigned long int` are spelled.
func sameType(a, b string) bool {
	plain := func(name string) string {
		name = strings.Replace(name, "basic_string<char>", "string", 1)
		return strings.ReplaceAll(typeWords.ReplaceAllStringFunc(qualifier.ReplaceAllString(name, ""), func(phrase string) string {
			words := strings.Fields(phrase)
			if len(words) > 1 {
				words = slices.DeleteFunc(words, func(word string) bool { return word == "int" })
			}
			slices.Sort(words)
			return strings.Join(words, "+")
		}), " ", "")
	}
	return plain(a) == plain(b)
}
