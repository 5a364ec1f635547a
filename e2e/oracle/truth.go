package oracle

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A node is a value as the program printed it, in words separated by tabs:
//
//	kind:text            a value with no parts, such as int:5
//	kind:text( … )       one with parts
//	.name                names the next part
//	=path                says how to reach the next part: % is the whole, and # the key before it
//	?path                the same, for a fact that is not a part, such as ?%.size()
//
// The kinds are the cases of matcher.value.
type node struct {
	kind, text   string
	name, path   string
	parts, facts []*node
	parent       *node
	isOnCycle    bool
	start        *node // where the cycle that this pointer closes began
}

// An event is one line of the program's output.
type event struct {
	kind   string // before, after, reach or returned
	number int    // of a probe or a site
	words  string
	value  *node
}

func parseEvents(text string) ([]event, error) {
	var events []event
	for line := range strings.Lines(text) {
		words := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if len(words) < 2 {
			continue
		}
		number, err := strconv.Atoi(words[1])
		whole := &node{}
		if rest := whole.parse(words[2:]); err != nil || len(rest) > 0 || len(whole.parts) > 1 {
			return nil, fmt.Errorf("the program printed a malformed line: %q", line)
		}
		e := event{kind: words[0], number: number, words: strings.Join(words[2:], " ")}
		if len(whole.parts) == 1 {
			e.value = whole.parts[0]
		}
		events = append(events, e)
	}
	return events, nil
}

// parse reads a node's parts, and returns the words after them.
func (n *node) parse(words []string) []string {
	next, list := &node{}, &n.parts
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		switch word[0] {
		case ')':
			return words
		case '.':
			next.name, next.path = word[1:], "%"+word
		case '=':
			next.path = word[1:]
		case '?':
			next.path, list = word[1:], &n.facts
		default:
			head, hasParts := strings.CutSuffix(word, "(")
			next.kind, next.text, _ = strings.Cut(head, ":")
			if next.parent = n; next.kind == "back" {
				next.closeCycle()
			}
			if hasParts {
				words = next.parse(words)
			}
			*list = append(*list, next)
			next, list = &node{}, &n.parts
		}
	}
	return nil
}

// closeCycle turns back:ADDRESS into the enclosing pointer that has this address.
func (n *node) closeCycle() {
	n.kind, n.isOnCycle = "pointer", true
	for n.start = n.parent; n.start.kind != "pointer" || n.start.text != n.text; n.start = n.start.parent {
		n.start.isOnCycle = true
	}
	n.start.isOnCycle = true
}

func (n *node) isWithin(kind string) bool { return n.parent != nil && n.parent.kind == kind }

// A question is an expression, with the program's own answer.
type question struct {
	expression string
	want       *node
}

var dereferenced = regexp.MustCompile(`^\(\*([\w.]+(?:->[\w.]+)*)\)\.`)

// inner returns a question for each part and fact that an expression can reach. With arrows, (*p).x is p->x.
func (q question) inner(arrows bool) []question {
	var found []question
	for i, part := range append(q.want.parts[:len(q.want.parts):len(q.want.parts)], q.want.facts...) {
		path := within(part.path, q.expression)
		if strings.Contains(part.path, "#") {
			key := q.want.parts[i-1].literal()
			if path = strings.Replace(path, "#", key, 1); key == "" {
				continue
			}
		}
		if path == "" {
			continue
		}
		if arrows {
			path = dereferenced.ReplaceAllString(path, "$1->")
		}
		next := question{path, part}
		if path != q.expression {
			found = append(found, next)
		}
		found = append(found, next.inner(arrows)...)
	}
	return found
}

var isPlainText = regexp.MustCompile(`^[\w ]*$`)

// literal spells a key, or returns "" for one that has no simple spelling.
func (n *node) literal() string {
	switch n.kind {
	case "int", "byte":
		if number := n.integer(); number.BitLen() < 64 {
			return number.String()
		}
	case "word", "name":
		return n.text
	case "text":
		if text := n.bytes(); isPlainText.Match(text) {
			return `"` + string(text) + `"`
		}
	case "tuple":
		var items []string
		for _, part := range n.parts {
			if items = append(items, part.literal()); part.literal() == "" || part.path != fmt.Sprint("%.", len(items)-1) {
				return ""
			}
		}
		if n.text == "" && len(items) > 1 {
			return "(" + strings.Join(items, ", ") + ")"
		}
	}
	return ""
}

// String spells the value for a person.
func (n *node) String() string {
	text := n.kind + ":" + n.text
	switch n.kind {
	case "int":
		text = n.integer().String()
	case "text":
		text = strconv.Quote(string(n.bytes()))
	case "float":
		text = decodeFloat(n.bytes()).String()
	case "word", "name":
		text = n.text
	}
	if n.name != "" {
		text = n.name + " = " + text
	}
	if len(n.parts) == 0 {
		return text
	}
	parts := make([]string, len(n.parts))
	for i, part := range n.parts {
		parts[i] = part.String()
	}
	return strings.TrimSuffix(text, ":") + "(" + strings.Join(parts, ", ") + ")"
}
