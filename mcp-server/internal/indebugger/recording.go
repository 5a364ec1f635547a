package indebugger

// Trace sets hidden breakpoints that append a TraceRow to a file at each hit.
var Trace = Operation[TraceRequest, TraceAnswer]{"trace"}

// These run the program a second time, and check that against the first.
var (
	// DescribeRun tells how the first run was launched, and saves its state at this stop.
	DescribeRun = Operation[DescribeRunRequest, DescribeRunAnswer]{"describeRun"}
	// BeginSecondRun gives that state to the second run, at the start of main.
	BeginSecondRun = Operation[BeginSecondRunRequest, Nothing]{"beginSecondRun"}
	// SeekStop has the second run stop where it comes nearer to that state than it has been.
	SeekStop = Operation[SeekStopRequest, Nothing]{"seekStop"}
	// CompareStop compares a stop of the second run with that state.
	CompareStop = Operation[Nothing, CompareStopAnswer]{"compareStop"}
	// CountPasses has a run count its passes through a place. It is due before each resume.
	CountPasses = Operation[CountPassesRequest, CountAnswer]{"countPasses"}
	// CountSoFar says how many passes or writes the run has counted.
	CountSoFar = Operation[Nothing, CountAnswer]{"countSoFar"}
)

// These find the writes to some memory.
var (
	// DescribeSubject finds the memory in the first run.
	DescribeSubject = Operation[DescribeSubjectRequest, DescribeSubjectAnswer]{"describeSubject"}
	// RecordWrites has the second run append a WriteRow to a file at each write. It is due before each resume.
	RecordWrites = Operation[RecordWritesRequest, RecordWritesAnswer]{"recordWrites"}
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

// TraceAnswer has the line at which each place bound, or -1, and its file.
type TraceAnswer struct {
	Lines []int    `json:"lines"`
	Paths []string `json:"paths"`
}

// TraceRow is one hit of a trace.
type TraceRow struct {
	// Place indexes the request's places.
	Place  int      `json:"place,omitempty"`
	Thread int      `json:"thread,omitempty"`
	Values []string `json:"values,omitempty"`
	// Columns is set in place of Values for several hits in a row: each has one value of every hit.
	Columns [][]string `json:"columns,omitempty"`
	// End is set on the row that stopped the program, and Unknown where stopWhen had no value.
	End     string `json:"end,omitempty"`
	Unknown string `json:"unknown,omitempty"`
}

// DescribeRunRequest names the thread that caused the stop, and the file to save the state in, if any.
type DescribeRunRequest struct {
	Thread   int    `json:"thread"`
	Snapshot string `json:"snapshot"`
}

// DescribeRunAnswer describes the first run.
type DescribeRunAnswer struct {
	Program   string   `json:"program"`
	Dir       string   `json:"dir"`
	Args      []string `json:"args"`
	Env       []string `json:"env"`
	Libraries []string `json:"libraries"`
	// SourceMap is as in ConfigureRequest, however it was set.
	SourceMap [][2]string `json:"sourceMap"`
	// Omitted counts the variables that the saved state had no room for.
	Omitted int `json:"omitted"`
	// Changed is set when an expression has assigned something, or called a function.
	Changed bool `json:"changed"`
	// HadStartup is set if Startup has acted on this process.
	HadStartup bool `json:"hadStartup"`
}

// BeginSecondRunRequest names the main thread, and what to compare with.
type BeginSecondRunRequest struct {
	Thread   int      `json:"thread"`
	Snapshot string   `json:"snapshot"`
	Subject  *Subject `json:"subject,omitempty"`
	// Passes is a file that grows at each pass that may lead to a nearer one.
	Passes string `json:"passes"`
}

// SeekStopRequest says when to stop.
type SeekStopRequest struct {
	Owner string `json:"owner"`
	// Ties asks for every pass with the same state.
	Ties bool `json:"ties"`
}

// CompareStopAnswer is empty unless the stop is the nearest so far.
type CompareStopAnswer struct {
	Nearer *Likeness `json:"nearer,omitempty"`
}

// Likeness compares one pass of the second run with the first run's stop.
type Likeness struct {
	Differences int `json:"differences"`
	// Doubts counts the differences that runs which did the same can have: see Moved, Early and Unset.
	Doubts int `json:"doubts,omitempty"`
	// Moved is set when some addresses differ, and Early when a breakpoint of the first run has counted more passes.
	Moved bool `json:"moved,omitempty"`
	Early bool `json:"early,omitempty"`
	// ByChance is set when all the differences are large numbers behind pointers, as a library's seed or start time is.
	ByChance bool `json:"byChance,omitempty"`
	// Callers holds the innermost caller that differs, in the first run and in the second.
	Callers    []CodePlace `json:"callers,omitempty"`
	OtherDepth bool        `json:"otherDepth,omitempty"`
	// Values are the first few that differ.
	Values []Difference `json:"values,omitempty"`
	// Unset names the variables that differ only where the second run seems not to have set them.
	Unset []string `json:"unset,omitempty"`
	// SubjectBytes is set if they differ: in hexadecimal, or "unreadable".
	SubjectBytes string `json:"subjectBytes,omitempty"`
	// SubjectMoved is set when its expression names other memory in the second run.
	SubjectMoved bool `json:"subjectMoved,omitempty"`
}

// Difference is a variable, or a part of one, that has another value in the second run.
type Difference struct {
	Name string `json:"name"`
	// Function is empty for a global.
	Function string `json:"function,omitempty"`
	First    string `json:"first"`
	Second   string `json:"second"`
}

// CountPassesRequest names the place, and the pass to stop at, if any.
type CountPassesRequest struct {
	Owner     string `json:"owner"`
	Place     Place  `json:"place"`
	Condition string `json:"condition"`
	StopAt    int    `json:"stopAt"`
}

// CountAnswer says how far a run has got.
type CountAnswer struct {
	Count int `json:"count"`
	// IsNow is set if the last of them is this stop's own.
	IsNow     bool `json:"isNow,omitempty"`
	IsUnbound bool `json:"isUnbound,omitempty"`
	// Skip is the one that a history of writes is in, with the passes so far.
	Skip *Skip `json:"skip,omitempty"`
}

// Skip is a part of a run whose writes are not watched.
type Skip struct {
	// After counts the rows from the last skip to this one, which lasts for so many passes through an address.
	After   int    `json:"after"`
	Address uint64 `json:"address"`
	Passes  int    `json:"passes"`
}

// DescribeSubjectRequest names memory by an expression in a frame.
type DescribeSubjectRequest struct {
	Frame
	Expression string `json:"expression"`
}

// DescribeSubjectAnswer has the memory, and its value now.
type DescribeSubjectAnswer struct {
	Subject Subject `json:"subject"`
	Text    string  `json:"text"`
}

// Subject is the memory that a second run is made for, as it is in the first. Addresses and bytes are in hexadecimal.
type Subject struct {
	Expression string `json:"expression"`
	// Frame is where the expression is read, or -1 if that is not in the thread that stopped.
	Frame   int    `json:"frame"`
	Address string `json:"address"`
	Size    int    `json:"size"`
	Bytes   string `json:"bytes"`
	// Mask has the bits of Bytes that are compared.
	Mask string `json:"mask"`
	// Home is the frame address and the function of the call whose local it is, if it is one.
	Home []string `json:"home,omitempty"`
	// IsStatic is set if it is in the executable or a library.
	IsStatic bool `json:"isStatic,omitempty"`
}

// RecordWritesRequest says what to watch, and where to record.
type RecordWritesRequest struct {
	Owner   string  `json:"owner"`
	Subject Subject `json:"subject"`
	File    string  `json:"file"`
	// Skips are made in turn. After Budget more rows comes one that does not end.
	Skips  []Skip `json:"skips"`
	Budget int    `json:"budget"`
	// StopAt is the write to stop at, if any.
	StopAt int `json:"stopAt,omitempty"`
	// Heap also records the block's life, by the allocators that FindFunctions has found.
	Heap bool `json:"heap,omitempty"`
}

// RecordWritesAnswer describes the second run before it moves.
type RecordWritesAnswer struct {
	// Bytes is empty if the memory does not exist yet.
	Bytes string `json:"bytes"`
	// Count is that of the writes so far.
	Count int `json:"count"`
}

// HistoryEvent is what a WriteRow tells of, if not of a write.
type HistoryEvent string

// The events. After the last, which block holds the memory is not known.
const (
	Allocated   HistoryEvent = "allocated"
	Freed       HistoryEvent = "freed"
	Skipped     HistoryEvent = "skipped"
	LifeUnknown HistoryEvent = "unknown"
)

// WriteRow is one write, or another event.
type WriteRow struct {
	Event HistoryEvent `json:"event,omitempty"`
	// Size is a block's, or the passes of a skip. Offset is that of the memory in the block.
	Size        int  `json:"size,omitempty"`
	Offset      int  `json:"offset,omitempty"`
	ByAllocator bool `json:"byAllocator,omitempty"`

	Bytes  string `json:"bytes,omitempty"`
	Thread int    `json:"thread,omitempty"`
	// Stack has the writing line, then its callers in the user's code.
	Stack  []CodePlace `json:"stack,omitempty"`
	Locals string      `json:"locals,omitempty"`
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
