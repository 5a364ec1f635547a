package protocol

// Breakpoint is one entry of the window's Breakpoints view.
type Breakpoint struct {
	ID           string `json:"id"`
	Path         string `json:"path,omitempty" jsonschema:"With line, for a source breakpoint."`
	Line         int    `json:"line,omitempty"`
	Function     string `json:"function,omitempty" jsonschema:"For a function breakpoint."`
	Data         string `json:"data,omitempty" jsonschema:"For a data breakpoint: what it watches."`
	Enabled      bool   `json:"enabled"`
	Condition    string `json:"condition,omitempty"`
	HitCondition string `json:"hitCondition,omitempty"`
	LogMessage   string `json:"logMessage,omitempty"`
}
