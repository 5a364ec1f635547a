package breakpoints

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

var validConditions = map[string][]string{
	"C": {"i == 7", "i<=7", "i>=7", "i!=7", "!p", "*p", "&a == p", "-x > +y", "~mask & 1", "p->next->n >> 2 > 1", "n % 2", "n++ > 3",
		"x > 1.", "x < .5", "a ? b : c", "(char *)p != NULL", "sizeof(int *) == 8", "v[i][j] == -1",
		`c == '='`, `c == '('`, `c == '"'`, `c == '\''`, `c == '\\'`, `!strcmp(s, "a = (b")`, `s == "it's"`, `s == "\""`},
	"C++": {"v.size() > 2", "::limit < n", "static_cast<int>(x) == 1", "std::is_same_v<A, B>", "p.*member == 1", `m["k"] == 9`,
		"n > 1'000", "n == 0xff'ff && c == 'a'", "c == u8'a'", "(a <=> b) < 0", "a and not b"},
	"Rust": {"t.0 == 1", "t.0.1", `some == Some("x")`, "n as f64 > 1e-3", "c == 'é'", "b == b'='", "v[1..].len() > 1_000", "v[..] == w[..]",
		"(1..=5).contains(&n)", "n == <u8>::MAX", "<T as Limit>::MAX > n", "size_of::<u8>() == 1"},
	"Zig": {"p.*", "some.?", "p.*.x == some.?", "color == .green", ".green == color", "failed == error.NotFound",
		"(none orelse 4) > 1", "a != null and b", "@as(u8, n) +% 1 == 0", `@"odd name" == 1`},
}

func TestCheckAcceptsValidOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for language, conditions := range validConditions {
		for _, condition := range conditions {
			if err := CSyntax.Check(condition); err != nil {
				t.Errorf("%s: %v", language, err)
			}
		}
	}
	if t.Failed() {
		return
	}
	for _, language := range []string{"C", "C++", "Rust", "Zig"} {
		pick := func(from ...string) string { return from[random.IntN(len(from))] }
		for range 500 {
			condition := pick(validConditions[language]...) + pick(" && ", "||", " == ", " != ") + pick(validConditions[language]...)
			if err := CSyntax.Check(condition); err != nil {
				t.Fatalf("%s: %v", language, err)
			}
		}
	}
}

func TestCheckNamesTheSlip(t *testing.T) {
	for want, conditions := range map[string][]string{
		"a quote is not closed":         {`s == "a`, `c == 'a`, `s == "a\"`},
		"its brackets do not match":     {"(a", "a)", "v[1", `f(")"`},
		"an operator lacks its operand": {"i ==", "== 1", "i >", "a &&", "|| a", "p->", "p.", "n *", "a ?", "i === 1", "i == > 1"},
		"= assigns":                     {"i = 7", "i=7", "i += 1", "a && (i = 7)"},
	} {
		for _, condition := range conditions {
			if err := CSyntax.Check(condition); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("Check(%q) = %v, want %q", condition, err, want)
			}
		}
	}
}

func TestCheckedSpellsASpecOneWay(t *testing.T) {
	for given, want := range map[string]string{"": "", "3": "3", " 3 ": "3", "=3": "3", "== 3": "3", ">=3": ">=3", ">= 30": ">=30", "% 2": "%2"} {
		got, err := Spec{HitCondition: given, Condition: " a\n"}.Checked(CSyntax)
		if err != nil || got != (Spec{HitCondition: want, Condition: "a"}) {
			t.Errorf("hitCondition %q gives %q if %q, %v, want %q", given, got.HitCondition, got.Condition, err, want)
		}
	}
}

func TestCheckedRefuses(t *testing.T) {
	refused := map[Spec]string{{Condition: "i = 1"}: "does not parse"}
	for _, count := range []string{"0", "%0", "-1", ">3", "<=3", "1.5", "three", "9999999999"} {
		refused[Spec{HitCondition: count}] = "is not understood"
	}
	for spec, want := range refused {
		if _, err := spec.Checked(CSyntax); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q with hitCondition %q gives %v, want %q", spec.Condition, spec.HitCondition, err, want)
		}
	}
}

func TestAnotherLanguageIsNotHeldToTheRulesOfC(t *testing.T) {
	valid := []string{
		"math.isclose(a, b, abs_tol=1e-9)", "(n := len(v)) > 1", `s == """it's"""`, `s == r"\d("`, "n > 1  # (", "v[1:] == w",
		"s == `it's (`", "r == '\\''", "a === b", "a !== b", "v.some(x => x > 1)", "/a=(b/.test(s)", "s =~ pattern",
	}
	for _, conditions := range validConditions {
		valid = append(valid, conditions...)
	}
	for _, condition := range valid {
		if err := AnySyntax.Check(condition); err != nil {
			t.Error(err)
		}
	}
	for _, slip := range []string{"x = 1", `self.v[0]="a"`, "p->n = 1", "(a", "i ==", "i >", "a &&"} {
		if AnySyntax.Check(slip) == nil {
			t.Errorf("%s passes", slip)
		}
	}
}

// The text of a string literal is never taken for code.
func FuzzStringLiterals(f *testing.F) {
	for _, text := range []string{"", "a = (b", `it's "so" \`, "x\n=", "1'000 <=>", "]="} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		literal := strconv.Quote(text)
		for _, syntax := range []Syntax{CSyntax, AnySyntax} {
			if err := syntax.Check("n > 1'000 && s == " + literal + " && c != '\"'"); err != nil {
				t.Error(err)
			}
			if err := syntax.Check("s = " + literal); err == nil || !strings.Contains(err.Error(), "= assigns") {
				t.Errorf("s = %s gives %v", literal, err)
			}
		}
	})
}
