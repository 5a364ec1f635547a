package launch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func readEnvText(t *testing.T, text string, forCodeLLDB bool) (envFile, error) {
	path := filepath.Join(t.TempDir(), ".env")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return readEnvFile(path, forCodeLLDB)
}

// What CodeLLDB itself makes of a file is in the scenario env-file.
func TestReadEnvFile(t *testing.T) {
	t.Setenv("OUTER", "out")
	const text = "\uFEFF# top\r\nA=1\r\n\r\nexport B = two words # why\nC= # none\nD=C:\\new\\dir#1\nE='$A\\n'\nF=\"${A}\\n${OUTER} \\\" #\"\nH=C:\\new\nG="
	for forCodeLLDB, h := range map[bool]string{false: `H=C:\new`, true: "H=C:\new"} {
		got, err := readEnvText(t, text, forCodeLLDB)
		want := []string{"A=1", "B=two words", "C=", `D=C:\new\dir#1`, `E=$A\n`, "F=1\nout \" #", h, "G="}
		if diff := cmp.Diff(want, got.entries); diff != "" || err != nil || (len(got.notes) == 1) != forCodeLLDB {
			t.Errorf("%v, %q\n%s", err, got.notes, diff)
		}
	}
}

func TestABadEnvFileIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"A=1\nnonsense\n":    "line 2",
		"A=1\n\nB=\"open\n":  "line 3",
		`A="C:\temp"`:        `\t in double quotes`,
		"A='1 2'\rB='3\r":    "lone CR",
		"A=caf\xe9":          "not UTF-8",
		"\xff\xfeA\x00=\x00": "not UTF-8",
		"A\x00=\x001\x00":    "not UTF-8",
	} {
		if _, err := readEnvText(t, text, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}
