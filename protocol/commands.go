package protocol

import "encoding/json"

// The commands. The first three are the base protocol.
const (
	CommandExecuteLldbCommand = "executeLldbCommand"
	CommandGetStackTrace      = "getStackTrace"
	CommandGetVariables       = "getVariables"
	CommandGetScopes          = "getScopes"
	CommandGetState           = "getState"
	CommandDapRequest         = "dapRequest"
	CommandHello              = "hello"
	CommandStartSession       = "startSession"
	CommandStopSession        = "stopSession"
	CommandAddBreakpoints     = "addBreakpoints"
	CommandRemoveBreakpoints  = "removeBreakpoints"
	CommandGetOutput          = "getOutput"
	CommandFlushOutput        = "flushOutput"
	CommandReportAgent        = "reportAgent"
	CommandReportCall         = "reportCall"
)

// Target names the session, and the stop, that a request belongs to.
type Target struct {
	SessionID string `json:"sessionId,omitempty" jsonschema:"Default: the active session."`
	Stop      int    `json:"stop,omitempty" jsonschema:"The request is refused as stale unless the program is still at this stop."`
}

// ExecuteLldbCommandParams runs one LLDB command.
type ExecuteLldbCommandParams struct {
	Target
	LldbCommand  string `json:"lldb_command"`
	FrameID      *int   `json:"frameId,omitempty" jsonschema:"Default: the current frame, if the program is stopped."`
	AtDisconnect string `json:"atDisconnect,omitempty" jsonschema:"An LLDB command to run in this session if this client drops. It replaces any given before."`
	Pauses       bool   `json:"pauses,omitempty" jsonschema:"The command pauses the program, so it counts as this client's pause."`
}

// ExecuteLldbCommandResult holds LLDB's text.
type ExecuteLldbCommandResult struct {
	Result string `json:"result"`
}

// GetStackTraceParams asks for one thread's frames, innermost first.
type GetStackTraceParams struct {
	Target
	ThreadID   *int `json:"threadId,omitempty" jsonschema:"Default: the current thread."`
	StartFrame int  `json:"startFrame,omitempty"`
	Levels     int  `json:"levels,omitempty" jsonschema:"Default 1000."`
}

// GetStackTraceResult holds the frames.
type GetStackTraceResult struct {
	StackFrames []StackFrame `json:"stackFrames"`
	Truncated   bool         `json:"truncated,omitempty" jsonschema:"Present when levels was left out and the stack is deeper than its default."`
}

// StackFrame is one frame of a stack.
type StackFrame struct {
	ID     int    `json:"id"`
	Name   string `json:"name"`
	Source Source `json:"source"`
	Line   int    `json:"line" jsonschema:"0 without a source file."`
	Column int    `json:"column"`

	InstructionPointerReference string `json:"instructionPointerReference,omitempty" jsonschema:"Only after hello."`
}

// Source is a frame's file.
type Source struct {
	Path string `json:"path" jsonschema:"A plain file path; empty without a source file."`
}

// GetVariablesParams asks for the children of a scope or a value.
type GetVariablesParams struct {
	Target
	VariablesReference int    `json:"variablesReference"`
	Filter             string `json:"filter,omitempty" jsonschema:"DAP's paging, like start and count. CodeLLDB ignores all three."`
	Start              int    `json:"start,omitempty"`
	Count              int    `json:"count,omitempty"`
}

// GetVariablesResult holds the children.
type GetVariablesResult struct {
	Variables []Variable `json:"variables"`
}

// Variable is one named value.
type Variable struct {
	Name               string `json:"name"`
	Value              string `json:"value"`
	Type               string `json:"type" jsonschema:"Empty when the adapter gave none."`
	VariablesReference int    `json:"variablesReference" jsonschema:"0 when it has no children."`

	EvaluateName     string `json:"evaluateName,omitempty" jsonschema:"Only after hello."`
	MemoryReference  string `json:"memoryReference,omitempty" jsonschema:"Only after hello."`
	IndexedVariables int    `json:"indexedVariables,omitempty" jsonschema:"Only after hello."`
}

// GetScopesParams asks for a frame's scopes.
type GetScopesParams struct {
	Target
	FrameID *int `json:"frameId,omitempty" jsonschema:"Default: the current frame."`
}

// GetScopesResult holds the scopes.
type GetScopesResult struct {
	Scopes []Scope `json:"scopes"`
}

// Scope is a group of variables, such as the locals or the registers.
type Scope struct {
	Name               string `json:"name"`
	VariablesReference int    `json:"variablesReference"`
	Expensive          bool   `json:"expensive"`
}

// GetStateParams asks what a session is doing.
type GetStateParams struct {
	SessionID string `json:"sessionId,omitempty" jsonschema:"Default: the active session."`
}

// GetStateResult answers even when there is no session.
type GetStateResult struct {
	State           State    `json:"state"`
	IsStopped       bool     `json:"isStopped"`
	CurrentThreadID *int     `json:"currentThreadId,omitempty"`
	StopReason      string   `json:"stopReason,omitempty"`
	Session         *Session `json:"session,omitempty"`
}

// DapRequestParams relays one DAP request to the adapter.
type DapRequestParams struct {
	Target
	DapCommand string          `json:"dapCommand"`
	Arguments  json.RawMessage `json:"arguments,omitempty" jsonschema:"An object."`
}

// DapRequestResult holds the adapter's answer.
type DapRequestResult struct {
	Body json.RawMessage `json:"body" jsonschema:"An object; empty when the response had no body."`
}

// HelloParams agrees on a version and turns on the further events.
type HelloParams struct {
	ProtocolVersion int    `json:"protocolVersion" jsonschema:"The newest version that the client speaks."`
	ClientName      string `json:"clientName,omitempty" jsonschema:"Shown in the window's log."`
	AgentID         string `json:"agentId,omitempty" jsonschema:"As in reportAgent, if another connection reports for this one."`
}

// HelloResult is a snapshot of the window; events keep it current.
type HelloResult struct {
	ProtocolVersion int          `json:"protocolVersion" jsonschema:"The lower of the two ends' versions."`
	ClientID        string       `json:"clientId" jsonschema:"This connection's name in the window."`
	Window          Window       `json:"window"`
	Sessions        []Session    `json:"sessions" jsonschema:"The live sessions and the last few that ended, oldest first."`
	Breakpoints     []Breakpoint `json:"breakpoints"`
}

// Window is the state that belongs to no one session.
type Window struct {
	Folders         []string `json:"folders"`
	Access          Access   `json:"access"`
	ActiveSessionID string   `json:"activeSessionId,omitempty"`
}
