package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A mutant is one change to one line.
type mutant struct {
	line           int
	function, text string
}

// The slips that people make.
var slips = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(` < `), " <= "}, {regexp.MustCompile(` <= `), " < "}, {regexp.MustCompile(` > `), " >= "}, {regexp.MustCompile(` >= `), " > "},
	{regexp.MustCompile(` == `), " != "}, {regexp.MustCompile(` != `), " == "}, {regexp.MustCompile(` && `), " || "}, {regexp.MustCompile(` \|\| `), " && "},
	{regexp.MustCompile(` \+ `), " - "}, {regexp.MustCompile(` - `), " + "}, {regexp.MustCompile(` \+= `), " -= "},
	{regexp.MustCompile(` = 0;`), " = 1;"}, {regexp.MustCompile(` = 1;`), " = 0;"},
	{regexp.MustCompile(`return 0;`), "return 1;"}, {regexp.MustCompile(`return 1;`), "return 0;"},
}

// candidates lists each slip that fits a line which the script reaches, by gcov.
func candidates(ctx context.Context, dir, source string) (found []mutant, err error) {
	program, err := harness.BuildDuktape(dir, source, "--coverage")
	if err != nil {
		return nil, err
	}
	if _, err := outputOf(ctx, program); err != nil {
		return nil, err
	}
	gcov := exec.CommandContext(ctx, "gcov", "--json-format", "--stdout", "duk-duktape.gcda")
	gcov.Dir = dir
	text, err := gcov.Output()
	var coverage struct {
		Files []struct {
			File  string
			Lines []struct {
				Count    int
				Number   int    `json:"line_number"`
				Function string `json:"function_name"`
			}
		}
	}
	if err == nil {
		err = json.Unmarshal(text, &coverage)
	}
	if err != nil {
		return nil, fmt.Errorf("gcov: %w", err)
	}
	lines := strings.Split(source, "\n")
	for _, file := range coverage.Files {
		for _, line := range file.Lines {
			if filepath.Base(file.File) == "duktape.c" && line.Count > 0 {
				found = appendSlips(found, mutant{line.Number, line.Function, lines[line.Number-1]})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b mutant) int { return a.line - b.line })
	return found, nil
}

func appendSlips(found []mutant, original mutant) []mutant {
	code, _, _ := strings.Cut(original.text, "/*")
	for _, slip := range slips {
		if at := slip.pattern.FindStringIndex(code); at != nil {
			found = append(found, mutant{original.line, original.function, original.text[:at[0]] + slip.with + original.text[at[1]:]})
		}
	}
	return found
}

func (m mutant) applyTo(source string) string {
	lines := strings.Split(source, "\n")
	lines[m.line-1] = m.text
	return strings.Join(lines, "\n")
}

// outputOf fails for a run that does not end. One that crashes has printed nothing.
func outputOf(ctx context.Context, program string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	output, _ := exec.CommandContext(ctx, program, script).Output()
	return string(output), ctx.Err()
}

var (
	functionStart = regexp.MustCompile(`^[0-9a-f]+ <(\w+)>:`)
	directCall    = regexp.MustCompile(`call +[0-9a-f]+ <(\w+)>`)
)

// callsIn holds each pair of a caller and a function that it calls directly.
func callsIn(ctx context.Context, program string) (map[[2]string]bool, error) {
	listing, err := exec.CommandContext(ctx, "objdump", "--disassemble", "--no-show-raw-insn", program).Output()
	calls, caller := map[[2]string]bool{}, ""
	for line := range strings.Lines(string(listing)) {
		if found := functionStart.FindStringSubmatch(line); found != nil {
			caller = found[1]
		} else if found := directCall.FindStringSubmatch(line); found != nil {
			calls[[2]string{caller, found[1]}] = true
		}
	}
	return calls, err
}
