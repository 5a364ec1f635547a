package protocol

// StartSessionParams starts debugging in the window. It is answered at once:
// a session with this StartID follows, or else the event startFailed.
type StartSessionParams struct {
	StartID       string          `json:"startId" jsonschema:"The client's unique name for this start."`
	Configuration map[string]any  `json:"configuration" jsonschema:"A launch configuration, taken literally: no ${variable} in it is replaced."`
	Substitute    bool            `json:"substitute,omitempty" jsonschema:"Let VS Code replace the variables after all, as in an entry of launch.json."`
	Resolved      bool            `json:"resolved,omitempty" jsonschema:"It is an earlier session's configuration, so CodeLLDB's lldb.launch settings are not added to it again."`
	Folder        string          `json:"folder,omitempty" jsonschema:"The workspace folder that it belongs to. Default: the first."`
	Breakpoints   []NewBreakpoint `json:"breakpoints,omitempty" jsonschema:"Temporary ones, in place before the program runs."`
	Replaces      string          `json:"replaces,omitempty" jsonschema:"The id of a session to end first."`
}

// StopSessionParams ends a session as the Stop button does, or cancels a start.
type StopSessionParams struct {
	SessionID string `json:"sessionId,omitempty" jsonschema:"Default: the active session."`
	StartID   string `json:"startId,omitempty" jsonschema:"In place of sessionId."`
}

// EmptyResult is the result of a command that only succeeds or fails.
type EmptyResult struct{}

// StartFailedEvent says that a start ended without a session.
type StartFailedEvent struct {
	StartID string `json:"startId"`
	Error   string `json:"error"`
}
