package oracle

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// variableName finds the variable that an expression begins with.
var variableName = regexp.MustCompile(`\b[vg]\d+\b|$`)

var localName = regexp.MustCompile(`\bv\d+\b`)

// consultGDB runs the program again under gdb for each stop that had wrong answers.
// Where gdb shows the same wrong value, the fault is in the debug information.
func (s *session) consultGDB(ctx context.Context) error {
	disputed := map[place][]*answer{}
	for i := range s.answers {
		a := &s.answers[i]
		// gdb takes a variable that is not declared yet, although the debug information gives its line.
		isPending := slices.ContainsFunc(variableName.FindAllString(a.expression, -1), func(name string) bool { return slices.Contains(s.sites[a.site].pending, name) })
		if a.verdict == wrong && a.origin != "returned" && !isPending {
			disputed[a.place] = append(disputed[a.place], a)
		}
	}
	for at, answers := range disputed {
		var expressions []string
		for _, a := range answers {
			expressions = append(expressions, a.part.expression, variableName.FindString(a.expression))
		}
		values, err := s.askGDB(ctx, at, expressions, "")
		moved, errMoved := s.askGDB(ctx, at, expressions, strings.Repeat("x", 48))
		if err := errors.Join(err, errMoved); err != nil {
			return err
		}
		for i, a := range answers {
			part, whole := values[2*i], values[2*i+1]
			if a.byGDB = part; sharesError(a, part) ||
				s.isOptimised && (part == "" && (sharesErrorWithin(a, whole) || followsStackWithin(a, whole, moved[2*i+1])) || followsStack(a, part, moved[2*i])) {
				a.verdict = misdescribed
			}
		}
		if err := s.askOfCopies(ctx, at, answers); err != nil {
			return err
		}
		excuseDerived(answers)
	}
	return nil
}

// askOfCopies is for a C++ operator or method of a variable in registers, which gdb refuses as it has no address.
// We call it on a copy, and so does gdb if the variable is written as the element of an array.
func (s *session) askOfCopies(ctx context.Context, at place, answers []*answer) error {
	for _, a := range answers {
		if s.language != cppLanguage || !s.isOptimised || a.verdict != wrong || a.byGDB != "" || a.part.expression == "" {
			continue
		}
		values, err := s.askGDB(ctx, at, []string{localName.ReplaceAllString(a.part.expression, "(*{$0})")}, "")
		if err != nil {
			return err
		}
		if a.byGDB = values[0]; sharesError(a, values[0]) {
			a.verdict = misdescribed
		}
	}
	return nil
}

// excuseDerived is for an expression that gdb refuses, as it lacks one of the variables, and shares our error in another.
func excuseDerived(answers []*answer) {
	for _, a := range answers {
		names := variableName.FindAllString(a.expression, -1)
		if a.byGDB == "" && len(names) > 1 && slices.ContainsFunc(answers, func(other *answer) bool {
			return other.verdict == misdescribed && other.expression != "" && slices.Contains(names, other.expression)
		}) {
			a.verdict = misdescribed
		}
	}
}

// askGDB returns the text of each expression, or "" for one that gdb refuses. Padding in the environment moves the stack.
func (s *session) askGDB(ctx context.Context, at place, expressions []string, padding string) ([]string, error) {
	tool, prepare, start := harness.GDB, []string{"set environment PADDING=x" + padding}, "run"
	if s.isARM64 {
		stub := s.emulate(append([]string{"-E", "PADDING=x" + padding, s.executable()}, s.arguments()...)...)
		tool, prepare, start = harness.ARM64GDB, []string{"set sysroot " + harness.ARM64Sysroot, "target remote " + stub}, "continue"
	}
	gdb, err := tool.Path()
	if err != nil {
		return nil, err
	}
	const separator = "@value:"
	args := []string{"-nx", "-batch", "-iex", "set debuginfod enabled off", "-iex", "set auto-load off"}
	commands := slices.Concat(prepare, []string{"break " + s.location(at.site).String(), fmt.Sprint("ignore 1 ", at.visit-1), start, fmt.Sprint("frame ", at.frame)})
	for _, expression := range expressions {
		commands = append(commands, `echo \n`+separator, "output "+expression)
	}
	for _, command := range commands {
		args = append(args, "-ex", command)
	}
	command := exec.CommandContext(ctx, gdb, slices.Concat(args, []string{"--args", s.executable()}, s.arguments())...)
	command.Dir = s.dir // gdb itself may dump core
	output, err := command.Output()
	values := strings.Split(string(output), separator)[1:]
	if len(values) == 0 {
		return nil, fmt.Errorf("gdb did not answer (%w):\n%s", err, output)
	}
	for i := range values {
		values[i] = strings.TrimSpace(values[i])
	}
	if strings.Contains(values[len(values)-1], "A problem internal to GDB") { // gdb 13 has one with some variables in pieces
		values[len(values)-1] = ""
	}
	if len(values) == len(expressions) {
		return values, nil
	}
	rest, err := s.askGDB(ctx, at, expressions[len(values):], padding)
	return append(values, rest...), err
}

var (
	gdbSlice    = regexp.MustCompile(`^\{ptr = .*, len = (\d+)\}$`)
	gdbFunction = regexp.MustCompile(`^\(.*\(\*\).*\) 0x\w+ <(\w+)>$`)
)

// sharesError reports whether gdb's text of the wrong part begins with our value, and not with the true one.
// For a Zig slice it compares the lengths.
func sharesError(a *answer, text string) bool {
	if slice := gdbSlice.FindStringSubmatch(text); slice != nil && slice[1] != fmt.Sprint(a.part.want.length()) {
		if literal := stringLiteral.FindStringSubmatch(a.shown); literal != nil && literal[0] == a.shown {
			return fmt.Sprint(len(unescape(literal[1]))) == slice[1]
		}
		return strings.HasPrefix(a.shown, "len "+slice[1]+" ") || slice[1] == "0" && (a.shown == "[]" || a.shown == `""`)
	}
	if function := gdbFunction.FindStringSubmatch(text); function != nil {
		return function[1] == a.shown
	}
	ours, theirs, want := scalars(a.shown), scalars(text), firstLeaf(a.part.want)
	if number, ok := map[string]string{"false": "0", "true": "1"}[a.shown]; ok && want.isWithin("computed") && text != a.shown {
		ours = []string{number} // as gdb spells a comparison in C
	}
	return len(ours) > 0 && len(theirs) > 0 && !want.isSpelled(theirs[0]) && want.same(ours[0], theirs[0])
}

// followsStack reports whether gdb's value of a number or a pointer is wrong, and changes when the stack moves.
// Its location then yields bits of an address, which no two debuggers' runs have in common.
func followsStack(a *answer, text, moved string) bool {
	want, first, second := a.part.want, scalars(text), scalars(moved)
	return slices.Contains([]string{"int", "byte", "float", "pointer"}, want.kind) && len(first) == 1 && len(second) == 1 &&
		first[0] != second[0] && !want.isSpelled(first[0]) && !want.isSpelled(second[0])
}

// followsStackWithin is followsStack for a float that gdb cannot name, such as half of a complex number.
func followsStackWithin(a *answer, text, moved string) bool {
	want, first, second := a.part.want, scalars(text), scalars(moved)
	return want.kind == "float" && !slices.Equal(first, second) && !slices.ContainsFunc(slices.Concat(first, second), want.isSpelled)
}

// sharesErrorWithin is for a part that gdb cannot name, such as a tuple's element.
// Its text of the whole variable must have every scalar that we showed, and lack the true one.
func sharesErrorWithin(a *answer, text string) bool {
	if slice := gdbSlice.FindStringSubmatch(text); slice != nil { // an index is refused for the length that gdb shows too
		return strings.HasSuffix(a.shown, "is out of range: the length is "+slice[1])
	}
	ours, theirs, want := scalars(a.text), scalars(text), firstLeaf(a.part.want)
	if len(scalars(a.shown)) == 0 || slices.ContainsFunc(theirs, want.isSpelled) {
		return false
	}
	for _, scalar := range ours {
		i := slices.IndexFunc(theirs, func(other string) bool { return want.same(scalar, other) })
		if i < 0 {
			return false
		}
		theirs = slices.Delete(theirs, i, i+1)
	}
	return true
}

var (
	// decoration is what either debugger adds to values: names of members and types, lengths, notes and second spellings.
	decoration = regexp.MustCompile(`[\w:]+ = |\w+: |[\w:]+ \{|len \d+\+? |\[ref \d+\]|\(0x\w+\)|\([^()]*\*\) |<[^{}]*?>+`)
	imaginary  = regexp.MustCompile(`^-?\d[\d.e+-]*i$`)
	token      = regexp.MustCompile(`(?:0x\w+ )?("[^"\\]*)(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)+)'|(-?\w[\w.:+-]*)(?: '(?:[^'\\]|\\.)+')?`)
)

// scalars returns the numbers and names in a value's text, and each string up to its first escape.
func scalars(text string) []string {
	var found []string
	for _, t := range token.FindAllStringSubmatch(decoration.ReplaceAllString(text, " "), -1) {
		switch scalar := t[1] + t[3]; {
		case t[2] != "":
			found = append(found, fmt.Sprint(characterCode(t[2])))
		case scalar == "NULL" || scalar == "nullptr" || scalar == "null":
			found = append(found, "0x0")
		case imaginary.MatchString(scalar):
			found = append(found, strings.TrimSuffix(scalar, "i"))
		default:
			found = append(found, scalar)
		}
	}
	return found
}

func firstLeaf(n *node) *node {
	for len(n.parts) > 0 && n.kind != "pointer" && n.kind != "text" {
		n = n.parts[0]
	}
	return n
}

// isSpelled reports whether a scalar could be this true value.
func (n *node) isSpelled(scalar string) bool {
	switch n.kind {
	case "float":
		return decodeFloat(n.bytes()).readsFrom(scalar)
	case "text":
		return strings.HasPrefix(`"`+string(n.bytes()), scalar)
	default:
		return n.text == "NULL" && scalar == "0x0" || judge(question{want: n}, scalar).verdict != wrong
	}
}

// same compares two scalars that stand in place of this value. gdb gives a float more digits than it needs.
func (n *node) same(a, b string) bool {
	if a == b || n.kind != "float" {
		return a == b
	}
	if size := len(n.bytes()); size == 4 || size == 8 {
		x, errX := strconv.ParseFloat(a, 8*size)
		y, errY := strconv.ParseFloat(b, 8*size)
		return errX == nil && errY == nil && x == y
	}
	x, errX := nearestFloat(a, len(n.bytes()))
	y, errY := nearestFloat(b, len(n.bytes()))
	return errX == nil && errY == nil && x.Cmp(y) == 0
}
