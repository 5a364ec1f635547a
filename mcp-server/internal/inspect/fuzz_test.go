package inspect

import (
	"strconv"
	"strings"
	"testing"
)

// The text of a string literal is never taken for code.
func FuzzAssignments(f *testing.F) {
	for _, text := range []string{"", "a = (b", `it's "so" \`, "x\n=", "1'000 <=>", "]="} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		literal := strconv.Quote(text)
		for comparison, assigns := range map[string]bool{"s == " + literal: false, "m[" + literal + "] == 1": false, "p->s = " + literal: true} {
			if got := assignedTo.MatchString(comparison); got != assigns {
				t.Errorf("%s assigns: %t", comparison, got)
			}
		}
	})
}

// A short name is made of the long one's bytes, in their order.
func FuzzShortFunctionName(f *testing.F) {
	for _, name := range []string{"int ns::Stack<int>::push(int) const", "<T as Trait>::f::h0123456789abcdef", "main.(*T).M", "A::operator<<(B)", ">", "::", " const", "f()::{lambda()#1}::operator()"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		short, rest := ShortFunctionName(name), name
		if short == "unnamed code" {
			return
		}
		for _, c := range []byte(short) {
			at := strings.IndexByte(rest, c)
			if at < 0 {
				t.Fatalf("%q is shortened to %q", name, short)
			}
			rest = rest[at+1:]
		}
	})
}
