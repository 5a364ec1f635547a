// Command bench measures the sidecar beside the bare debugger, and prints Markdown tables.
// scripts/bench runs it, and docs/performance.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

type options struct {
	rows     *regexp.Regexp
	adapter  string // empty for both
	rounds   int
	shrink   int
	binary   string // empty to build one
	verbose  bool
	skipWarm bool
	// buildFlags are for the sidecar and for its baseline alike.
	buildFlags []string
}

// releaseFlags are those of scripts/release.
var releaseFlags = []string{"-trimpath", "-buildvcs=false", "-ldflags=-s -w"}

func main() {
	o := options{rows: regexp.MustCompile(""), buildFlags: releaseFlags}
	flag.Func("rows", fmt.Sprintf("only the rows that match this `regexp`, of %q", rowNames()), func(text string) (err error) {
		o.rows, err = regexp.Compile(text)
		return err
	})
	flag.StringVar(&o.adapter, "adapter", "", "only codelldb, or only lldb-dap")
	flag.IntVar(&o.rounds, "rounds", 7, "how often each side of a row takes its turn")
	flag.IntVar(&o.shrink, "shrink", 1, "divide every size and count by this, for a quick look")
	flag.StringVar(&o.binary, "binary", "", "measure this sidecar, in place of a release build of the checkout")
	flag.BoolVar(&o.verbose, "v", false, "print each call, its time and its reply, and the sidecar's log, to stderr")
	flag.Parse()
	if flag.NArg() > 0 || o.rounds < 1 || o.shrink < 1 {
		fmt.Fprintln(os.Stderr, "bench takes only flags, and -rounds and -shrink are at least 1")
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Stdout, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// A table is a group of rows with the same columns.
type table struct {
	columns []string
	rows    []row
}

// A row is one experiment. It gives one or more lines of its table.
type row struct {
	name string
	// adapters are those that it runs on.
	adapters []string
	measure  func(*lab) ([]line, error)
}

// A line is what was measured, and then the cells that follow the adapter's name.
type line struct {
	work  string
	cells []string
}

const noAdapter = "none"

var (
	tables       = []table{speedTable, gatesTable, wholeRunTable, growthTable, flatTable}
	bothAdapters = []string{"codelldb", "lldb-dap"}
	adapterTools = map[string]harness.Tool{"codelldb": harness.CodeLLDB, "lldb-dap": harness.LLDBDAP}
)

func rowNames() (names []string) {
	for _, t := range tables {
		for _, r := range t.rows {
			names = append(names, r.name)
		}
	}
	return names
}

// run fails for a wrong reply. A missed target only shows in its table.
func run(ctx context.Context, out io.Writer, o options) (err error) {
	if o.adapter != "" && !slices.Contains(bothAdapters, o.adapter) {
		return fmt.Errorf("there is no adapter %q; choose one of %q", o.adapter, bothAdapters)
	}
	if !slices.ContainsFunc(rowNames(), o.rows.MatchString) {
		return fmt.Errorf("no row matches %q; choose from %q", o.rows, rowNames())
	}
	b, err := newBench(ctx, o)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.close()) }()
	for _, t := range tables {
		err = errors.Join(err, b.printTable(out, t))
	}
	return err
}

// printTable goes on after a row has failed, so that a long run is not lost.
func (b *bench) printTable(out io.Writer, t table) (failures error) {
	printer := markdown{out: out, columns: append([]string{"work", "adapter"}, t.columns...)}
	defer printer.end()
	for _, r := range t.rows {
		for _, adapter := range r.adapters {
			if b.ctx.Err() != nil {
				return errors.Join(failures, context.Cause(b.ctx))
			}
			if !b.rows.MatchString(r.name) || !slices.Contains([]string{"", adapter}, b.adapter) && adapter != noAdapter {
				continue
			}
			lines, err := b.measure(r, adapter)
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s on %s: %w", r.name, adapter, err))
				lines = []line{{r.name, []string{"FAILED"}}}
			}
			for _, l := range lines {
				printer.print(append([]string{l.work, adapter}, l.cells...))
			}
		}
	}
	return failures
}
