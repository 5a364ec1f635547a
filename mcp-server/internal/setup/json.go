package setup

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFormat is JSON with comments, in which one top-level object holds the servers.
type jsonFormat struct {
	section       string
	kind          string // the entry's "type", if the client wants one
	commandIsList bool   // "command" holds the arguments too
}

func (jsonFormat) blank() string { return "{}\n" }

func (f jsonFormat) orBlank(text string) string {
	if strings.Trim(text, whitespace) == "" {
		return f.blank()
	}
	return text
}

func (f jsonFormat) command(text string) (argv []string, found bool, err error) {
	entry, err := parseObject(f.orBlank(text), f.section, serverName)
	if entry == nil {
		return nil, false, err
	}
	if f.commandIsList {
		err = decodeMember(entry, "command", &argv, "a list of strings")
		return argv, true, err
	}
	var program string
	if err := decodeMember(entry, "command", &program, "a string"); err != nil {
		return nil, true, err
	}
	err = decodeMember(entry, "args", &argv, "a list of strings")
	return append([]string{program}, argv...), true, err
}

func decodeMember(o *object, name string, into any, expected string) error {
	i := o.index(name)
	if i < 0 {
		return nil
	}
	value := o.members[i].Value
	plain := hujson.Value{Value: value.Value}.Clone()
	plain.Standardize()
	if json.Unmarshal(plain.Pack(), into) != nil {
		return fmt.Errorf("line %d: %q must be %s", lineNumber(o.text, value.StartOffset), name, expected)
	}
	return nil
}

func (f jsonFormat) set(text string, argv []string) (string, error) {
	text = f.orBlank(text)
	old, found, err := f.command(text)
	if err != nil {
		return "", err
	}
	if !found {
		return f.add(text, argv)
	}
	oldFields := f.fields(old)
	for _, field := range f.fields(argv) {
		if slices.Contains(oldFields, field) {
			continue
		}
		entry, err := parseObject(text, f.section, serverName)
		if err != nil {
			return "", err
		}
		text = entry.put(field.name, field.value)
	}
	return text, nil
}

type field struct{ name, value string }

func (f jsonFormat) fields(argv []string) (fields []field) {
	if f.kind != "" {
		fields = append(fields, field{"type", quote(f.kind)})
	}
	if f.commandIsList {
		return append(fields, field{"command", quoteList(argv)})
	}
	return append(fields, field{"command", quote(argv[0])}, field{"args", quoteList(argv[1:])})
}

func (f jsonFormat) add(text string, argv []string) (string, error) {
	var members []string
	for _, field := range f.fields(argv) {
		members = append(members, quote(field.name)+": "+field.value)
	}
	entry := objectText(members...)
	if servers, _ := parseObject(text, f.section); servers != nil {
		return servers.put(serverName, entry), nil
	}
	root, err := parseObject(text)
	if err != nil {
		return "", err
	}
	return root.put(f.section, objectText(quote(serverName)+": "+entry)), nil
}

func (f jsonFormat) remove(text string) (string, error) {
	servers, err := parseObject(text, f.section)
	if err != nil {
		return "", err
	}
	text = servers.cut(serverName)
	if servers, err = parseObject(text, f.section); err != nil || !servers.isBlank() {
		return text, err
	}
	root, err := parseObject(text)
	if err != nil {
		return "", err
	}
	if text = root.cut(f.section); strings.Join(strings.Fields(text), "") == "{}" {
		return "", nil
	}
	return text, nil
}
