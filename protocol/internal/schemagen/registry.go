package main

import "github.com/debugger-mcp/debugger-mcp/protocol"

// commands pairs each command with its parameters and its result.
var commands = map[string]struct{ params, result any }{
	protocol.CommandExecuteLldbCommand: {protocol.ExecuteLldbCommandParams{}, protocol.ExecuteLldbCommandResult{}},
	protocol.CommandGetStackTrace:      {protocol.GetStackTraceParams{}, protocol.GetStackTraceResult{}},
	protocol.CommandGetVariables:       {protocol.GetVariablesParams{}, protocol.GetVariablesResult{}},
	protocol.CommandGetScopes:          {protocol.GetScopesParams{}, protocol.GetScopesResult{}},
	protocol.CommandGetState:           {protocol.GetStateParams{}, protocol.GetStateResult{}},
	protocol.CommandDapRequest:         {protocol.DapRequestParams{}, protocol.DapRequestResult{}},
	protocol.CommandHello:              {protocol.HelloParams{}, protocol.HelloResult{}},
	protocol.CommandStartSession:       {protocol.StartSessionParams{}, protocol.EmptyResult{}},
	protocol.CommandStopSession:        {protocol.StopSessionParams{}, protocol.EmptyResult{}},
	protocol.CommandAddBreakpoints:     {protocol.AddBreakpointsParams{}, protocol.BreakpointsResult{}},
	protocol.CommandRemoveBreakpoints:  {protocol.RemoveBreakpointsParams{}, protocol.BreakpointsResult{}},
	protocol.CommandGetOutput:          {protocol.GetOutputParams{}, protocol.GetOutputResult{}},
	protocol.CommandFlushOutput:        {protocol.GetOutputParams{}, protocol.EmptyResult{}},
	protocol.CommandReportAgent:        {protocol.ReportAgentParams{}, protocol.EmptyResult{}},
	protocol.CommandReportCall:         {protocol.ReportCallParams{}, protocol.EmptyResult{}},
}

// events pairs each event with its fields.
var events = map[string]any{
	protocol.EventDebuggerStopped:    protocol.DebuggerStoppedEvent{},
	protocol.EventDebuggerContinued:  protocol.DebuggerContinuedEvent{},
	protocol.EventSessionChanged:     protocol.SessionChangedEvent{},
	protocol.EventWindowChanged:      protocol.WindowChangedEvent{},
	protocol.EventBreakpointsChanged: protocol.BreakpointsChangedEvent{},
	protocol.EventOutput:             protocol.OutputEvent{},
	protocol.EventStartFailed:        protocol.StartFailedEvent{},
	protocol.EventPersonAsked:        protocol.PersonAskedEvent{},
}

// standalone lists the types that no command or event refers to.
var standalone = []any{protocol.Request{}, protocol.Response{}, protocol.Event{}, protocol.WindowFile{}}

// constants are exported to TypeScript under these names.
var constants = map[string]any{
	"PROTOCOL_VERSION":  protocol.Version,
	"MAX_MESSAGE_BYTES": protocol.MaxMessageBytes,
	"MAX_COMMAND_BYTES": protocol.MaxCommandBytes,
	"MAX_BREAKPOINTS":   protocol.MaxBreakpoints,
	"MAX_LINE_LENGTH":   protocol.MaxLineLength,
	"MAX_REPLY_LENGTH":  protocol.MaxReplyLength,
	"MAX_FINDINGS":      protocol.MaxFindings,
}
