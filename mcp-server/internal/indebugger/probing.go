package indebugger

// These record what a run does: its calls, its lines or its allocations.
var (
	// FindFunctions writes Functions to a file.
	FindFunctions = Operation[FindFunctionsRequest, Nothing]{"findFunctions"}
	// MapProbes gets memory in the program for probes, if it may have any.
	MapProbes = Operation[MapProbesRequest, MapProbesAnswer]{"mapProbes"}
	// SetProbes reads Probes from a file. They are in the program whenever it runs, until their owner is released.
	SetProbes = Operation[RecordingRequest, Nothing]{"setProbes"}
	// SetSlowProbes reads SlowProbes from a file, and does their work by hidden breakpoints.
	SetSlowProbes = Operation[RecordingRequest, Nothing]{"setSlowProbes"}
	// StackPointers tells where each thread's stack ends.
	StackPointers = Operation[Nothing, StackPointersAnswer]{"stackPointers"}
)

// FindFunctionsRequest says which functions, and what to tell of them.
type FindFunctionsRequest struct {
	File string `json:"file"`
	// Patterns are names, globs or files. With none, it is all of the user's code.
	Patterns []string `json:"patterns"`
	Purpose  Purpose  `json:"purpose"`
}

// Purpose is what a recording is of.
type Purpose string

// The purposes.
const (
	ForCalls       Purpose = "calls"
	ForLines       Purpose = "lines"
	ForAllocations Purpose = "allocations"
)

// Functions are those of one process, at the addresses that it has them.
type Functions struct {
	Modules   []Module   `json:"modules"`
	Functions []Function `json:"functions"`
	Layouts   []Layout   `json:"layouts"`
	// Names has the enumerators of each enum, by their numbers.
	Names []map[string]string `json:"names"`
	// Unmatched says, for each pattern that no function fits, why.
	Unmatched []string `json:"unmatched"`
	// SourceMap is as in ConfigureRequest. The functions' own paths have been mapped.
	SourceMap [][2]string `json:"sourceMap"`
	// StoppedAt is the address at which the program stood when they were found.
	StoppedAt uint64 `json:"stoppedAt"`
}

// Module is an executable or a library.
type Module struct {
	Path string `json:"path"`
	// Bias is what the process adds to the file's addresses.
	Bias uint64 `json:"bias"`
}

// Function is one with code of its own.
type Function struct {
	Name   string `json:"name"`
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	Module int    `json:"module"`
	// Ranges holds the start and the end of each part of its code. Calls enter at the first.
	Ranges []uint64 `json:"ranges"`
	// Site is where its arguments can be read.
	Site        uint64 `json:"site"`
	IsOptimised bool   `json:"isOptimised,omitempty"`
	// IsInlined is set if the compiler has also inlined some calls of it.
	IsInlined bool `json:"isInlined,omitempty"`
	// IsDescribed is set if Arguments and Result are known.
	IsDescribed bool            `json:"isDescribed,omitempty"`
	Arguments   []RecordedValue `json:"arguments,omitempty"`
	Result      *RecordedValue  `json:"result,omitempty"`
	// Role is set for a function of a runtime, whose calls are not shown.
	Role      Role       `json:"role,omitempty"`
	Allocator *Allocator `json:"allocator,omitempty"`
}

// Role is what a runtime's function does to the calls that are in progress.
type Role string

// The roles. One that throws has a record of the exception's class and the name of its type as its argument.
const (
	Throws  Role = "throws"
	Catches Role = "catches"
	Jumps   Role = "jumps"
)

// Allocator says what a function of the heap takes, each by the index of an argument.
type Allocator struct {
	// Factors multiply to the size of a new block.
	Factors []int `json:"factors,omitempty"`
	// Out points to where the new block's address goes, if that is not the result.
	Out *int `json:"out,omitempty"`
	// Freed is the block that is given back.
	Freed *int `json:"freed,omitempty"`
	// Continues is set for code that one of the others jumps to, and that returns in its place.
	Continues bool `json:"continues,omitempty"`
}

// RecordedValue is an argument or a result. One with no pieces is not known, unless its layout has no size.
type RecordedValue struct {
	Name   string  `json:"name,omitempty"`
	Layout int     `json:"layout"`
	Pieces []Piece `json:"pieces,omitempty"`
	// At is where it is among the bytes of a record's values.
	At int `json:"at,omitempty"`
}

// Piece is a part of a value: a register plus Offset, or the memory there.
type Piece struct {
	// Register may be "cfa", for the frame's address.
	Register string `json:"register"`
	Offset   int    `json:"offset,omitempty"`
	InMemory bool   `json:"inMemory,omitempty"`
	At       int    `json:"at,omitempty"`
	Size     int    `json:"size"`
	// IsBit is set if only the lowest bit is defined.
	IsBit bool `json:"isBit,omitempty"`
}

// Layout is how a type's values are recorded: their own bytes, then copies of what they point to.
type Layout struct {
	Form   Form   `json:"form"`
	Size   int    `json:"size"`
	Copies []Copy `json:"copies,omitempty"`
}

// Copy is a word that says how many bytes could be read, and then those.
type Copy struct {
	// From is where the pointer is, and Offset what is added to it.
	From   int `json:"from"`
	Offset int `json:"offset,omitempty"`
	At     int `json:"at"`
	Size   int `json:"size"`
}

// Form says what some of a layout's bytes mean.
type Form struct {
	Kind FormKind `json:"kind"`
	// Name is a member's.
	Name string `json:"name,omitempty"`
	At   int    `json:"at,omitempty"`
	Size int    `json:"size,omitempty"`
	// Bits is set for a number that does not fill its bytes, and Shift then counts those below it.
	Bits     int  `json:"bits,omitempty"`
	Shift    int  `json:"shift,omitempty"`
	IsSigned bool `json:"isSigned,omitempty"`
	// Text is a word, a record's label, or what a null pointer reads as.
	Text  string `json:"text,omitempty"`
	Names int    `json:"names,omitempty"`
	// Copy is where the copy of what it points to is.
	Copy int `json:"copy,omitempty"`
	// LengthAt is where a sequence has its length, or with HasEnd the address of its end.
	LengthAt int  `json:"lengthAt,omitempty"`
	HasEnd   bool `json:"hasEnd,omitempty"`
	// MayBeUnset is set for a pointer through which the function may give a result.
	MayBeUnset bool   `json:"mayBeUnset,omitempty"`
	Parts      []Form `json:"parts,omitempty"`
	// Tag selects this part of a variant. One without stands for all other tags.
	Tag *uint64 `json:"tag,omitempty"`
}

// FormKind is how a Form reads.
type FormKind string

// The kinds. A reference reads as its one part, and a sequence has its element as that.
const (
	WordForm      FormKind = "word"
	IntegerForm   FormKind = "integer"
	BoolForm      FormKind = "bool"
	CharacterForm FormKind = "character"
	FloatForm     FormKind = "float"
	EnumForm      FormKind = "enum"
	PointerForm   FormKind = "pointer"
	ReferenceForm FormKind = "reference"
	CStringForm   FormKind = "cString"
	TextForm      FormKind = "text"
	SequenceForm  FormKind = "sequence"
	RecordForm    FormKind = "record"
	VariantForm   FormKind = "variant"
)

// MapProbesRequest has, for each group of modules, the places that would do, the best first.
type MapProbesRequest struct {
	Choices [][]Area `json:"choices"`
	// Shared is the path of the memory that probes write to.
	Shared     string `json:"shared"`
	SharedSize int    `json:"sharedSize"`
	Gates      string `json:"gates,omitempty"`
}

// Area is memory in the program. It has an image of the probed code, a page that a child gets empty, the shared memory, and the probes.
type Area struct {
	Start   uint64 `json:"start"`
	Private uint64 `json:"private"`
	Shared  uint64 `json:"shared"`
	Code    uint64 `json:"code"`
	End     uint64 `json:"end"`
	// Distance is that of the image from the probed code.
	Distance int64 `json:"distance"`
}

// MapProbesAnswer has an Obstacle, or else the rest.
type MapProbesAnswer struct {
	Obstacle string `json:"obstacle,omitempty"`
	Areas    []Area `json:"areas,omitempty"`
	// Breakpoints are the addresses that have one.
	Breakpoints []uint64 `json:"breakpoints,omitempty"`
	// ThreadWord is the offset, from the thread pointer, of the thread's id, or 0 for a word that only tells threads apart, or -1.
	ThreadWord int `json:"threadWord,omitempty"`
}

// RecordingRequest names the file to read, and one that gets a NoteRow for what the recording misses.
type RecordingRequest struct {
	Owner string `json:"owner"`
	File  string `json:"file"`
	Notes string `json:"notes"`
}

// NoteRow is a sentence for the agent.
type NoteRow struct {
	Text string `json:"text"`
}

// Probes are machine code, with what it takes to get a thread out of that. Bytes are in hexadecimal.
type Probes struct {
	// Writes are to the areas, and Patches to the program's own code.
	Writes  []CodeChange `json:"writes"`
	Patches []CodeChange `json:"patches"`
	// Jumps holds pairs: the address of a jump on the way to a probe, and the address in the program that it stands for.
	Jumps []uint64 `json:"jumps"`
	// Points holds triples, in order: an address in the probes' code, the address that it stands for, and the kind of code that begins there.
	Points   []uint64   `json:"points"`
	Routines []Routines `json:"routines"`
	// Head and Tail are how each probe begins and ends.
	Head []FrameStep `json:"head"`
	Tail []FrameStep `json:"tail"`
	// Saved names the registers on a probe's stack, in order. Link is the one that a routine goes back by.
	Saved []string `json:"saved"`
	Link  string   `json:"link"`
	// Block and Size name the registers that describe an allocation at a notice.
	Block string `json:"block"`
	Size  string `json:"size"`
	// These three are addresses of words in the shared memory.
	IsClosedAt uint64 `json:"isClosedAt"`
	WatchedAt  uint64 `json:"watchedAt"`
	BlockAt    uint64 `json:"blockAt"`
}

// CodeChange has the bytes for an address. Old and End are a patch's: what is there, and where its moved instructions end.
type CodeChange struct {
	Address uint64 `json:"address"`
	New     string `json:"new"`
	Old     string `json:"old,omitempty"`
	End     uint64 `json:"end,omitempty"`
}

// Routines are the code that an area's probes share.
type Routines struct {
	Start uint64 `json:"start"`
	End   uint64 `json:"end"`
	// Done is where a record has been written.
	Done uint64 `json:"done"`
	// Door is where a probe goes while the recording is closed, and Notice where one goes that has seen the watched block.
	Door   uint64 `json:"door"`
	Notice uint64 `json:"notice"`
}

// FrameStep is the state of a thread from an offset in a probe's head or tail.
type FrameStep struct {
	Offset int `json:"offset"`
	// Depth is how far the stack pointer is below the program's.
	Depth   int  `json:"depth"`
	IsSaved bool `json:"isSaved"`
}

// SlowProbes say what to append to a file, in the same records as probes write.
type SlowProbes struct {
	Log       string     `json:"log"`
	Functions []Function `json:"functions"`
	Layouts   []Layout   `json:"layouts"`
	// Lines has the addresses of each function's lines, if those are what is recorded. They are numbered through.
	Lines [][]uint64 `json:"lines,omitempty"`
}

// StackPointersAnswer has, for each thread, its id, the word that stands for it where its id cannot be had, and its stack pointer.
type StackPointersAnswer struct {
	Threads [][]uint64 `json:"threads"`
}
