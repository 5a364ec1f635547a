package protocol

// The limits of what a window keeps for its Agents view. It cuts longer texts and lists.
const (
	MaxLineLength  = 300
	MaxReplyLength = 16_000
	MaxFindings    = 100
)

// ReportAgentParams replaces what the Agents view shows of a client, apart from its calls. It lasts until the client drops.
type ReportAgentParams struct {
	AgentID  string         `json:"agentId" jsonschema:"The same on each of one agent's connections."`
	Name     string         `json:"name"`
	Sessions []AgentSession `json:"sessions,omitempty" jsonschema:"Its live sessions outside the editor."`
	Points   []Point        `json:"points,omitempty" jsonschema:"Its breakpoints of any kind that the window's list lacks."`
}

// AgentSession is a session that only the agent's own process knows.
type AgentSession struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// IsSecondRun marks one that ends with the call that made it.
	IsSecondRun bool  `json:"isSecondRun,omitempty"`
	State       State `json:"state"`
}

// PointKind says what a point does.
type PointKind string

// The kinds of point.
const (
	PointBreakpoint PointKind = "breakpoint"
	PointLogpoint   PointKind = "logpoint"
	PointWatchpoint PointKind = "watchpoint"
	PointTrace      PointKind = "trace"
)

// Point is a breakpoint, logpoint, watchpoint or trace.
type Point struct {
	ID       string    `json:"id"`
	Kind     PointKind `json:"kind"`
	Text     string    `json:"text"`
	Place    *Place    `json:"place,omitempty"`
	Enabled  bool      `json:"enabled"`
	InEditor bool      `json:"inEditor,omitempty" jsonschema:"It is hidden in one of the window's sessions."`
}

// Place is a line of a file.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// CallState is how far a call has come.
type CallState string

// The states of a call.
const (
	CallRunning CallState = "running"
	CallDone    CallState = "done"
	CallFailed  CallState = "failed"
)

// ReportCallParams adds one of an agent's tool calls to the view, or replaces the one with its number.
type ReportCallParams struct {
	Call     int       `json:"call"`
	Agent    string    `json:"agent" jsonschema:"The name of whoever made it."`
	State    CallState `json:"state"`
	Text     string    `json:"text" jsonschema:"One line, with its result."`
	Reply    string    `json:"reply,omitempty"`
	Place    *Place    `json:"place,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
}

// Finding is a note for a line of source.
type Finding struct {
	Place
	Text   string `json:"text"`
	Detail string `json:"detail,omitempty" jsonschema:"For its hover."`
	Topic  string `json:"topic,omitempty" jsonschema:"It replaces any earlier finding with the same topic, as it does one on the same line."`
}

// Wish is what the person wants done with something in the view.
type Wish string

// The wishes.
const (
	WishCancelCall   Wish = "cancelCall"
	WishEnablePoint  Wish = "enablePoint"
	WishDisablePoint Wish = "disablePoint"
	WishRemovePoint  Wish = "removePoint"
	WishEndSession   Wish = "endSession"
)

// PersonAskedEvent goes to the client that reported the call, point or session.
type PersonAskedEvent struct {
	Wish Wish   `json:"wish"`
	ID   string `json:"id" jsonschema:"For a call, its number."`
}
