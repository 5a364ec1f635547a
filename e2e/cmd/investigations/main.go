// Command investigations replays the shortest investigation of each bug in examples/, and of three in Duktape,
// checks that the replies hold its root cause, and prints what that cost. scripts/investigations runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

// The targets: for one bug, and for the six ordinary ones together.
const (
	mostCalls, mostCallsForHang  = 2, 3
	ordinaryBugs                 = 6
	ordinaryCalls, ordinaryBytes = 12, 3000
)

type options struct {
	// adapter is empty to let the sidecar find one.
	adapter  string
	examples []string
	verbose  bool
}

func main() {
	o := options{adapter: os.Getenv("DEBUGGERMCP_ADAPTER")}
	flag.BoolVar(&o.verbose, "v", false, "print each call and its reply")
	flag.Parse()
	o.examples = flag.Args()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Stdout, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "investigations:", err)
		os.Exit(1)
	}
}

func choose(names []string) (chosen []investigation, err error) {
	if len(names) == 0 {
		return investigations, nil
	}
	for _, name := range names {
		named := slices.DeleteFunc(slices.Clone(investigations), func(i investigation) bool { return i.example != name })
		if len(named) == 0 {
			return nil, fmt.Errorf("there is no example named %q; examples/README.md lists them", name)
		}
		chosen = append(chosen, named...)
	}
	return chosen, nil
}

func run(ctx context.Context, out io.Writer, o options) error {
	chosen, err := choose(o.examples)
	if err != nil {
		return err
	}
	folder, err := buildExamples(ctx)
	if err != nil {
		return err
	}
	var failures []error
	var bugs, calls, bytes int
	fmt.Fprintln(out, "| example | bug | tools | calls | bytes |\n|---|---|---|--:|--:|")
	for _, i := range chosen {
		replies, err := i.replay(ctx, folder, o.adapter)
		if errors.Is(err, errNoCore) {
			fmt.Fprintf(out, "| %s | %s | not run: %v | | |\n", i.example, i.bug, err)
			continue
		}
		if err == nil {
			err = i.check(replies)
		}
		if o.verbose {
			fmt.Fprint(out, i.transcript(replies))
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w\n%s", i.example, err, i.transcript(replies)))
			fmt.Fprintf(out, "| %s | %s | FAILED | | |\n", i.example, i.bug)
			continue
		}
		size, mark := len(strings.Join(replies, "")), ""
		if i.ordinary {
			bugs, calls, bytes, mark = bugs+1, calls+len(replies), bytes+size, " *"
		}
		fmt.Fprintf(out, "| %s%s | %s | %s | %d | %d |\n", i.example, mark, i.bug, i.tools(), len(replies), size)
	}
	if bugs == ordinaryBugs {
		fmt.Fprintf(out, "\nThe six ordinary bugs (*) took %d calls and %d bytes; the target is %d and %d.\n", calls, bytes, ordinaryCalls, ordinaryBytes)
		if calls > ordinaryCalls || bytes > ordinaryBytes {
			failures = append(failures, errors.New("the six ordinary bugs are over their target"))
		}
	}
	return errors.Join(failures...)
}

func (i investigation) check(replies []string) error {
	limit := mostCalls
	if i.hangs {
		limit = mostCallsForHang
	}
	if len(replies) > limit && !i.alternative {
		return fmt.Errorf("it took %d calls, and the limit is %d", len(replies), limit)
	}
	all := strings.Join(replies, "\n")
	missing := slices.DeleteFunc(slices.Clone(i.rootCause), func(fact string) bool { return strings.Contains(all, fact) })
	if len(missing) > 0 {
		return fmt.Errorf("the replies lack %q", missing)
	}
	return nil
}

func (i investigation) tools() string {
	names := make([]string, len(i.calls))
	for n, c := range i.calls {
		names[n] = "`" + c.tool + "`"
	}
	return strings.Join(names, ", ")
}
