package oracle

import "fmt"

// cExpression returns arithmetic for C or C++ that is defined for any values, given -fwrapv.
// It leaves out parentheses at random, so that precedence decides the result.
func cExpression(s *source) string {
	switch s.IntN(5) {
	case 0:
		return cFloat(s, 2)
	case 1:
		return cCondition(s, 2)
	default:
		return cOperation(s, 2)
	}
}

func cInteger(s *source, depth int) string {
	switch {
	case depth > 0 && s.oneIn(3):
		return cOperation(s, depth)
	case depth > 0 && s.oneIn(2):
		return "(" + cOperation(s, depth) + ")"
	case s.oneIn(4):
		return pick(s, "1", "7", "100", "3u", "0xff", "0x80000000", "2147483648", "5L", "9ull", "017", "'a'")
	default:
		return s.operand(integer).name
	}
}

func cOperation(s *source, depth int) string {
	a, b := cInteger(s, depth-1), cInteger(s, depth-1)
	switch s.IntN(9) {
	case 0:
		return fmt.Sprintf("%s %s (((%s) & 63) + 1)", a, pick(s, "/", "%"), b)
	case 1:
		return fmt.Sprintf("((%s) %s ((%s) & 15))", a, pick(s, "<<", ">>"), b)
	case 2:
		return fmt.Sprintf("%s(%s)", pick(s, "-", "~", "+"), a)
	case 3:
		return fmt.Sprintf("(%s)(%s)", pick(s, "short", "unsigned short", "int", "unsigned", "long", "unsigned long long", "unsigned char", "int8_t"), a)
	case 4:
		return fmt.Sprintf("(%s ? %s : %s)", cCondition(s, depth-1), a, b)
	default:
		return fmt.Sprintf("%s %s %s", a, pick(s, "+", "-", "*", "&", "|", "^"), b)
	}
}

func cFloat(s *source, depth int) string {
	if depth == 0 {
		return s.operand(floating).name
	}
	a := cFloat(s, s.IntN(depth))
	if s.oneIn(5) {
		return fmt.Sprintf("(%s)(%s)", pick(s, "float", "double", "long double"), pick(s, a, cInteger(s, 0)))
	}
	if s.oneIn(4) {
		return fmt.Sprintf("%s / %s", a, pick(s, "3", "0.7", "2.5f"))
	}
	return fmt.Sprintf("%s %s %s", a, pick(s, "+", "-", "*"), pick(s, cFloat(s, 0), cInteger(s, 0), "0.1", "1.5f"))
}

func cCondition(s *source, depth int) string {
	comparison := pick(s, "<", "<=", "==", "!=", ">", ">=")
	switch {
	case depth > 0 && s.oneIn(2):
		return fmt.Sprintf("%s %s %s", cCondition(s, depth-1), pick(s, "&&", "||"), cCondition(s, depth-1))
	case s.oneIn(5):
		return "!" + s.operand(pick(s, boolean, integer)).name
	case s.oneIn(4):
		return fmt.Sprintf("%s %s %s", cFloat(s, 0), comparison, pick(s, cFloat(s, 0), cInteger(s, 0)))
	default:
		return fmt.Sprintf("%s %s %s", cInteger(s, 0), comparison, cInteger(s, 0))
	}
}
