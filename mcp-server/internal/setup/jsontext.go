package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// An object is a JSON object within its file. Its edits splice the file's
// text and return it, because hujson's own would lay the whole file out again.
type object struct {
	text       string
	start, end int // of the braces
	members    []hujson.ObjectMember
	indentUnit string
}

// parseObject returns the object at a path of names, or nil if there is none.
func parseObject(text string, path ...string) (*object, error) {
	// The parser wants a last line comment to be ended.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	o, err := asObject(text, root, "the file")
	if err != nil {
		return nil, err
	}
	unit := "  "
	if len(o.members) > 0 {
		unit = cmp.Or(indentAt(text, o.members[0].Name.StartOffset), unit)
	}
	for _, name := range path {
		i := o.index(name)
		if i < 0 {
			return nil, nil
		}
		if again := slices.IndexFunc(o.members[i+1:], named(name)); again >= 0 {
			return nil, fmt.Errorf("line %d: %q is there twice", lineNumber(text, o.members[i+1+again].Name.StartOffset), name)
		}
		if o, err = asObject(text, o.members[i].Value, quote(name)); err != nil {
			return nil, err
		}
	}
	o.indentUnit = unit
	return o, nil
}

func asObject(text string, value hujson.Value, what string) (*object, error) {
	parsed, ok := value.Value.(*hujson.Object)
	if !ok {
		return nil, fmt.Errorf("line %d: %s must be an object, in { }", lineNumber(text, value.StartOffset), what)
	}
	return &object{text: text, start: value.StartOffset, end: value.EndOffset - 1, members: parsed.Members}, nil
}

func named(name string) func(hujson.ObjectMember) bool {
	return func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name }
}

func (o *object) index(name string) int { return slices.IndexFunc(o.members, named(name)) }

// isBlank is false for an object that holds only a comment.
func (o *object) isBlank() bool { return strings.Trim(o.text[o.start+1:o.end], whitespace) == "" }

// comma returns the offset of the comma after a member, or -1.
func (o *object) comma(i int) int {
	value := o.members[i].Value
	if offset := value.EndOffset + len(value.AfterExtra); o.text[offset] == ',' {
		return offset
	}
	return -1
}

// put replaces a member's value, or adds the member. A value's lines are indented with tabs.
func (o *object) put(name, value string) string {
	if i := o.index(name); i >= 0 {
		old := o.members[i].Value
		return o.text[:old.StartOffset] + value + o.text[old.EndOffset:]
	}
	// Going after the last comment leaves it beside what it describes.
	at := len(strings.TrimRight(o.text[:o.end], whitespace))
	before, added := o.text[:at], o.layOut(quote(name)+": "+value)
	if last := len(o.members) - 1; last >= 0 && o.comma(last) >= 0 {
		added += ","
	} else if last >= 0 {
		end := o.members[last].Value.EndOffset
		before = o.text[:end] + "," + o.text[end:at]
	} else if !strings.Contains(o.text[at:o.end], "\n") {
		added += lineEnding(o.text) + indentAt(o.text, o.start)
	}
	return before + added + o.text[at:]
}

// layOut writes a new member as its neighbours are, with the space before it.
func (o *object) layOut(member string) string {
	indent := indentAt(o.text, o.start) + o.indentUnit
	if len(o.members) > 0 {
		if !strings.Contains(o.text[o.start:o.end], "\n") {
			return " " + strings.NewReplacer(",\n", ", ", "\n", "", "\t", "").Replace(member)
		}
		indent = indentAt(o.text, o.members[len(o.members)-1].Name.StartOffset)
	}
	return strings.NewReplacer("\n", lineEnding(o.text)+indent, "\t", o.indentUnit).Replace("\n" + member)
}

// cut undoes put. Comments around the member stay.
func (o *object) cut(name string) string {
	i := o.index(name)
	start, end := o.members[i].Name.StartOffset, o.members[i].Value.EndOffset
	before, after := o.text[:start], o.text[end:]
	if comma := o.comma(i); comma >= 0 {
		after = o.text[end:comma] + o.text[comma+1:]
	} else if i > 0 {
		comma = o.comma(i - 1)
		before = o.text[:comma] + o.text[comma+1:start]
	}
	// The line break before it may end a comment, which must not swallow what follows.
	if strings.Trim(after[:lineEnd(after, 0)], whitespace) == "" || !strings.Contains(string(o.members[i].Name.BeforeExtra), "//") {
		before = strings.TrimRight(before, whitespace)
	}
	return before + after
}

// objectText writes members, each as `"name": value`, in the form that put takes.
func objectText(members ...string) string {
	return "{" + strings.ReplaceAll("\n"+strings.Join(members, ",\n"), "\n", "\n\t") + "\n}"
}
