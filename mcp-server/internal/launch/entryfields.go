package launch

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"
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

// pairs holds NAME=value entries. They are written as an object or, for lldb-dap, as a list of such entries or of pairs.
type pairs []string

func (p *pairs) UnmarshalJSON(data []byte) error {
	var entries []string
	var couples [][2]string
	var values object
	switch {
	case json.Unmarshal(data, &entries) == nil:
		*p = entries
	case json.Unmarshal(data, &couples) == nil:
		for _, couple := range couples {
			*p = append(*p, couple[0]+"="+couple[1])
		}
	default:
		if err := json.Unmarshal(data, &values); err != nil {
			return err
		}
		// Backward, a folder comes before its parent, and the first that fits a path counts.
		for _, name := range slices.Backward(slices.Sorted(maps.Keys(values))) {
			if values[name] != nil {
				*p = append(*p, name+"="+asText(values[name]))
			}
		}
	}
	return nil
}

// entryFields are the keys that a headless session follows, in the spellings of the common debug types.
type entryFields struct {
	Type, Request, Program, Cwd, EnvFile string
	// These belong to Go and Python, and would change what runs.
	Mode                       string
	Module, BuildFlags, Python any
	Args                       words
	Env, SourceMap             pairs
	SourceFileMap              sourceFileMap
	Environment                []struct{ Name, Value string }
	Stdio                      any
	PID                        json.Number

	InitCommands, PreRunCommands, PostRunCommands []string

	// With any of these, running Program here would debug something else than the entry does. Most name a stub.
	TargetCreateCommands, ProcessCreateCommands               []string
	LaunchCommands, AttachCommands, CustomLaunchSetupCommands []any
	CoreDumpPath, MiDebuggerServerAddress, DebugServerPath    string
	PipeTransport                                             object

	// stub is the address that any of its keys gives.
	stub string
}

// followedKeys leaves out what a headless session ignores, whose variables need no value.
func followedKeys(configuration object) object {
	followed := maps.Clone(configuration)
	maps.DeleteFunc(followed, func(key string, _ any) bool {
		_, found := reflect.TypeFor[entryFields]().FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, key) })
		return !found && !strings.HasPrefix(key, "gdb-remote-")
	})
	return followed
}

func (f entryFields) check() error {
	switch {
	case f.CoreDumpPath+f.DebugServerPath != "" || len(f.PipeTransport) > 0:
		return needsEditor("it has coreDumpPath, debugServerPath or pipeTransport")
	case f.stub != "" && len(f.CustomLaunchSetupCommands) == 0:
		_, err := f.stubCommands()
		return err
	case f.TargetCreateCommands != nil || f.ProcessCreateCommands != nil || len(f.LaunchCommands)+len(f.AttachCommands)+len(f.CustomLaunchSetupCommands) > 0:
		return needsEditor("it creates its own target or process")
	case f.Mode == "test" || f.Module != nil || f.BuildFlags != nil || f.Python != nil:
		return needsEditor(`it has "mode": "test", module, buildFlags or python`)
	}
	return nil
}

// checkFollow refuses an entry whose program we could not start ourselves, with its output on our terminal.
func (f entryFields) checkFollow(request Request) error {
	streams := f.streams("")
	toFile := streams[1]+streams[2] != ""
	if strings.EqualFold(f.Type, "cppdbg") {
		_, redirected, _ := takeRedirections(f.Args, "") // launch says what is wrong with them
		toFile = toFile || len(redirected.opened) > 0
	}
	switch {
	case !request.FollowsChild():
	case f.Request == "attach" || f.stub != "":
		return errors.New("it attaches, which cannot go with follow; give pid in place of configurationName")
	case toFile:
		return errors.New("it sends output to a file, which cannot go with follow; give fileFullPath and args in place of configurationName")
	}
	return nil
}

func (f entryFields) launch(request Request, built product, folder string) (plan adapter.Launch, err error) {
	for _, pair := range slices.Concat(f.SourceMap, f.SourceFileMap.pairs()) {
		if _, local, _ := strings.Cut(pair, "="); local != "" && exists(Abs(folder, local)) { // entries for other machines are common
			request.SourceMap = append(request.SourceMap, pair)
		}
	}
	var own stubCommands
	switch {
	case f.stub != "":
		plan, own, err = f.connect(request, built, folder)
	case f.Request == "attach":
		plan, err = f.attach(request, folder)
	default:
		plan, err = f.run(request, built, folder)
	}
	plan.Commands = map[string][]string{
		"initCommands": f.InitCommands, "preRunCommands": slices.Concat(f.PreRunCommands, own.before),
		adapter.AfterConnecting: own.after, "postRunCommands": f.PostRunCommands,
	}
	maps.DeleteFunc(plan.Commands, func(_ string, commands []string) bool { return len(commands) == 0 })
	return plan, err
}

func (f entryFields) attach(request Request, folder string) (adapter.Launch, error) {
	pid, err := strconv.ParseInt(f.PID.String(), 10, 32)
	if err != nil || pid <= 0 {
		return adapter.Launch{}, errors.New("it attaches without a pid; find the process, and give start_debugging its pid")
	}
	request.PID = int(pid)
	return Resolve(request, folder)
}

func (f entryFields) run(request Request, built product, folder string) (adapter.Launch, error) {
	env, notes, err := f.environment(folder)
	var redirected redirections
	if err == nil && strings.EqualFold(f.Type, "cppdbg") {
		f.Args, redirected, err = takeRedirections(f.Args, Abs(folder, f.Cwd))
	}
	if err != nil {
		return adapter.Launch{}, err
	}
	if f.Program == "" && built.program == "" {
		return adapter.Launch{}, errors.New("it has no program; add one to launch.json")
	}
	streams := f.streams(Abs(folder, f.Cwd))
	if input := cmp.Or(redirected.input, streams[0]); input != "" && request.Stdin == nil && request.StdinFile == "" {
		if request.StdinFile, err = locate("its input file", folder, input, false); err != nil {
			return adapter.Launch{}, err
		}
	}
	request.File, request.WorkingDirectory = f.Program, f.Cwd
	request.Args, request.Env = slices.Concat([]string(f.Args), request.Args), slices.Concat(env, request.Env)
	if built.program != "" {
		request = built.into(request)
	}
	request.WorkingDirectory = cmp.Or(request.WorkingDirectory, folder)
	plan, err := Resolve(request, folder)
	if err != nil {
		return plan, err
	}
	plan.Stdout, plan.Stderr, plan.Notes = streams[1], streams[2], notes
	err = redirected.applyTo(&plan)
	return plan, err
}

func (f entryFields) environment(folder string) (entries, notes []string, err error) {
	var file envFile
	if f.EnvFile != "" {
		if file, err = readEnvFile(Abs(folder, f.EnvFile), f.Type == adapter.CodeLLDB.DebugType); err != nil {
			return nil, nil, err
		}
	}
	entries = slices.Concat(file.entries, f.Env)
	for _, pair := range f.Environment {
		entries = append(entries, pair.Name+"="+pair.Value)
	}
	return entries, file.notes, nil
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
