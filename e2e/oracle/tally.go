package oracle

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"sync"
	"text/tabwriter"
)

// counts holds how many answers had each verdict.
type counts [unseen + 1]int

func (c counts) checked() int { return c[right] + c[cannotTell] + c[wrong] + c[misdescribed] }

// answered is the percentage for which the debugger gave a value.
func (c counts) answered() float64 {
	return 100 * float64(c.checked()-c[cannotTell]) / float64(c.checked())
}

// A tally adds up the answers of all sessions.
type tally struct {
	mu      sync.Mutex
	rows    map[string]counts
	reasons map[string]int
}

const (
	allPlain     = "all at -O0"
	allOptimised = "all at -O2"
	reasonsShown = 20
)

// particulars are the names and numbers in which reasons of one kind differ.
var particulars = regexp.MustCompile("`[^`]*`|'[^' ]*'|\\S*\\d\\S*")

func (t *tally) add(c configuration, adapter string, answers []answer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.rows == nil {
		t.rows, t.reasons = map[string]counts{}, map[string]int{}
	}
	level := allPlain
	if c.isOptimised {
		level = allOptimised
	}
	for _, a := range answers {
		for _, name := range []string{c.String() + " " + adapter, level, level + ", " + a.origin, "all"} {
			row := t.rows[name]
			row[a.verdict]++
			t.rows[name] = row
		}
		if a.verdict == cannotTell {
			t.reasons[fmt.Sprintf("%s  %.110s", level[len(level)-3:], particulars.ReplaceAllString(a.reason, "_"))]++
		}
	}
}

func (t *tally) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "configuration\tchecked\tright\tcannot tell\twrong\twrong in gdb too\tanswered")
	for _, name := range slices.Sorted(maps.Keys(t.rows)) {
		row := t.rows[name]
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%.2f%%\n", name, row.checked(), row[right], row[cannotTell], row[wrong], row[misdescribed], row.answered())
	}
	fmt.Fprintln(table, "\nThe commonest reasons for \"cannot tell\":")
	reasons := slices.SortedFunc(maps.Keys(t.reasons), func(a, b string) int { return cmp.Or(t.reasons[b]-t.reasons[a], cmp.Compare(a, b)) })
	for _, reason := range reasons[:min(len(reasons), reasonsShown)] {
		fmt.Fprintf(table, "%6d  %s\n", t.reasons[reason], reason)
	}
	return table.Flush()
}
