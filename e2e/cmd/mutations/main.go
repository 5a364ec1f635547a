// Command mutations makes seeded one-line changes to Duktape that alter a script's output, and counts those which one
// compare_runs finds. scripts/mutations runs it, and docs/whole-run.md has the method.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

//go:embed script.js
var script string

// The targets: four in five are found, each in a short reply.
const (
	foundOfFive = 4
	mostBytes   = 2000
)

type options struct {
	seed    uint64
	count   int
	keep    string
	verbose bool
}

func main() {
	var o options
	flag.Uint64Var(&o.seed, "seed", 1, "which changes are made")
	flag.IntVar(&o.count, "count", 20, "how many")
	flag.StringVar(&o.keep, "keep", "", "a folder in which to keep the builds, and to find them again")
	flag.BoolVar(&o.verbose, "v", false, "print each reply")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Stdout, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "mutations:", err)
		os.Exit(1)
	}
}

// A trial has what all the changes share.
type trial struct {
	options
	folder, source, want string
	calls                map[[2]string]bool
	agent                *harness.Agent
}

func run(ctx context.Context, out io.Writer, o options) (err error) {
	t := &trial{options: o, folder: o.keep}
	if t.folder == "" {
		if t.folder, err = os.MkdirTemp("", "mutations-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(t.folder)) }()
	}
	all, err := t.prepare(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.agent.Close()) }()
	fmt.Fprintln(out, "| line | changed function | named first | the runs part in | bytes |\n|--:|---|---|---|--:|")
	made, tried, found := 0, 0, score{}
	for _, index := range rand.New(rand.NewPCG(o.seed, 0)).Perm(len(all)) {
		if made == o.count {
			break
		}
		tried++
		reply, err := t.compare(ctx, all[index], index)
		if err != nil {
			return err
		} else if reply != "" {
			made++
			t.judge(out, all[index], reply, &found)
		}
	}
	fmt.Fprintf(out, "\n%d of %d were named first, and %d by where the calls part. %d more changes left the output as it was, did not compile or did not end.\n",
		found.named, made, found.parted, tried-made)
	if 5*found.named < foundOfFive*made {
		return errors.New("that is under the target")
	}
	return nil
}

func (t *trial) prepare(ctx context.Context) (all []mutant, err error) {
	if t.source, err = harness.DuktapeSource(); err != nil {
		return nil, err
	}
	if all, err = candidates(ctx, filepath.Join(t.folder, "coverage"), t.source); err != nil {
		return nil, err
	}
	good, err := t.build("good", t.source)
	if err != nil {
		return nil, err
	}
	if t.want, err = outputOf(ctx, good); err != nil {
		return nil, err
	}
	if t.calls, err = callsIn(ctx, good); err != nil {
		return nil, err
	}
	home := filepath.Join(t.folder, "home") // which has no window for the sidecar to find
	if err = os.MkdirAll(home, 0o750); err == nil {
		t.agent, err = harness.StartAgent(ctx, harness.AgentOptions{Home: home, Dir: t.folder, Env: []string{"DEBUGGERMCP_ADAPTER=" + os.Getenv("DEBUGGERMCP_ADAPTER")}})
	}
	return all, err
}

func (t *trial) build(name, source string) (string, error) {
	program := filepath.Join(t.folder, name, "duk")
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	return harness.BuildDuktape(filepath.Dir(program), source)
}

// compare returns no reply for a change that does not count.
func (t *trial) compare(ctx context.Context, m mutant, index int) (string, error) {
	program, failure := t.build(fmt.Sprint("bad", index), m.applyTo(t.source))
	output := t.want
	if failure == nil {
		output, failure = outputOf(ctx, program)
	}
	if failure != nil || output == t.want {
		return "", ctx.Err()
	}
	var reply harness.Reply
	for _, call := range []struct {
		tool string
		args harness.Args
	}{
		{"start_debugging", harness.Args{"fileFullPath": program, "args": []string{script}, "stopOnEntry": false}},
		{"compare_runs", harness.Args{"fileFullPath": "good/duk"}},
	} {
		var err error
		if reply, err = t.agent.Call(ctx, call.tool, call.args); err != nil {
			return "", err
		}
	}
	_, err := t.agent.Call(ctx, "stop_debugging", nil)
	return reply.Text, err
}

var (
	firstNamed = regexp.MustCompile(`\b(duk_\w+)`)
	partedIn   = regexp.MustCompile(`The runs part in (duk_\w+)`)
)

// A score counts the replies that name the change first, and those that would without comparing the builds' code.
type score struct{ named, parted int }

func (t *trial) judge(out io.Writer, m mutant, reply string, total *score) {
	verdict := func(pattern *regexp.Regexp, count *int) string {
		found := pattern.FindStringSubmatch(reply)
		switch {
		case found == nil || len(reply) >= mostBytes:
			return "**none**"
		case found[1] == m.function:
			*count++
			return "itself"
		case t.calls[[2]string{found[1], m.function}]:
			*count++
			return "its caller"
		}
		return "**" + found[1] + "**"
	}
	fmt.Fprintf(out, "| %d | %s | %s | %s | %d |\n", m.line, m.function, verdict(firstNamed, &total.named), verdict(partedIn, &total.parted), len(reply))
	if t.verbose {
		fmt.Fprintf(out, "\n    %s\n    %s\n\n", strings.TrimSpace(m.text), strings.ReplaceAll(reply, "\n", "\n    "))
	}
}
