package protocol

// Owner says whose a breakpoint is.
type Owner string

// The owners. A breakpoint whose rule the person edits becomes theirs.
const (
	OwnerPerson Owner = "person"
	OwnerAgent  Owner = "agent"
)

// NewBreakpoint is a breakpoint as a client asks for it.
type NewBreakpoint struct {
	Path         string `json:"path,omitempty" jsonschema:"With line, for a source breakpoint."`
	Line         int    `json:"line,omitempty"`
	Function     string `json:"function,omitempty" jsonschema:"For a function breakpoint."`
	Condition    string `json:"condition,omitempty"`
	HitCondition string `json:"hitCondition,omitempty"`
	LogMessage   string `json:"logMessage,omitempty"`
	Note         string `json:"note,omitempty" jsonschema:"The client's own text, kept while the breakpoint is an agent's."`
}

// Breakpoint is one entry of the window's Breakpoints view.
type Breakpoint struct {
	ID string `json:"id"`
	NewBreakpoint
	Data      string    `json:"data,omitempty" jsonschema:"For a data breakpoint: what it watches."`
	Enabled   bool      `json:"enabled"`
	Owner     Owner     `json:"owner"`
	Temporary bool      `json:"temporary,omitempty" jsonschema:"It goes with its session, or with the client that added it."`
	Bindings  []Binding `json:"bindings,omitempty" jsonschema:"One for each session that has answered for it, the last that ended included."`
}

// Binding is what one session's adapter made of a breakpoint.
type Binding struct {
	SessionID string `json:"sessionId"`
	AdapterID int    `json:"adapterId,omitempty" jsonschema:"As in a stop's hitBreakpointIds."`
	Verified  bool   `json:"verified"`
	Line      int    `json:"line,omitempty" jsonschema:"Where it really bound."`
	Message   string `json:"message,omitempty"`
	Hits      int    `json:"hits,omitempty" jsonschema:"How many stops it has caused."`
}

// AddBreakpointsParams adds breakpoints to the window. One on the place of an
// agent's replaces it; one on the place of the person's is left out.
type AddBreakpointsParams struct {
	Breakpoints  []NewBreakpoint `json:"breakpoints"`
	TemporaryFor string          `json:"temporaryFor,omitempty" jsonschema:"A session's id: they go when it ends or this client drops."`
}

// RemoveBreakpointsParams removes agents' breakpoints. The person's are left alone.
type RemoveBreakpointsParams struct {
	IDs []string `json:"ids"`
}

// BreakpointsResult is the whole list, once the live sessions have answered for the change.
type BreakpointsResult struct {
	Breakpoints []Breakpoint `json:"breakpoints"`
}
