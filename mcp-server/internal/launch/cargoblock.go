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

var takesValue = regexp.MustCompile(`^(-[pFjZ]|--(package|exclude|bin|example|test|bench|features|jobs|profile|target|target-dir|manifest-path|config|color))$`)

func (c *cargoBlock) build(ctx context.Context, folder string) (product, error) {
	arguments, forProgram := slices.Clone(c.Args), []string(nil)
	if at := slices.Index(arguments, "--"); at >= 0 {
		arguments, forProgram = arguments[:at:at], arguments[at+1:]
	}
	command := slices.IndexFunc(arguments, func(argument string) bool {
		return !strings.HasPrefix(argument, "+") && !strings.HasPrefix(argument, "-")
	})
	switch {
	case command < 0:
		return product{}, errors.New(`the entry's cargo has no command; give it args such as ["build"]`)
	case slices.Contains([]string{"run", "r"}, arguments[command]):
		arguments[command] = "build"
	case slices.Contains([]string{"test", "t", "bench"}, arguments[command]):
		for i := command + 1; i < len(arguments); i++ {
			if !strings.HasPrefix(arguments[i], "-") && !takesValue.MatchString(arguments[i-1]) {
				forProgram = append([]string{arguments[i]}, forProgram...) // the tests' filter
			}
		}
		arguments = append(slices.DeleteFunc(arguments, func(argument string) bool { return argument == "--no-run" }), "--no-run")
	}
	arguments = slices.DeleteFunc(arguments, func(argument string) bool {
		return slices.Contains([]string{"--quiet", "-q", "--verbose", "-v", "-vv"}, argument) || strings.HasPrefix(argument, "--message-format=")
	})
	artifacts, err := cargoBuild(ctx, Abs(folder, c.Cwd), entriesOf(c.Env), arguments...)
	if err != nil {
		return product{}, err
	}
	testing := slices.Contains(arguments, "--no-run")
	artifacts = slices.DeleteFunc(artifacts, func(a artifact) bool {
		name, kind := strings.ReplaceAll(c.Filter.Name, "-", "_"), c.Filter.Kind
		return (name != "" && name != strings.ReplaceAll(a.Target.Name, "-", "_")) || (kind != "" && !slices.Contains(a.Target.Kind, kind)) ||
			(testing && !a.Profile.Test)
	})
	built, err := onlyOne(artifacts, `name one in the entry's cargo args, or in its "filter"`)
	result := built.product()
	result.args = forProgram
	return result, err
}
