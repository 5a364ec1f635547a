package sessions

import (
	"regexp"
	"strings"
	"testing"
)

// A location that is accepted has lost nothing but its punctuation.
func FuzzParseLocation(f *testing.F) {
	for _, text := range []string{"main.c:12", `C:\a b.c:7:2 if s == "x if y"`, "ns::f if n ? 0:1", "a.c:3\tif", "f\nif", "what if/a.c:9", ":12", "a.c:0"} {
		f.Add(text)
	}
	punctuation := regexp.MustCompile(`^(:\d+(:\d+)?)?(\s+if\s*)?$`)
	f.Fuzz(func(t *testing.T, text string) {
		location, err := ParseLocation(text)
		if err != nil {
			return
		}
		rest, hasName := strings.CutPrefix(strings.TrimSpace(text), location.File+location.Function)
		rest, hasCondition := strings.CutSuffix(rest, location.Condition)
		if (location.File == "") == (location.Function == "") || !hasName || !hasCondition || !punctuation.MatchString(rest) ||
			strings.Contains(rest, "if") != (location.Condition != "") {
			t.Errorf("ParseLocation(%q) = %+v", text, location)
		}
	})
}

// Whatever a condition holds, it changes neither the place nor itself.
func FuzzLocationCondition(f *testing.F) {
	for _, condition := range []string{"i == 7", "n ? 0:1", `s == "a.c:3 if x"`, "a /b", "x\n&& y", ".green == color"} {
		f.Add(condition)
	}
	places := map[string]Location{
		"main.c:12": {File: "main.c", Line: 12}, "/what if/a b.c:9": {File: "/what if/a b.c", Line: 9}, "what if.c:1:2": {File: "what if.c", Line: 1},
	}
	for _, name := range []string{"main", "ns::f", "add(int, int)", "operator/", "Map<int, char *>::at", "main.(*Tally).Add", "café"} {
		places[name] = Location{Function: name}
	}
	f.Fuzz(func(t *testing.T, condition string) {
		if condition = strings.TrimSpace(condition); condition == "" {
			return
		}
		for place, want := range places {
			want.Condition = condition
			if got, err := ParseLocation(place + " if " + condition); err != nil || got != want {
				t.Errorf("%s if %q gives %+v, %v", place, condition, got, err)
			}
		}
	})
}
