package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCommittedContractIsCurrent(t *testing.T) {
	want, err := generate("..")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(filepath.Join("..", outputFile)); err != nil || string(got) != want {
		t.Errorf("%s is out of date (%v); run scripts/generate", outputFile, err)
	}
}

func generateFrom(t *testing.T, file, source string) (string, error) {
	t.Helper()
	dir := t.TempDir()
	source = "package p\nvar Ask = Operation[Request, Nothing]{\"ask\"}\n" + strings.ReplaceAll(source, "'", "`")
	if err := os.WriteFile(filepath.Join(dir, file), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return generate(dir)
}

func TestTranslation(t *testing.T) {
	for _, test := range []struct{ name, file, source, want string }{
		{"handler", "a.go", `type Request struct{}`, "    ask: Callable[[lldb.SBDebugger, Request], Nothing]\n"},
		{"launch handler", launchFile, `type Request struct{}`, "    ask: Callable[[lldb.SBDebugger, Request], None]\n"},
		{"enum", "a.go", `type Request string; const (A Request = "a"; B Request = "b")`, `Request = Literal["a", "b"]`},
		{"embedded", "a.go", `type Request struct{ Inner; B [][2]string 'json:"b"' }; type Inner struct{ A *int 'json:"a"' }`,
			"    a: int | None\n    b: list[list[str]]\n"},
		{"optional", "a.go", `type Request struct{ A bool 'json:"a"'; B *int 'json:"b,omitzero"' }`,
			"    a: bool\n\n\nclass Request(_RequestRequired, total=False):\n    \"\"\"Request\"\"\"\n    b: int\n"},
		{"keyword", "a.go", `type Request struct{ A string 'json:"global,omitempty"' }`,
			`TypedDict("_Request_global", {"global": "str"}, total=False)` + "\n\n\nclass Request(_Request_global):"},
	} {
		if got, err := generateFrom(t, test.file, test.source); err != nil || !strings.Contains(got, test.want) {
			t.Errorf("%s: error %v, or no %q in:\n%s", test.name, err, test.want, got)
		}
	}
}

func TestWhatCannotBeTranslatedIsAnError(t *testing.T) {
	for source, want := range map[string]string{
		`type Request struct{ A int }`:           "no JSON name",
		`type Request struct{ A any 'json:"a"'}`: "any has no Python type",
		`type Request string`:                    "neither a struct nor",
		``:                                       "Request has no Python type",
	} {
		if _, err := generateFrom(t, "a.go", source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %q", source, err, want)
		}
	}
}
