package oracle

import (
	"strings"
	"testing"
)

func mustParse(t *testing.T, words string) *node {
	t.Helper()
	events, err := parseEvents("before\t0\t" + strings.ReplaceAll(words, " ", "\t"))
	if err != nil {
		t.Fatal(err)
	}
	return events[0].value
}

func TestOnlyTheTrueValueIsRight(t *testing.T) {
	for _, c := range []struct {
		printed             string
		right, wrong, doubt []string
	}{
		{"int:-5", []string{"-5", "-5 (0xfffffffffffffffb)"}, []string{"5", "-50", "-5.0", "-5 (0xfa)", "-5 x", "", "<unreadable>", "<corrupt: x>"}, []string{"<optimized out>"}},
		{"byte:-40", []string{"-40", `'\xd8'`}, []string{"216", "'a'"}, nil},
		{"float:cdcccc3d", []string{"0.1", "0.100000001"}, []string{"0.10000001", "-0.1", "0.09999999", "nan"}, nil},
		{"float:00000080", []string{"-0.0"}, []string{"0.0"}, nil},
		{"name:E::A", []string{"A", "E::A"}, []string{"B", "F::A", "AA", "0"}, nil},
		{"word:E::V1", []string{"E::V1"}, []string{"E::V10", "E::V1(2)"}, nil},
		{"text:61226263", []string{`"a\"bc"`, `len 4 "a\""…`}, []string{`"a\"b"`, `len 5 "a"…`, `len 4 "b"…`}, nil},
		{
			"struct( .x int:1 .y int:2 )", []string{"{x = 1, y = 2}", "{y = 2, x = 1} [ref 3]", "{x = 1, …}"},
			[]string{"{x = 1}", "{}", "{x = 2, y = 1}", "{x = 1, x = 1}", "{x = 1, y = 2, z = 3}", "{x = <optimized out>, y = 3}"},
			[]string{"{x = <optimized out>, y = 2}", "<layout not recognised> {p = 0x10, q = {}}"},
		},
		{"variant:E::A( .x int:1 )", []string{"E::A {x = 1}"}, []string{"{x = 1}", "E::B {x = 1}", "E::A"}, nil},
		{"tuple:Some( int:1 )", []string{"Some(1)"}, []string{"None", "1", "Ok(1)", "Some(1, 2)"}, nil},
		{
			"list( int:1 int:1 int:2 )", []string{"[1, 1, 2]", "[1 <repeats 2>, 2]", "len 3 [1, …]"},
			[]string{"[1, 1]", "[1 <repeats 3>]", "len 4 [1, …]", "[1, …]", "[1, 2, 1]", "[]"}, nil,
		},
		{"hashmap( int:1 int:10 int:2 int:20 )", []string{"{2: 20, 1: 10}"}, []string{"{}", "{1: 20, 2: 10}", "{1: 10, 1: 10}", "len 3 {1: 10, …}"}, nil},
		{"set( int:1 int:2 )", []string{"{1, 2}"}, []string{"{2, 1}"}, nil},
		{"pointer:0x10( int:1 )", []string{"0x10 -> 1", "0x10"}, []string{"0x100 -> 1", "0x10 -> 2", "NULL", "0x10 <cycle>", "0x10 <unreadable>"}, nil},
		{"pointer:0x10( struct( .next back:0x10 ) )", []string{"0x10 {next = 0x10 <cycle>}"}, []string{"0x10 {next = NULL}"}, nil},
		{"counted:2,0( int:1 )", []string{"1 <strong=2>"}, []string{"1", "1 <strong=3>", "1 <strong=2, weak=1>"}, nil},
		{"dynamic:ns::D( struct( .x int:1 ) )", []string{"D {x = 1}"}, []string{"B {x = 1}"}, []string{"{x = 1}"}},
		{"dynamic:int( int:5 )", []string{"(int) 5"}, []string{"(long) 5"}, []string{"5"}},
	} {
		for want, texts := range map[verdict][]string{right: c.right, wrong: c.wrong, cannotTell: c.doubt} {
			for _, text := range texts {
				if got := judge(question{"v", mustParse(t, c.printed)}, text).verdict; got != want {
					t.Errorf("%q for %s has verdict %d, want %d", text, c.printed, got, want)
				}
			}
		}
	}
}

func TestOnlyAnInnerOptionalIsEmptyWithItsType(t *testing.T) {
	const typed = "(std::optional<int>) nullopt"
	full := mustParse(t, "holder( word:nullopt )")
	for _, c := range []struct {
		value *node
		text  string
		want  verdict
	}{
		{full, typed, right},
		{full.parts[0], typed, right},
		{full.parts[0], "(std::optional<int>) 5", wrong},
		{full, "(std::optional<int>) " + typed, wrong},
		{mustParse(t, "word:nullopt"), typed, wrong},
	} {
		if got := judge(question{"v", c.value}, c.text).verdict; got != c.want {
			t.Errorf("%q for %s has verdict %d, want %d", c.text, c.value, got, c.want)
		}
	}
}

func TestOnlyTheSameErrorInGDBExcusesOurs(t *testing.T) {
	const quadrupleOne = "float:0000000000000000000000000000ff3f"
	for _, c := range []struct {
		printed, ours, part, whole string
		want                       bool
	}{
		{"int:5", "7", "7", "", true},
		{"int:5", "7", "5", "", false},
		{"int:5", "7", "8", "", false},
		{"int:5", "7", "<optimized out>", "", false},
		{"byte:5", "'a'", "97 'a'", "", true},
		{"float:0000803f", "0.1", "0.100000001", "", true},
		{quadrupleOne, "4.361152179094784512987967806544e-4935", "4.36115217909478451298796780654401568e-4935", "", true},
		{quadrupleOne, "4.361152179094784512987967806545e-4935", "4.36115217909478451298796780654401568e-4935", "", false},
		{"computed( int:1 )", "false", "0", "", true},
		{"computed( int:1 )", "false", "1", "", false},
		{"computed( int:5 )", "true", "0", "", false},
		{"int:1", "false", "0", "", false},
		{"list( int:1 int:2 )", "[1]", "{1, 2}", "", false},
		{"list( int:1 )", "[]", "{ptr = 0x10, len = 0}", "", true},
		{"list( int:1 )", "[]", "{ptr = 0x10, len = 1}", "", false},
		{"tuple( int:1 int:2 )", "(0, 2)", "", "{<B<1, int>> = {head = 2}, head = 0}", true},
		{"tuple( int:1 int:2 )", "(0, 2)", "", "{head = 2, head = 1, pad = 0}", false},
		{"list( int:1 int:2 )", "[0, 2]", "", "{start = 0x10, count = 0}", false},
	} {
		a := &answer{judgement: judge(question{"v", mustParse(t, c.printed)}, c.ours), text: c.ours}
		if got := sharesError(a, c.part) || sharesErrorWithin(a, c.whole); got != c.want {
			t.Errorf("%s shown as %s, and by gdb as %s%s: excused is %v", c.printed, c.ours, c.part, c.whole, got)
		}
	}
}
