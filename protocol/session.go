package protocol

// State is where a debug session is in its life.
type State string

// The states of a session. StateNone only answers getState when there is no session.
const (
	StateNone     State = "none"
	StateStarting State = "starting"
	StateRunning  State = "running"
	StateStopped  State = "stopped"
	StateExited   State = "exited"
)

// Session is all that the window knows of one debug session.
type Session struct {
	ID            string         `json:"id"`
	Name          string         `json:"name"`
	DebugType     string         `json:"debugType" jsonschema:"The launch configuration's type; lldb for CodeLLDB."`
	State         State          `json:"state"`
	Stop          int            `json:"stop" jsonschema:"How many times the program has stopped; it numbers the current stop."`
	Stopped       *Stopped       `json:"stopped,omitempty" jsonschema:"Present while the state is stopped."`
	Focus         *Focus         `json:"focus,omitempty" jsonschema:"Present once the person has chosen a thread or frame at this stop."`
	ExitCode      *int           `json:"exitCode,omitempty"`
	Configuration map[string]any `json:"configuration" jsonschema:"The resolved launch or attach arguments. resolvedCargo in them is the cargo that CodeLLDB has built and removed."`

	DataBreakpointChanges int    `json:"dataBreakpointChanges,omitempty" jsonschema:"Counts the adapter's answers to setDataBreakpoints. Each deletes watchpoints set by a raw command."`
	StartID               string `json:"startId,omitempty" jsonschema:"Present when a client's startSession began it."`
	LastMove              *Move  `json:"lastMove,omitempty" jsonschema:"The newest request that resumed, paused or ended the program."`
	Error                 string `json:"error,omitempty" jsonschema:"Why the launch failed, or that the adapter died."`
	OutputInTerminal      bool   `json:"outputInTerminal,omitempty" jsonschema:"The program runs in a terminal, which the extension cannot read."`
	OutputCopied          bool   `json:"outputCopied,omitempty" jsonschema:"The program runs in a terminal, of which the output is a copy. It can trail a stop: see flushOutput."`
	ShowsDisassembly      bool   `json:"showsDisassembly,omitempty" jsonschema:"CodeLLDB is set to always show disassembly, so no frame has a path or a line."`
}

// Move is one request that changed whether the program runs.
type Move struct {
	Number  int    `json:"number" jsonschema:"Counts the session's moves."`
	By      string `json:"by" jsonschema:"A client's id, or person."`
	Command string `json:"command" jsonschema:"The DAP request, such as next, pause, restart or disconnect; evaluate for a raw command."`
}

// ByPerson is Move.By for the person at the editor.
const ByPerson = "person"

// Stopped says why the program stopped.
type Stopped struct {
	Reason            string `json:"reason" jsonschema:"DAP's reason; pause when a pause request caused the stop."`
	ThreadID          int    `json:"threadId"`
	Description       string `json:"description" jsonschema:"Empty when the adapter gave none."`
	AllThreadsStopped bool   `json:"allThreadsStopped"`
	HitBreakpointIDs  []int  `json:"hitBreakpointIds,omitempty" jsonschema:"The adapter's ids."`
}

// Focus is the frame that the person chose in the Call Stack view.
type Focus struct {
	ThreadID int `json:"threadId"`
	Frame    int `json:"frame" jsonschema:"The position in the stack; 0 is the innermost."`
}
