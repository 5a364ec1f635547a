// Package protocol defines the messages that the VS Code extension and its
// clients exchange over the WebSocket. The JSON Schema and the TypeScript types
// are generated from it; README.md is the reference.
package protocol

// Version is the newest protocol version that Hello can agree on.
const Version = 2

// Limits that both ends enforce.
const (
	MaxMessageBytes = 16 << 20
	MaxCommandBytes = 64 << 10
	MaxBreakpoints  = 1000
)

// The values of a message's "type" field.
const (
	TypeRequest  = "request"
	TypeResponse = "response"
	TypeEvent    = "event"
)

// Request is the envelope of a request. The command's own fields sit beside these.
type Request struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	ID      any    `json:"id" jsonschema:"A string or a number, echoed in the response."`
}

// Response is the envelope of a response. On success the result's fields sit beside these.
type Response struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	ID      any    `json:"id" jsonschema:"The request's id, or null if it had no usable one."`
	Success bool   `json:"success"`
	Error   string `json:"error,omitempty" jsonschema:"The cause and the next step."`
	Code    Code   `json:"code,omitempty"`
}

// Event is the envelope of an event. The event's own fields sit beside these.
type Event struct {
	Type  string `json:"type"`
	Event string `json:"event"`
}

// Code says in one word why a request failed.
type Code string

// The codes of a failed response.
const (
	CodeMalformed      Code = "malformed"
	CodeUnknownCommand Code = "unknownCommand"
	CodeTooLarge       Code = "tooLarge"
	CodeVersion        Code = "version"
	CodeNoSession      Code = "noSession"
	CodeRunning        Code = "running"
	CodeStale          Code = "stale"
	CodeUnsupported    Code = "unsupported"
	CodeForbidden      Code = "forbidden"
	CodeAdapter        Code = "adapter"
	CodeTimeout        Code = "timeout"
	CodeInternal       Code = "internal"
)

// Access is what a window lets its clients do.
type Access string

// The values of the mcpDebugger.access setting.
const (
	AccessFull    Access = "full"
	AccessInspect Access = "inspect"
)

// WindowFile is what a listening window writes to ~/.debugger-mcp/windows/.
type WindowFile struct {
	URL     string   `json:"url" jsonschema:"ws://127.0.0.1:PORT, without the token."`
	Token   string   `json:"token,omitempty" jsonschema:"Absent when the window requires none."`
	PID     int      `json:"pid" jsonschema:"The extension host's process id."`
	Folders []string `json:"folders" jsonschema:"The workspace folders, as absolute paths."`
}
