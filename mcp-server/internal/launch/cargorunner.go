package launch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// CargoRunner is the sidecar's command that Cargo runs in place of a program. What Cargo gives a program
// comes from its manifest, build scripts and configuration files, so only Cargo can tell.
const CargoRunner = "cargo-runner"

// lastProgram is the variable that names the last program which CargoRunner is to report.
const lastProgram = "DEBUGGERMCP_CARGO_LAST"

// cargoStart is how Cargo would have started a program. Env is not text, as it need not be UTF-8.
type cargoStart struct {
	Runner string
	Argv   []string
	Dir    string
	Env    [][]byte
}

// ReportCargoStart is the work of CargoRunner. It fails at the last program that is wanted, so that Cargo goes no further.
func ReportCargoStart(out io.Writer, argv []string) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	start := cargoStart{Runner: CargoRunner, Argv: argv, Dir: dir}
	for _, entry := range os.Environ() {
		start.Env = append(start.Env, []byte(entry))
	}
	if err := json.NewEncoder(out).Encode(start); err != nil || !isSameFile(argv[0], os.Getenv(lastProgram)) {
		return err
	}
	return errors.New("the debugger runs this one")
}

// A cargoRun is a cargo command that runs programs.
type cargoRun struct {
	dir       string
	env, args []string
}

// start returns the program as Cargo would start it, and runs none. built holds those that it may be.
func (r cargoRun) start(ctx context.Context, built ...artifact) (product, error) {
	wanted := ""
	if len(built) == 1 && built[0].Profile.Test {
		wanted = built[0].Executable
	}
	options, env, err := r.runnerSettings(ctx, built)
	if err != nil {
		return product{}, err
	}
	env = append(env, lastProgram+"="+wanted)
	arguments := slices.DeleteFunc(slices.Clone(r.args), func(argument string) bool { return argument == "--no-fail-fast" })
	arguments = slices.Insert(arguments, cargoCommandAt(arguments), options...)
	answer, err := tool{argv: append([]string{"cargo"}, arguments...), dir: r.dir, env: slices.Concat(r.env, env), answers: true}.run(ctx)
	own := append(os.Environ(), env...)
	for line := range bytes.Lines(answer) {
		var start cargoStart
		if json.Unmarshal(line, &start) != nil || start.Runner != CargoRunner {
			continue
		}
		result := product{program: Abs(start.Dir, start.Argv[0]), dir: start.Dir, args: start.Argv[1:]}
		for _, entry := range start.Env {
			if !slices.Contains(own, string(entry)) {
				result.env = append(result.env, string(entry))
			}
		}
		if wanted == "" || isSameFile(result.program, wanted) {
			return result, nil
		}
	}
	return product{}, cmp.Or(err, fmt.Errorf("cargo %s starts no program; correct the command, or give the executable in fileFullPath", strings.Join(r.args, " ")))
}

var (
	cargoHost  = regexp.MustCompile(`(?m)^host: (\S+)`)
	targetName = regexp.MustCompile(`^[\w.]+(-[\w.]+)+$`)
)

// runnerSettings also names each target, since a runner that the user has set for one outranks one for all.
func (r cargoRun) runnerSettings(ctx context.Context, built []artifact) (options, env []string, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	version, err := tool{argv: []string{"cargo", "-vV"}, dir: r.dir, env: r.env, answers: true}.run(ctx)
	var targets []string
	if host := cargoHost.FindSubmatch(version); host != nil {
		targets = append(targets, string(host[1]))
	}
	for _, each := range built { // Cargo builds for another target in a folder of that name
		folders := strings.Split(filepath.Dir(each.Executable), string(filepath.Separator))
		targets = append(targets, folders[max(0, len(folders)-3):]...)
	}
	runner, _ := json.Marshal([]string{self, CargoRunner}) // this is TOML too
	options = []string{fmt.Sprintf("--config=target.'cfg(not(debugger_mcp))'.runner=%s", runner)}
	for _, target := range slices.Compact(slices.Sorted(slices.Values(targets))) {
		switch {
		case !targetName.MatchString(target):
		case len(strings.Fields(self)) > 1: // a variable would be split
			options = append(options, fmt.Sprintf("--config=target.'%s'.runner=%s", target, runner))
		default: // Cargo refuses an option that is a list, where its file has a string
			env = append(env, fmt.Sprintf("CARGO_TARGET_%s_RUNNER=%s %s", strings.ToUpper(notInIdentifier.ReplaceAllString(target, "_")), self, CargoRunner))
		}
	}
	return options, env, err
}
