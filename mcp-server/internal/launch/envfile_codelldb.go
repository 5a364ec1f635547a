package launch

import (
	"os"
	"regexp"
	"strings"
)

var (
	// A bare $NAME has no underscore, and the character after it stands for itself, even a quote.
	codeLLDBToken = regexp.MustCompile(`^(?s:\$\{([^}]*)\}|\$([\pL\pN]*)([^$\n]?)|\\.?|.)`)
	codeLLDBEnd   = regexp.MustCompile(`^(?:[ \t]+#[^\n]*|[ \t\r]*)(?:\n|$)`)
)

// codeLLDBValue reads the value at the start of text as version 0.15 of the dotenvy crate does, which CodeLLDB uses.
func codeLLDBValue(text string, earlier map[string]string) (value string, length int, accepted bool) {
	if blank := envBlank.FindString(text); blank != "" || text == "" {
		return "", len(blank), true
	}
	var read strings.Builder
	for rest, inQuotes := strings.TrimLeft(text, " \t\r"), false; ; {
		if end := codeLLDBEnd.FindStringIndex(rest); end != nil && !inQuotes {
			return read.String(), len(text) - len(rest) + end[1], true
		}
		match := codeLLDBToken.FindStringSubmatch(rest)
		if match == nil || match[0] == "${" {
			return "", 0, false
		}
		token, fits := match[0], true
		switch rest = rest[len(token):]; {
		case token[0] == '$':
			own, defined := os.LookupEnv(match[1] + match[2])
			if !defined {
				own = earlier[match[1]+match[2]]
			}
			if token = own + match[3]; !inQuotes && codeLLDBEnd.MatchString(match[3]+rest) {
				token, rest = own, match[3]+rest
			}
		case token[0] == '\\':
			token, fits = escaped(token)
		case token == `"`:
			token, inQuotes = "", !inQuotes
		case inQuotes:
		case token == "'":
			token, rest, fits = strings.Cut(rest, "'")
		default:
			fits = token != " " && token != "\t"
		}
		if !fits {
			return "", 0, false
		}
		read.WriteString(token)
	}
}
