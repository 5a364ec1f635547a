//go:build unix

package adapter

import (
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

func outputFor(t *testing.T, input string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command[0], err, output)
	}
	return string(output)
}

func TestPythonAndTheShellReadOurQuotingAsWritten(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 1)), []rune(strings.ReplaceAll(strings.Join(oddTexts, ""), "\x00", ""))
	var texts, literals []string
	for range 2000 {
		text := make([]rune, random.IntN(12))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		texts, literals = append(texts, string(text)), append(literals, indebugger.PythonString(string(text)))
	}
	var fromPython []string
	must(t, json.Unmarshal([]byte(outputFor(t, "import json; print(json.dumps(["+strings.Join(literals, ",")+"]))", "python3")), &fromPython))
	fromShell := strings.Split(outputFor(t, `printf '%s\000' `+shellWords(texts...), posixShell), "\x00")
	for reader, got := range map[string][]string{"Python": fromPython, "the shell": fromShell[:len(fromShell)-1]} {
		if !slices.Equal(got, texts) {
			t.Errorf("%s reads %q\nwant %q", reader, got, texts)
		}
	}
}
