package launch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// Entry is one configuration of launch.json.
type Entry struct {
	// Configuration is as it was written, less the work that has been done.
	Configuration map[string]any
	variables     variables
}

// findEntry looks in the working directory, if one is given, and then in the workspace.
func findEntry(request Request, workspace string) (*Entry, error) {
	v := variables{folder: workspace}
	if dir := Abs(workspace, request.WorkingDirectory); exists(filepath.Join(dir, ".vscode", "launch.json")) {
		v.folder = dir
	}
	if request.File != "" {
		v.file = Abs(workspace, request.File)
	}
	path := filepath.Join(v.folder, ".vscode", "launch.json")
	var file struct{ Configurations []object }
	if err := readSettings(path, &file); errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s; give its project's folder in workingDirectory, or the executable in fileFullPath", path)
	} else if err != nil {
		return nil, err
	}
	var names []string
	for _, configuration := range file.Configurations {
		if configuration["name"] == request.Configuration {
			return &Entry{Configuration: forThisSystem(configuration), variables: v}, nil
		}
		names = append(names, strconv.Quote(fmt.Sprint(configuration["name"])))
	}
	return nil, fmt.Errorf("%s has no configuration %.200q; use one of: %s", path, request.Configuration, cmp.Or(strings.Join(names, ", "), "(it has none)"))
}

// StopsOnEntry returns the entry's own choice.
func (e *Entry) StopsOnEntry() bool {
	return e.Configuration["stopOnEntry"] == true || e.Configuration["stopAtEntry"] == true
}

// prepare runs the entry's task and cargo, and returns its launch.
func (e *Entry) prepare(ctx context.Context, request Request, forEditor bool) (plan adapter.Launch, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("configuration %q: %w", request.Configuration, err)
		}
	}()
	label, _ := e.Configuration["preLaunchTask"].(string)
	rest := followedKeys(e.Configuration)
	if e.Configuration["cargo"] != nil {
		delete(rest, "program") // it can only be ${cargo:program}
	}
	var fields entryFields
	if !forEditor { // checked before a build is spent on it
		if err := e.read(rest, &fields); err != nil {
			return plan, err
		}
		if err := fields.check(); err != nil {
			return plan, err
		}
	}
	// We run the task even for the editor, whose terminal would keep the compiler's errors from the agent.
	if label != "" {
		if err := runTask(ctx, e.variables, label); err == nil {
			delete(e.Configuration, "preLaunchTask")
		} else if !forEditor || !errors.As(err, new(needsEditor)) {
			return plan, err
		}
	}
	var built product
	if e.Configuration["cargo"] != nil {
		var cargo cargoBlock
		if err = e.read(e.Configuration["cargo"], &cargo); err == nil {
			built, err = cargo.build(ctx, e.variables.folder)
		}
		if err != nil {
			return plan, err
		}
	}
	if forEditor {
		return e.forEditor(built)
	}
	return fields.launch(request, built, e.variables.folder)
}

func (e *Entry) read(value, into any) error {
	expanded, err := e.variables.expand(value)
	if err != nil {
		return err
	}
	var wrongType *json.UnmarshalTypeError
	if err = decode(expanded, into); errors.As(err, &wrongType) {
		return fmt.Errorf("its %s cannot hold a JSON %s; correct launch.json", strings.ToLower(wrongType.Field), wrongType.Value)
	}
	return err
}

// forEditor folds cargo's result into the configuration, and leaves all else to VS Code.
func (e *Entry) forEditor(built product) (adapter.Launch, error) {
	if built.program != "" {
		var own words
		if err := decode(e.Configuration["args"], &own); err != nil {
			return adapter.Launch{}, err
		}
		delete(e.Configuration, "cargo")
		e.Configuration["program"], e.Configuration["args"] = built.program, append(append([]string{}, built.args...), own...)
		e.Configuration["cwd"] = cmp.Or(e.Configuration["cwd"], any(built.dir))
	}
	program, _ := e.variables.expand(e.Configuration["program"]) // only a hint for finding sources
	name, _ := program.(string)
	return adapter.Launch{Program: Abs(e.variables.folder, name), Dir: e.variables.folder}, nil
}
