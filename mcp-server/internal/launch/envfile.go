package launch

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strings"
)

var (
	// The value is in single quotes, in double quotes, bare up to a comment, or absent.
	envLine = regexp.MustCompile(`^\s*(?:export\s+)?([A-Za-z_][\w.]*)\s*=` +
		`(?:[ \t]*'([^']*)'|[ \t]*"((?:\\.|[^"\\])*)"|([^'"\s][^\n]*?|[ \t]+[^'"#\s][^\n]*?|))(?:[ \t]+#[^\n]*|[ \t]*)(?:\n|$)`)
	envNames   = regexp.MustCompile(`\$\{\w+\}|\$\w+`)
	envBlank   = regexp.MustCompile(`^[ \t]*(?:#[^\n]*)?(?:\n|$)`)
	envEscapes = regexp.MustCompile(`\\.|\$\{\w+\}|\$\w+`)
)

// readEnvFile reads KEY=value lines as dotenv does: with comments, quotes, export, and $NAME outside single quotes.
func readEnvFile(path string) (entries []string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read its envFile: %w; create the file, or correct the entry", err)
	}
	whole := strings.ReplaceAll(string(bytes.TrimPrefix(data, byteOrderMark)), "\r\n", "\n")
	values := map[string]string{}
	unescape := func(token string) string {
		if token == `\n` {
			return "\n"
		} else if token[0] == '\\' {
			return token[1:]
		}
		name := strings.Trim(token, "${}")
		if value, defined := values[name]; defined {
			return value
		}
		return os.Getenv(name)
	}
	for rest := whole; rest != ""; {
		if blank := envBlank.FindString(rest); blank != "" {
			rest = rest[len(blank):]
			continue
		}
		match := envLine.FindStringSubmatch(rest)
		if match == nil {
			return nil, fmt.Errorf("line %d of %s is not KEY=value; correct it", 1+strings.Count(whole[:len(whole)-len(rest)], "\n"), path)
		}
		values[match[1]] = match[2] + envEscapes.ReplaceAllStringFunc(match[3], unescape) + envNames.ReplaceAllStringFunc(strings.TrimSpace(match[4]), unescape)
		entries, rest = append(entries, match[1]+"="+values[match[1]]), rest[len(match[0]):]
	}
	return entries, nil
}
