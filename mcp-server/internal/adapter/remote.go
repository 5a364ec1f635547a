package adapter

import (
	"cmp"
	"fmt"
	"net"
	"regexp"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Stub is where a gdb stub listens.
type Stub = indebugger.Stub

// AfterConnecting is the key in Launch.Commands of those that follow the connection to a stub.
const AfterConnecting = "afterConnecting"

var connectCommand = regexp.MustCompile(`^\s*(?:gdb-remote\s+|process\s+connect\s+(?:(?:-p|--plugin)\s+gdb-remote\s+)?["']?(?:tcp-|unix-)?connect://)(.*?)["']?\s*$`)

// StubInCommand returns the address that an LLDB command connects to, or "".
func StubInCommand(command string) string {
	if match := connectCommand.FindStringSubmatch(command); match != nil {
		return match[1]
	}
	return ""
}

// StubIn returns the address of the stub that a launch.json entry connects to, as it is written there, or "".
func StubIn(config map[string]any) string {
	for _, key := range []string{"processCreateCommands", "attachCommands", "launchCommands"} {
		commands, _ := config[key].([]any)
		for _, command := range commands {
			if address := StubInCommand(fmt.Sprint(command)); address != "" {
				return address
			}
		}
	}
	if port := config["gdb-remote-port"]; port != nil {
		host, _ := cmp.Or(config["gdb-remote-hostname"], config["gdb-remote-host"]).(string)
		return net.JoinHostPort(host, fmt.Sprint(port))
	}
	address, _ := config["miDebuggerServerAddress"].(string)
	return address
}

// configureRemote is for both LLDB adapters. The program stops as they connect, and the engine decides whether it runs on.
func configureRemote(launch Launch, script *indebugger.Script, setUp []string) map[string]any {
	prepare := indebugger.Prepare.With(indebugger.PrepareRequest{Log: launch.Output, BreakOnThrow: launch.BreakOnThrow})
	config := withOwnCommands(map[string]any{
		"request": "attach", "program": launch.Program, "stopOnEntry": true,
		"initCommands":   append(setUp, script.Command(indebugger.ExpectStub.With(indebugger.Nothing{}))),
		"preRunCommands": []string{script.Command(prepare)},
	}, launch)
	delete(config, AfterConnecting)
	return config
}

// connecting returns the commands that join a launch's stub.
func connecting(launch Launch) []string {
	script, _ := indebugger.LLDBScript() // configureLLDB has it already
	return append([]string{script.Command(indebugger.Connect.With(*launch.Remote))}, launch.Commands[AfterConnecting]...)
}

// PrepareRemoteEntry has a CodeLLDB configuration of the person's reach its stub as ours do. All else in it stays.
func PrepareRemoteEntry(config map[string]any, stub Stub) error {
	script, err := indebugger.LLDBScript()
	if err != nil {
		return err
	}
	theirs, _ := config["initCommands"].([]any)
	config["initCommands"] = append([]any{script.Load(), script.Command(indebugger.ExpectStub.With(indebugger.Nothing{}))}, theirs...)
	commands, _ := config["processCreateCommands"].([]any)
	if at := slices.IndexFunc(commands, func(command any) bool { return StubInCommand(fmt.Sprint(command)) != "" }); at >= 0 {
		commands[at] = script.Command(indebugger.Connect.With(stub))
	}
	return nil
}
