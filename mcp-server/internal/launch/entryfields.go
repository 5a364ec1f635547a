package launch

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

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
