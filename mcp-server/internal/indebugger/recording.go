package indebugger

// Trace sets hidden breakpoints that append a TraceRow to a file at each hit.
var Trace = Operation[TraceRequest, TraceAnswer]{"trace"}

// These find the writes to some memory, by running the program a second time.
var (
	// DescribeRun tells how the first run was launched, and how to know its stop again.
	DescribeRun = Operation[DescribeRunRequest, DescribeRunAnswer]{"describeRun"}
	// RecordWrites has the second run append a WriteRow to a file at each write, and each close call.
	RecordWrites = Operation[RecordWritesRequest, RecordWritesAnswer]{"recordWrites"}
	// Likeness compares the second run's stop with the first one's.
	Likeness = Operation[LikenessRequest, LikenessAnswer]{"likeness"}
	// RenderBytes turns recorded bytes into text, in the first run, which knows their type.
	RenderBytes = Operation[RenderBytesRequest, RenderBytesAnswer]{"renderBytes"}
)

// TraceRequest says what to record, and until when.
type TraceRequest struct {
	Owner  string  `json:"owner"`
	File   string  `json:"file"`
	Places []Place `json:"places"`
	// Expressions are the columns. With none, each row has the locals.
	Expressions []string `json:"expressions"`
	Condition   string   `json:"condition"`
	StopWhen    string   `json:"stopWhen"`
	MaxHits     int      `json:"maxHits"`
	// Suspend holds the ids of the adapter's breakpoints to disable meanwhile.
	Suspend []int `json:"suspend"`
}

// TraceAnswer has the line at which each place bound, or -1.
type TraceAnswer struct {
	Lines []int `json:"lines"`
}

// TraceRow is one hit of a trace.
type TraceRow struct {
	// Place indexes the request's places.
	Place  int      `json:"place,omitempty"`
	Thread int      `json:"thread,omitempty"`
	Values []string `json:"values,omitempty"`
	// End is set on the row that stopped the program, and Unknown where stopWhen had no value.
	End     string `json:"end,omitempty"`
	Unknown string `json:"unknown,omitempty"`
}

// DescribeRunRequest names memory by an expression in a frame.
type DescribeRunRequest struct {
	Frame
	Expression string `json:"expression"`
	// StoppedThread is the one that caused the stop.
	StoppedThread int `json:"stopped"`
}

// DescribeRunAnswer describes the first run.
type DescribeRunAnswer struct {
	Goal Goal `json:"goal"`
	// Bytes and Text are the memory's value now.
	Bytes   string   `json:"bytes"`
	Text    string   `json:"text"`
	Program string   `json:"program"`
	Dir     string   `json:"dir"`
	Args    []string `json:"args"`
	Env     []string `json:"env"`
}

// Goal is the first run's stop and the memory to watch, as the second run needs them. Addresses are in hexadecimal.
type Goal struct {
	Address string `json:"address"`
	Size    int    `json:"size"`
	PC      string `json:"pc"`
	// Home is the frame address and the function of the call whose local it is, if it is one.
	Home []string `json:"home,omitempty"`
	// Base and Build are the executable's load address and its id.
	Base  string `json:"base"`
	Build string `json:"build"`
	// Fingerprint holds checksums of the stack, the locals and the globals.
	Fingerprint []uint32 `json:"fingerprint"`
}

// RecordWritesRequest is made in the second run's top frame.
type RecordWritesRequest struct {
	Frame
	Owner string `json:"owner"`
	Goal  Goal   `json:"goal"`
	File  string `json:"file"`
	// Near is a file that grows at each close call.
	Near string `json:"near"`
}

// RecordWritesAnswer describes the second run before it moves.
type RecordWritesAnswer struct {
	// Bytes is empty if the memory does not exist yet.
	Bytes   string `json:"bytes"`
	Arrived bool   `json:"arrived"`
}

// WriteRow is a write, or with Likeness, a moment that resembles the first run's stop.
type WriteRow struct {
	Bytes string `json:"bytes,omitempty"`
	// Stack has the writing line, then its callers in the user's code.
	Stack    []CodePlace `json:"stack,omitempty"`
	Locals   string      `json:"locals,omitempty"`
	Likeness int         `json:"likeness,omitempty"`
}

// LikenessRequest holds what to compare with.
type LikenessRequest struct {
	Goal Goal `json:"goal"`
}

// LikenessAnswer counts the leading parts of the fingerprint that match.
type LikenessAnswer struct {
	Likeness int `json:"likeness"`
}

// RenderBytesRequest holds past contents, in hexadecimal, of the memory that an expression names.
type RenderBytesRequest struct {
	Frame
	Expression string   `json:"expression"`
	Bytes      []string `json:"bytes"`
}

// RenderBytesAnswer is in the order of the request.
type RenderBytesAnswer struct {
	Texts []string `json:"texts"`
}
