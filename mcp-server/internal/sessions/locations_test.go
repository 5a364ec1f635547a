package sessions

import (
	"math"
	"strings"
	"testing"
)

func TestParseLocation(t *testing.T) {
	for text, want := range map[string]Location{
		"main.c:12":                     {File: "main.c", Line: 12},
		"  src/a b.c:3\n":               {File: "src/a b.c", Line: 3},
		"main.rs:12:5":                  {File: "main.rs", Line: 12},
		`C:\src\a.c:7`:                  {File: `C:\src\a.c`, Line: 7},
		"a.c:99999999999999999999":      {File: "a.c", Line: math.MaxInt32},
		"a.c:9 if i == 7":               {File: "a.c", Line: 9, Condition: "i == 7"},
		"a.c:9 if(i)":                   {File: "a.c", Line: 9, Condition: "(i)"},
		"a.c:9 if i ? 0:1":              {File: "a.c", Line: 9, Condition: "i ? 0:1"},
		`a.c:9 if s == "x if y"`:        {File: "a.c", Line: 9, Condition: `s == "x if y"`},
		"/what if/a.c:9":                {File: "/what if/a.c", Line: 9},
		"main":                          {Function: "main"},
		"iffy":                          {Function: "iffy"},
		"shop::Cart::~Cart":             {Function: "shop::Cart::~Cart"},
		"main.total":                    {Function: "main.total"},
		"operator/":                     {Function: "operator/"},
		"parse if n / 2":                {Function: "parse", Condition: "n / 2"},
		"ns::f if n ? 0:1":              {Function: "ns::f", Condition: "n ? 0:1"},
		"Stack<int>::push if n ? 0:1":   {Function: "Stack<int>::push", Condition: "n ? 0:1"},
		"add(int, int) if left > right": {Function: "add(int, int)", Condition: "left > right"},
	} {
		if got, err := ParseLocation(text); err != nil || got != want {
			t.Errorf("ParseLocation(%q) = %+v, %v, want %+v", text, got, err, want)
		}
	}
}

func TestParseLocationErrors(t *testing.T) {
	for want, texts := range map[string][]string{
		"is not a location":    {"", " ", "12", ":12", "main.c", "main.c:", "main.c:x", "main.c:-1", "src/main", "main.c if x"},
		"nothing after its if": {"main.c:3 if", "main if "},
	} {
		for _, text := range texts {
			if got, err := ParseLocation(text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("ParseLocation(%q) = %+v, %v, want %q", text, got, err, want)
			}
		}
	}
}
