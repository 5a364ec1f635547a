package protocol

// Output is one piece of what a session's adapter sent as output.
type Output struct {
	Category     string `json:"category" jsonschema:"DAP's category."`
	Text         string `json:"text"`
	WhileStopped bool   `json:"whileStopped,omitempty" jsonschema:"It came while the program was stopped, as the echo of a command does."`
	DroppedBytes int    `json:"droppedBytes,omitempty" jsonschema:"Only in getOutput: how much is missing before this piece."`
}

// GetOutputParams asks for a session's output so far. It works on an ended session too.
type GetOutputParams struct {
	SessionID    string `json:"sessionId,omitempty" jsonschema:"Default: the active session."`
	SinceRestart bool   `json:"sinceRestart,omitempty" jsonschema:"Only in getOutput: leave out what came before the last restart in place."`
}

// GetOutputResult holds the first and the last MiB. Every output event before it is included, and none after.
type GetOutputResult struct {
	Output []Output `json:"output"`
}

// OutputEvent passes on new output.
type OutputEvent struct {
	SessionID string `json:"sessionId"`
	Output
}
