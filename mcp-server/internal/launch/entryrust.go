package launch

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debuginfo"
)

// Keys that a session's configuration has in place of work that was done before it started.
const (
	// resolvedCargo is the extension's copy of the cargo that CodeLLDB has built and removed.
	resolvedCargo = "resolvedCargo"
	// resolvedTask is the preLaunchTask that Rebuild has run.
	resolvedTask = "resolvedTask"
)

// EnableRust gives the editor's CodeLLDB configuration of a Rust program the stop at a panic and
// the formatters of the Variables pane, unless it names its own languages.
func EnableRust(configuration map[string]any, program string) {
	if configuration["type"] == adapter.CodeLLDB.DebugType && configuration["sourceLanguages"] == nil && debuginfo.HasRust(program) {
		configuration["sourceLanguages"] = []any{"cpp", "rust"} // the first is CodeLLDB's default
	}
}

// addRust does what CodeLLDB does to an entry whose cargo it has run itself.
func addRust(configuration object) {
	if languages, _ := configuration["sourceLanguages"].([]any); !slices.Contains(languages, any("rust")) {
		configuration["sourceLanguages"] = append(slices.Clone(languages), "rust")
	}
}

// BuiltByCargo reports whether an editor session's configuration came from an entry with cargo.
func BuiltByCargo(configuration map[string]any) bool { return configuration[resolvedCargo] != nil }

// SetProgram has such a configuration run another program, which its cargo does not build.
func SetProgram(configuration map[string]any, program string) {
	delete(configuration, resolvedCargo)
	if label := configuration[resolvedTask]; label != nil {
		configuration["preLaunchTask"] = label
	}
	configuration["program"] = program
}

// Rebuild runs the task and cargo of such a configuration, whose errors VS Code would show only to the person.
// The arguments, folder and environment stay as CodeLLDB resolved them.
func Rebuild(ctx context.Context, configuration map[string]any, folder string) (program string, err error) {
	if label, _ := cmp.Or(configuration["preLaunchTask"], configuration[resolvedTask]).(string); label != "" {
		if err := runTask(ctx, variables{folder: folder}, label); err == nil {
			delete(configuration, "preLaunchTask")
			configuration[resolvedTask] = label
		} else if errors.As(err, new(needsEditor)) {
			configuration["preLaunchTask"] = label
		} else {
			return "", err
		}
	}
	var cargo cargoBlock
	if err := decode(configuration[resolvedCargo], &cargo); err != nil {
		return "", err
	}
	built, err := cargo.build(ctx, folder)
	if err != nil {
		return "", err
	}
	configuration["program"] = built.program // a test's name has a hash, which can change
	return built.program, nil
}
