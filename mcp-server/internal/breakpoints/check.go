package breakpoints

import (
	"fmt"
	"regexp"
	"strings"
)

// Syntax is the kind of expression that a condition is.
type Syntax int

// The syntaxes.
const (
	// AnySyntax is that of another language, or of one that is not known yet.
	AnySyntax Syntax = iota
	// CSyntax serves C, C++, Rust and Zig.
	CSyntax
)

// BadCondition refuses a condition that does not parse.
func BadCondition(condition, why string) error {
	return fmt.Errorf("the condition `%.200s` does not parse: %s; correct it, as nothing was set", condition, why)
}

var (
	hitCondition = regexp.MustCompile(`^(?:(>=|%)|==?)?\s*([1-9]\d{0,8})$`)
	// opaque matches literals, and the tokens that would pass for slips: 1'000, <=>, ..= and <T>::.
	opaque           = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\b\d\w*('\w+)+|<=>|\.\.=|<[\w: ]+>::`)
	assignment       = regexp.MustCompile(`(^|[^=!<>])=($|[^=])`)
	danglingOperator = regexp.MustCompile(`(^\s*([=<>|/%^?,]|&&|!=))|(([=<|&/%^!~,+-]|[^.]\*|[^.]\?|\s>|->|[^\d]\.)\s*$)|[=<>]=\s*[=<>]`)
	// These two are slips in every language.
	danglingComparison = regexp.MustCompile(`([=!<>]=|&&|\|\||\s[<>])\s*$`)
	plainAssignment    = regexp.MustCompile(`^\s*\pL(?:[\pL\d_.]|->|\[\w+\])*\s*=($|[^=>~])`)
)

// Checked returns the spec in its one spelling, or says what is wrong with it.
func (s Spec) Checked(syntax Syntax) (Spec, error) {
	s.Condition = strings.TrimSpace(s.Condition)
	if s.HitCondition != "" {
		match := hitCondition.FindStringSubmatch(strings.TrimSpace(s.HitCondition))
		if match == nil {
			return s, fmt.Errorf("hitCondition %.40q is not understood; write N for that hit only, >=N, or %%N for every Nth, with N from 1", s.HitCondition)
		}
		s.HitCondition = match[1] + match[2]
	}
	return s, syntax.Check(s.Condition)
}

// Check catches the slips that need no parser, since a breakpoint may be set before any debugger runs. An empty condition is fine.
func (syntax Syntax) Check(condition string) error {
	code, inC := opaque.ReplaceAllString(condition, "0"), syntax == CSyntax
	// Other languages have literals and comments that could hold anything.
	plain := inC || !strings.ContainsAny(condition, "\"'`/#")
	switch {
	case inC && strings.ContainsAny(code, `"'`):
		return BadCondition(condition, "a quote is not closed")
	case plain && (strings.Count(code, "(") != strings.Count(code, ")") || strings.Count(code, "[") != strings.Count(code, "]")):
		return BadCondition(condition, "its brackets do not match")
	case (inC && danglingOperator.MatchString(code)) || (plain && danglingComparison.MatchString(code)):
		return BadCondition(condition, "an operator lacks its operand")
	case (inC && assignment.MatchString(code)) || plainAssignment.MatchString(condition):
		return BadCondition(condition, "= assigns, and == compares")
	}
	return nil
}
