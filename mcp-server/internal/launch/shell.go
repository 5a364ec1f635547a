package launch

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// expandForShell keeps a path one word of plain text, whatever it holds and whatever
// quotes stand around it. An environment variable is the shell's to split, as in VS Code.
func (v variables) expandForShell(command string) (string, error) {
	var unsafe error
	line, err := v.expandWith(command, func(before, name, value string) string {
		if strings.HasPrefix(name, "env:") || plainWord.MatchString(value) {
			return value
		}
		if strings.Contains(before, "$(") || strings.Contains(before, "`") { // these nest quotes in ways that we do not follow
			unsafe = fmt.Errorf("a task uses ${%s} after a command substitution, where %q cannot be quoted safely; make it a task of type process", name, value)
		}
		_, open := shellWords(before)
		return open + shellQuote(value) + open
	})
	return line, cmp.Or(err, unsafe)
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./+-]+$`)

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// shellWords splits text as a POSIX shell does, without expanding anything. open is the quote that it ends in.
func shellWords(text string) (words []string, open string) {
	var word strings.Builder
	inWord := false
	for i := 0; i < len(text); i++ {
		switch c := text[i : i+1]; {
		case c == `\` && i+1 < len(text) && (open == "" || (open == `"` && strings.ContainsAny(text[i+1:i+2], "\"\\$`"))):
			i++
			word.WriteByte(text[i])
			inWord = true
		case c == open:
			open = ""
		case open == "" && (c == `"` || c == "'"):
			open, inWord = c, true
		case open == "" && strings.TrimSpace(c) == "":
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
		default:
			word.WriteString(c)
			inWord = true
		}
	}
	if inWord {
		words = append(words, word.String())
	}
	return words, open
}
