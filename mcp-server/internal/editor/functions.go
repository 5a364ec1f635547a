package editor

import (
	"maps"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// bindingFunctions adds to a configuration the commands that bind the agents' breakpoints on functions.
// CodeLLDB runs its preRunCommands once VS Code has sent the breakpoints.
func (w *Window) bindingFunctions(session *debugger.Session, configuration map[string]any, own []breakpoints.Spec) (map[string]any, error) {
	list := w.Breakpoints()
	for _, spec := range own {
		if breakpoints.At(list, spec.Target) == nil {
			list = append(list, breakpoints.Breakpoint{Spec: spec})
		}
	}
	ours, err := session.BindAtLaunch(list)
	if len(ours) == 0 {
		return configuration, err
	}
	all, _ := configuration["preRunCommands"].([]any)
	written, _ := configuration["preRunCommands"].([]string)
	// The person's configuration has those of the last run, if an agent restarted it before.
	all = slices.DeleteFunc(slices.Clone(all), func(command any) bool {
		text, _ := command.(string)
		return indebugger.BindAtLaunch.IsCalledBy(text)
	})
	for _, command := range slices.Concat(written, ours) {
		if !slices.Contains(all, any(command)) {
			all = append(all, command)
		}
	}
	configuration = maps.Clone(configuration)
	configuration["preRunCommands"] = all
	return configuration, nil
}
