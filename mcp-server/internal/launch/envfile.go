package launch

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	envKey   = regexp.MustCompile(`^\s*(?:export\s+)?([A-Za-z_][\w.]*)\s*=`)
	envBlank = regexp.MustCompile(`^[ \t\r]*(?:#[^\n]*)?(?:\n|$)`)
	// The value is in single quotes, in double quotes, bare up to a comment, or absent.
	envValue   = regexp.MustCompile(`^(?:[ \t]*'([^']*)'|[ \t]*"((?:\\.|[^"\\])*)"|([^'"\s][^\n]*?|[ \t]+[^'"#\s][^\n]*?|))(?:[ \t]+#[^\n]*|[ \t\r]*)(?:\n|$)`)
	envNames   = regexp.MustCompile(`\$\{\w+\}|\$\w+`)
	envEscapes = regexp.MustCompile(`\\.|\$\{\w+\}|\$\w+`)
	// A Windows path in which a name begins with n.
	pathWithNewline = regexp.MustCompile(`\b[A-Za-z]:(?:\\[^"'\s\\]+)*\\n`)
)

var (
	errNotUTF8       = errors.New("is not UTF-8 text (UTF-16 or a Windows code page, perhaps); save it as UTF-8")
	errNotAssignment = errors.New("is not KEY=value; correct it")
)

// An envFile is what a file of KEY=value lines holds.
type envFile struct {
	entries []string
	// notes tell of readings that its author is unlikely to have meant.
	notes  []string
	values map[string]string
}

// readEnvFile reads comments, quotes, export, and $NAME outside single quotes. For CodeLLDB, a value that it accepts is read its way.
func readEnvFile(path string, forCodeLLDB bool) (envFile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return envFile{}, fmt.Errorf("cannot read its envFile: %w; create the file, or correct the entry", err)
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return envFile{}, fmt.Errorf("its envFile %s %w", path, errNotUTF8)
	}
	whole := strings.ReplaceAll(string(bytes.TrimPrefix(data, byteOrderMark)), "\r\n", "\n")
	file := envFile{values: map[string]string{}}
	var loneCR error
	if strings.Contains(strings.TrimSpace(whole), "\r") {
		loneCR = fmt.Errorf("%s has a lone CR, which ends no line in CodeLLDB or here, so the variables after it are not set; save it with LF or CRLF", path)
		file.notes = append(file.notes, loneCR.Error()+".")
	}
	for rest := whole; rest != ""; {
		length := len(envBlank.FindString(rest))
		if length == 0 {
			if length, err = file.readVariable(rest, forCodeLLDB); err != nil {
				line := 1 + strings.Count(whole[:len(whole)-len(rest)], "\n")
				return file, errors.Join(fmt.Errorf("line %d of %s %w", line, path, err), loneCR)
			}
		}
		rest = rest[length:]
	}
	return file, nil
}

// readVariable takes one from the start of text, and returns its length there.
func (f *envFile) readVariable(text string, forCodeLLDB bool) (length int, err error) {
	key := envKey.FindStringSubmatch(text)
	if key == nil {
		return 0, errNotAssignment
	}
	name, rest := key[1], text[len(key[0]):]
	value, length, accepted := codeLLDBValue(rest, f.values)
	if !accepted || !forCodeLLDB {
		if value, length, err = f.plainValue(rest); err != nil {
			return 0, err
		}
	}
	if pathWithNewline.MatchString(rest[:length]) && strings.Contains(value, "\n") {
		f.notes = append(f.notes, fmt.Sprintf(`In the envFile, the \n in %s is a line break, as in CodeLLDB. Single quotes keep a path as it is.`, name))
	}
	f.values[name], f.entries = value, append(f.entries, name+"="+value)
	return len(key[0]) + length, nil
}

// plainValue keeps a bare value's blanks and backslashes.
func (f *envFile) plainValue(text string) (value string, length int, err error) {
	match := envValue.FindStringSubmatch(text)
	if match == nil {
		return "", 0, errNotAssignment
	}
	replace := func(token string) string {
		if token[0] == '$' {
			name := strings.Trim(token, "${}")
			if value, defined := f.values[name]; defined {
				return value
			}
			return os.Getenv(name)
		}
		character, known := escaped(token)
		if !known {
			err = fmt.Errorf("has %s in double quotes, which is no escape; double the backslash, or use single quotes", token)
		}
		return character
	}
	value = match[1] + envEscapes.ReplaceAllStringFunc(match[2], replace) + envNames.ReplaceAllStringFunc(strings.TrimSpace(match[3]), replace)
	return value, len(match[0]), err
}

// escaped reads a backslash and the character after it.
func escaped(pair string) (character string, known bool) {
	if pair == `\n` {
		return "\n", true
	}
	return pair[1:], len(pair) == 2 && strings.ContainsAny(pair[1:], `\'"$ `)
}
