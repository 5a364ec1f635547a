package launch

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// cargoBlock is CodeLLDB's "cargo" in a launch configuration: this object, or only its args.
type cargoBlock struct {
	Args   []string
	Env    map[string]string
	Cwd    string
	Filter struct{ Name, Kind string }
}

func (c *cargoBlock) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.Args) == nil {
		return nil
	}
	type fields cargoBlock
	return json.Unmarshal(data, (*fields)(c))
}

var (
	takesValue  = regexp.MustCompile(`^(-[pFjZ]|--(package|exclude|bin|example|test|bench|features|jobs|profile|target|target-dir|manifest-path|config|color))$`)
	namesBinary = regexp.MustCompile(`^--(bin|example)(=|$)`)
)

// isOperand reports whether an argument is neither an option nor an option's value.
func isOperand(arguments []string, i int) bool {
	return !strings.HasPrefix(arguments[i], "-") && (i == 0 || !takesValue.MatchString(arguments[i-1]))
}

// cargoCommandAt returns the index of the command, such as run, or -1.
func cargoCommandAt(arguments []string) int {
	for i, argument := range arguments {
		if isOperand(arguments, i) && !strings.HasPrefix(argument, "+") {
			return i
		}
	}
	return -1
}

// build starts the program as CodeLLDB does: as Cargo would, if the command runs it, and otherwise with nothing of Cargo's.
func (c *cargoBlock) build(ctx context.Context, folder string) (product, error) {
	arguments, forProgram := slices.Clone(c.Args), []string(nil)
	if at := slices.Index(arguments, "--"); at >= 0 {
		arguments, forProgram = arguments[:at:at], arguments[at+1:]
	}
	command := cargoCommandAt(arguments)
	if command < 0 {
		return product{}, errors.New(`the entry's cargo has no command; give it args such as ["build"]`)
	}
	runs, tests := slices.Contains([]string{"run", "r"}, arguments[command]), slices.Contains([]string{"test", "t", "bench"}, arguments[command])
	onlyBuilds := !runs && (!tests || slices.Contains(arguments, "--no-run"))
	for i := command + 1; i < len(arguments); i++ {
		if runs && isOperand(arguments, i) {
			arguments = arguments[:i] // the rest is the program's
		} else if tests && isOperand(arguments, i) {
			forProgram = append([]string{arguments[i]}, forProgram...) // the tests' filter
		}
	}
	if runs {
		arguments[command] = "build"
	} else if tests && !onlyBuilds {
		arguments = append(arguments, "--no-run")
	}
	arguments = slices.DeleteFunc(arguments, func(argument string) bool {
		return slices.Contains([]string{"--quiet", "-q", "--verbose", "-v", "-vv"}, argument) || strings.HasPrefix(argument, "--message-format=")
	})
	run := cargoRun{dir: Abs(folder, c.Cwd), env: entriesOf(c.Env), args: slices.Clone(c.Args)}
	artifacts, err := cargoBuild(ctx, run.dir, run.env, arguments...)
	if err != nil {
		return product{}, err
	}
	artifacts = slices.DeleteFunc(artifacts, func(a artifact) bool {
		name, kind := strings.ReplaceAll(c.Filter.Name, "-", "_"), c.Filter.Kind
		return (name != "" && name != strings.ReplaceAll(a.Target.Name, "-", "_")) || (kind != "" && !slices.Contains(a.Target.Kind, kind)) ||
			(tests && !a.Profile.Test)
	})
	if runs && len(artifacts) > 1 {
		return run.start(ctx, artifacts...) // Cargo chooses, by default-run
	}
	built, err := onlyOne(artifacts, `name one in the entry's cargo args, or in its "filter"`)
	if err != nil || onlyBuilds {
		return product{program: built.Executable, args: forProgram}, err
	}
	if runs && !slices.ContainsFunc(arguments, namesBinary.MatchString) {
		run.args = slices.Insert(run.args, command+1, built.Target.selector()...)
	}
	return run.start(ctx, built)
}
