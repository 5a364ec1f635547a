package protocol

// The events. Every client gets the first two; the rest follow hello.
const (
	EventDebuggerStopped    = "debuggerStopped"
	EventDebuggerContinued  = "debuggerContinued"
	EventSessionChanged     = "sessionChanged"
	EventWindowChanged      = "windowChanged"
	EventBreakpointsChanged = "breakpointsChanged"
	EventOutput             = "output"
	EventStartFailed        = "startFailed"
	EventPersonAsked        = "personAsked"
)

// DebuggerStoppedEvent says that a program stopped.
type DebuggerStoppedEvent struct {
	Reason            string `json:"reason"`
	ThreadID          int    `json:"threadId"`
	Description       string `json:"description"`
	AllThreadsStopped bool   `json:"allThreadsStopped"`
}

// DebuggerContinuedEvent says that a stopped program runs again.
type DebuggerContinuedEvent struct {
	ThreadID            int  `json:"threadId"`
	AllThreadsContinued bool `json:"allThreadsContinued"`
}

// SessionChangedEvent replaces what the client knew of one session.
type SessionChangedEvent struct {
	Session Session `json:"session"`
}

// WindowChangedEvent replaces what the client knew of the window.
type WindowChangedEvent struct {
	Window Window `json:"window"`
}

// BreakpointsChangedEvent replaces the client's list of breakpoints.
type BreakpointsChangedEvent struct {
	Breakpoints []Breakpoint `json:"breakpoints"`
	ByPerson    bool         `json:"byPerson,omitempty" jsonschema:"The person added, removed or edited one."`
}
