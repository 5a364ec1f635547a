package launch

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

const (
	listingTime = 20 * time.Second
	// namesShown is how many tests a message names.
	namesShown = 5
	// longestFilter is under what a system allows one argument.
	longestFilter = 100_000
)

// selectTest makes the launch of a C++ test executable run the named test, and stop where that fails.
func selectTest(ctx context.Context, plan *adapter.Launch, name string) error {
	f, err := frameworkOf(plan.Program)
	if err != nil {
		return err
	}
	all, err := f.listTests(ctx, *plan)
	if err != nil {
		return err
	}
	tests := those(all, func(test string) bool { return strings.TrimSpace(test) == strings.TrimSpace(name) })
	if len(tests) == 0 {
		if tests = those(all, func(test string) bool { return f.isInstance(test, name) }); len(tests) > 1 {
			plan.Notes = append(plan.Notes, fmt.Sprintf("That test has %d instances, which all run. testName also takes one: %s.", len(tests), quoteNames(tests[:2])))
		}
	}
	if len(tests) == 0 {
		return fmt.Errorf("none of the %d %s tests in %s is called %.200q; give one in testName. The nearest: %s",
			len(all), f.name, filepath.Base(plan.Program), name, quoteNames(nearest(name, all)))
	}
	var excluded, alongside []string
	for _, other := range all {
		switch {
		case slices.Contains(tests, other) || !slices.ContainsFunc(tests, func(test string) bool { return f.selects(test, other) }):
		case slices.ContainsFunc(tests, func(test string) bool { return f.selects(other, test) }):
			alongside = append(alongside, other)
		default:
			excluded = append(excluded, other)
		}
	}
	if len(alongside) > 0 {
		plan.Notes = append(plan.Notes, fmt.Sprintf("%s's filter cannot tell that name from %s, which runs too.", f.name, quoteNames(alongside)))
	}
	filter := f.filter(tests, excluded)
	if len(strings.Join(filter, "")) > longestFilter {
		return fmt.Errorf("%.200q has too many instances to name them all; give one in testName, such as %q", name, tests[0])
	}
	// Of two settings the last counts: the user's own may undo the stop, but not the choice of test.
	plan.Args, plan.MainPattern = slices.Concat(f.stopping, plan.Args, filter), f.body(tests[0])
	return nil
}

func those(names []string, wanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !wanted(name) })
}

// frameworkOf reads the program, since asking it would run one that is no test.
func frameworkOf(program string) (framework, error) {
	file, err := os.Open(program)
	if err != nil {
		return framework{}, fmt.Errorf("cannot read the test executable: %w; check its permissions", err)
	}
	defer file.Close()
	const chunk, overlap = 1 << 20, 64
	first := len(frameworks)
	for reader, atEnd := bufio.NewReaderSize(file, chunk), false; !atEnd && first > 0; _, _ = reader.Discard(chunk - overlap) {
		data, err := reader.Peek(chunk)
		atEnd = err != nil
		holds := func(marker string) bool { return bytes.Contains(data, []byte(marker)) }
		if i := slices.IndexFunc(frameworks[:first], func(f framework) bool { return slices.ContainsFunc(f.markers, holds) }); i >= 0 {
			first = i
		}
	}
	if first == len(frameworks) {
		return framework{}, fmt.Errorf("%s is not built with GoogleTest, Catch2 or doctest; for a Rust or Zig test give its source file in fileFullPath, "+
			"and for any other leave testName out and pass its own filter in args", filepath.Base(program))
	}
	return frameworks[first], nil
}

// listTests asks the program, in the folder and environment that it will run in.
func (f framework) listTests(ctx context.Context, plan adapter.Launch) ([]string, error) {
	listing, cancel := context.WithTimeout(ctx, listingTime)
	defer cancel()
	arguments := f.list(plan.Args)
	printed, err := tool{argv: append([]string{plan.Program}, arguments...), dir: plan.Dir, env: entriesOf(plan.Env), answers: true}.run(listing)
	names, outcome := f.names(string(printed)), "lists no tests"
	var failure *buildFailure
	switch {
	case listing.Err() != nil:
		outcome = fmt.Sprint("did not end within ", listingTime)
	case len(names) > 0 && (err == nil || f.exitsWithCount):
		return names, nil
	case errors.As(err, &failure):
		outcome = strings.TrimSpace(fmt.Sprintf("failed (%s) %.500s", failure.exit, failure.messages))
	case err != nil:
		outcome = fmt.Sprintf("failed (%v)", errors.Unwrap(err))
	}
	return nil, fmt.Errorf("%s %s %s\nCheck that its main passes its arguments to %s. Or leave testName out, and pass its own filter in args",
		filepath.Base(plan.Program), strings.Join(arguments, " "), outcome, f.name)
}

func quoteNames(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), namesShown)] {
		quoted = append(quoted, fmt.Sprintf("%.200q", strings.TrimSpace(name)))
	}
	return strings.Join(quoted, ", ")
}

// nearest orders names by how well some part of each fits the wanted one, and then by length.
func nearest(wanted string, names []string) []string {
	distances, letters := map[string]int{}, []rune(strings.ToLower(fmt.Sprintf("%.200s", wanted)))
	for _, name := range names {
		distances[name] = editsToPart(letters, []rune(strings.ToLower(strings.ReplaceAll(name, "DISABLED_", ""))))
	}
	return slices.Compact(slices.SortedStableFunc(slices.Values(names), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(len(a), len(b)))
	}))
}

// editsToPart is the least edit distance from wanted to any part of text.
func editsToPart(wanted, text []rune) int {
	row := make([]int, len(text)+1)
	for i, w := range wanted {
		diagonal := row[0]
		row[0] = i + 1
		for j, t := range text {
			if w != t {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return slices.Min(row)
}
