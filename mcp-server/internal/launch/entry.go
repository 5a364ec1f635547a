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
	rest := maps.Clone(e.Configuration)
	for _, key := range []string{"preLaunchTask", "postDebugTask", "cargo"} {
		delete(rest, key)
	}
	if e.Configuration["cargo"] != nil {
		delete(rest, "program") // it can only be ${cargo:program}
	}
	var fields entryFields
	if !forEditor { // checked before a build is spent on it
		if err := e.read(rest, &fields); err != nil {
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
		return fmt.Errorf("its %s cannot be a %s; correct launch.json", strings.ToLower(wrongType.Field), wrongType.Value)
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

// words is a list of arguments, which CodeLLDB also takes as one string.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	var line string
	if json.Unmarshal(data, &line) == nil {
		*w, _ = shellWords(line)
		return nil
	}
	return json.Unmarshal(data, (*[]string)(w))
}

// entryFields are the keys that a headless session follows, in the spellings of the common debug types.
type entryFields struct {
	Request, Program, Cwd, EnvFile string
	// These belong to Go and Python, and would change what runs.
	Mode                       string
	Module, BuildFlags, Python any
	Args                       words
	Env                        map[string]any
	Environment                []struct{ Name, Value string }
	Stdio                      any
	PID                        json.Number
	SourceMap                  map[string]string

	InitCommands, PreRunCommands, PostRunCommands []string
	TargetCreateCommands, ProcessCreateCommands   []string
}

func (f entryFields) launch(request Request, built product, folder string) (adapter.Launch, error) {
	if f.TargetCreateCommands != nil || f.ProcessCreateCommands != nil {
		return adapter.Launch{}, needsEditor("it creates its own target or process")
	}
	if f.Mode == "test" || f.Module != nil || f.BuildFlags != nil || f.Python != nil {
		return adapter.Launch{}, needsEditor(`it has "mode": "test", module, buildFlags or python`)
	}
	if f.Request == "attach" {
		pid, _ := f.PID.Int64()
		if pid <= 0 {
			return adapter.Launch{}, errors.New("it attaches without a pid; find the process, and give start_debugging its pid")
		}
		return Resolve(Request{PID: int(pid), SourceMap: request.SourceMap}, folder)
	}
	env, err := f.environment(folder)
	if err != nil {
		return adapter.Launch{}, err
	}
	if f.Program == "" && built.program == "" {
		return adapter.Launch{}, errors.New("it has no program; add one to launch.json")
	}
	streams := f.streams(Abs(folder, f.Cwd))
	if request.Stdin == nil {
		request.StdinFile = cmp.Or(request.StdinFile, streams[0])
	}
	for _, pair := range entriesOf(f.SourceMap) {
		if _, local, _ := strings.Cut(pair, "="); local != "" && exists(Abs(folder, local)) { // entries for other machines are common
			request.SourceMap = append(request.SourceMap, pair)
		}
	}
	request.File, request.WorkingDirectory = f.Program, f.Cwd
	request.Args, request.Env = slices.Concat([]string(f.Args), request.Args), slices.Concat(env, request.Env)
	if built.program != "" {
		request = built.into(request)
	}
	request.WorkingDirectory = cmp.Or(request.WorkingDirectory, folder)
	plan, err := Resolve(request, folder)
	plan.Stdout, plan.Stderr = streams[1], streams[2]
	plan.Commands = map[string][]string{"initCommands": f.InitCommands, "preRunCommands": f.PreRunCommands, "postRunCommands": f.PostRunCommands}
	maps.DeleteFunc(plan.Commands, func(_ string, commands []string) bool { return len(commands) == 0 })
	return plan, err
}

func (f entryFields) environment(folder string) (entries []string, err error) {
	if f.EnvFile != "" {
		if entries, err = readEnvFile(Abs(folder, f.EnvFile)); err != nil {
			return nil, err
		}
	}
	for name, value := range f.Env {
		if value != nil {
			entries = append(entries, name+"="+asText(value))
		}
	}
	for _, pair := range f.Environment {
		entries = append(entries, pair.Name+"="+pair.Value)
	}
	return entries, nil
}

// streams reads stdio, in which a lone path is the input's, and null leaves a stream as it is.
func (f entryFields) streams(dir string) (paths [3]string) {
	given, isList := f.Stdio.([]any)
	if !isList {
		given = []any{f.Stdio}
	}
	for i, stream := range given[:min(len(given), len(paths))] {
		if path, _ := stream.(string); path != "" {
			paths[i] = Abs(dir, path)
		}
	}
	return paths
}
