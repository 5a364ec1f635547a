package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlFormat is Codex's config.toml. The parser only locates, since encoding again would drop comments.
type tomlFormat struct{}

var (
	entryKey = []string{"mcp_servers", serverName}

	errInlineServers = errors.New("its servers are in an inline table, which setup does not edit; " +
		"write each as a table, [mcp_servers.NAME], then run setup again")
)

func (tomlFormat) blank() string { return "" }

func (tomlFormat) command(text string) (argv []string, found bool, err error) {
	var settings struct {
		Servers struct {
			Ours *struct {
				Command string   `toml:"command"`
				Args    []string `toml:"args"`
			} `toml:"debugger"`
		} `toml:"mcp_servers"`
	}
	err = toml.Unmarshal([]byte(text), &settings)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := fault.Position()
		return nil, false, fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(fault.Error(), "toml: "))
	}
	entry := settings.Servers.Ours
	if err != nil || entry == nil {
		return nil, false, err
	}
	return append([]string{entry.Command}, entry.Args...), true, nil
}

// A statement is a table's header, or a key with its value.
type statement struct {
	key        []string // from the top of the file
	isHeader   bool
	start, end int // of the key and value, or of the header's name
	lastKey    int // where the last part of a dotted key starts
}

// entryStatements locates all that makes up our entry, in a valid file.
func entryStatements(text string) (statements []statement) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		s := statement{isHeader: node.Kind != unstable.KeyValue, start: -1}
		if !s.isHeader {
			s.key = slices.Clone(table)
		}
		for parts := node.Key(); parts.Next(); {
			part := parts.Node()
			s.key = append(s.key, string(part.Data))
			s.lastKey, s.end = int(part.Raw.Offset), int(part.Raw.Offset+part.Raw.Length)
			if s.start < 0 {
				s.start = s.lastKey
			}
		}
		if s.isHeader {
			table = s.key
		} else {
			s.end = int(node.Raw.Offset + node.Raw.Length)
		}
		if len(s.key) >= len(entryKey) && slices.Equal(s.key[:len(entryKey)], entryKey) {
			statements = append(statements, s)
		}
	}
	return statements
}

func findField(text, name string) (statement, bool) {
	for _, s := range entryStatements(text) {
		if slices.Equal(s.key[len(entryKey):], []string{name}) {
			return s, true
		}
	}
	return statement{}, false
}

func (f tomlFormat) set(text string, argv []string) (string, error) {
	old, found, err := f.command(text)
	if err != nil {
		return "", err
	}
	command, args := "command = "+quote(argv[0]), "args = "+quoteList(argv[1:])
	if !found {
		text = appendTable(text, "["+strings.Join(entryKey, ".")+"]", command, args)
	} else if s, ok := findField(text, "command"); ok {
		text = text[:s.lastKey] + command + text[s.end:]
		if !slices.Equal(old[1:], argv[1:]) {
			text = setArgs(text, args)
		}
	}
	if written, _, err := f.command(text); err != nil || !slices.Equal(written, argv) {
		return "", errInlineServers
	}
	return text, nil
}

func setArgs(text, args string) string {
	if s, ok := findField(text, "args"); ok {
		return text[:s.lastKey] + args + text[s.end:]
	}
	s, _ := findField(text, "command")
	end := lineEnd(text, s.end)
	return text[:end] + lineEnding(text) + text[lineStart(text, s.start):s.lastKey] + args + text[end:]
}

// appendTable ends the file as it ended before, so that remove can give it back exactly.
func appendTable(text string, lines ...string) string {
	eol := lineEnding(text)
	table := strings.Join(lines, eol)
	switch {
	case text == "":
		return table + eol
	case strings.HasSuffix(text, "\n"):
		return text + eol + table + eol
	}
	return text + eol + eol + table
}

func (f tomlFormat) remove(text string) (string, error) {
	for _, s := range slices.Backward(entryStatements(text)) {
		before, after := text[:lineStart(text, s.start)], text[lineEnd(text, s.end):]
		if before == "" {
			after = strings.TrimLeft(after, "\r\n")
		}
		before = trimLineEnding(before)
		if s.isHeader {
			before = trimLineEnding(before) // the blank line above it, if there is one
		}
		text = before + after
	}
	if _, found, err := f.command(text); found || err != nil {
		return "", errInlineServers
	}
	return text, nil
}

func trimLineEnding(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}
