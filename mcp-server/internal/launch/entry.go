package launch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// Entry is one configuration of launch.json.
type Entry struct {
	// Configuration is as it was written, less the work that has been done.
	Configuration map[string]any
	variables     variables
	notes         []string
}

// findEntry looks in the working directory, if one is given, and then in the workspace.
func findEntry(request Request, workspace string) (*Entry, error) {
	v := variables{folder: workspace}
	var notes []string
	if dir := Abs(workspace, request.WorkingDirectory); exists(filepath.Join(dir, ".vscode", "launch.json")) {
		v.folder = dir
	} else if request.WorkingDirectory != "" {
		notes = []string{"workingDirectory was not used, as it has no .vscode/launch.json; the entry's cwd says where the program starts."}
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
			return &Entry{Configuration: forThisSystem(configuration), variables: v, notes: notes}, nil
		}
		if name, named := configuration["name"].(string); named {
			names = append(names, strconv.Quote(name))
		}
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
		expanded, _ := e.variables.expand(rest) // read has done so
		fields.stub = adapter.StubIn(expanded.(object))
		if err := cmp.Or(fields.check(), fields.checkFollow(request)); err != nil {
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
	var cargo cargoBlock
	if e.Configuration["cargo"] != nil {
		if err = e.read(e.Configuration["cargo"], &cargo); err == nil {
			built, err = cargo.build(ctx, e.variables.folder)
		}
		if err != nil {
			return plan, err
		}
	}
	notes := slices.Clone(e.notes)
	if cwd, _ := e.Configuration["cwd"].(string); built.dir != "" && cwd == "" && !isSameFile(built.dir, Abs(e.variables.folder, cargo.Cwd)) {
		notes = append(notes, folderNote(built.dir, e.variables.folder, "the entry's cwd")...)
	}
	if forEditor {
		plan, err = e.forEditor(built)
	} else {
		plan, err = fields.launch(request, built, e.variables.folder)
	}
	plan.Notes = append(plan.Notes, notes...)
	return plan, err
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
		addRust(e.Configuration)
		e.Configuration["program"], e.Configuration["args"] = built.program, append(append([]string{}, built.args...), own...)
		e.Configuration["cwd"] = cmp.Or(e.Configuration["cwd"], any(cmp.Or(built.dir, e.variables.folder)))
		env := object{}
		for _, entry := range built.env {
			name, value, _ := strings.Cut(entry, "=")
			env[name] = value
		}
		ownEnv, _ := e.Configuration["env"].(object)
		maps.Copy(env, ownEnv)
		e.Configuration["env"] = env
	}
	program, _ := e.variables.expand(e.Configuration["program"]) // only a hint for finding sources
	name, _ := program.(string)
	notes, err := e.checkEnvFile()
	return adapter.Launch{Program: Abs(e.variables.folder, name), Dir: e.variables.folder, Notes: notes, Remote: e.stubForEditor()}, err
}

// checkEnvFile says what the editor's CodeLLDB will not, which reads the file itself.
func (e *Entry) checkEnvFile() (notes []string, err error) {
	expanded, _ := e.variables.expand(e.Configuration["envFile"]) // VS Code may know more variables
	path, _ := expanded.(string)
	if path == "" || e.Configuration["type"] != adapter.CodeLLDB.DebugType {
		return nil, nil
	}
	file, err := readEnvFile(Abs(e.variables.folder, path), true)
	if errors.Is(err, errNotUTF8) {
		return nil, err
	}
	return file.notes, nil
}
