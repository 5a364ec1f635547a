package indebugger

// These read a stopped program.
var (
	// Stop gives all that a stop report shows of one frame.
	Stop = Operation[StopRequest, StopAnswer]{"stop"}
	// Variables lists one scope of a frame.
	Variables = Operation[VariablesRequest, VariablesAnswer]{"variables"}
	// Children lists a page of a value's parts.
	Children = Operation[ChildrenRequest, ChildrenAnswer]{"children"}
	// Evaluate gives each expression's value, or why it has none.
	Evaluate = Operation[EvaluateRequest, EvaluateAnswer]{"evaluate"}
	// Address gives the address that an expression holds, or else its own.
	Address = Operation[AddressRequest, AddressAnswer]{"address"}
	// FunctionAddress also finds a function that has no debug information.
	FunctionAddress = Operation[FunctionAddressRequest, AddressAnswer]{"functionAddress"}
	// Disassemble decodes the instructions around an address.
	Disassemble = Operation[DisassembleRequest, DisassembleAnswer]{"disassemble"}
	// ReadMemory is for an adapter that lacks DAP's request.
	ReadMemory = Operation[ReadMemoryRequest, ReadMemoryAnswer]{"readMemory"}
	// Frames describes some frames of a thread.
	Frames = Operation[FramesRequest, FramesAnswer]{"frames"}
	// Threads gives every thread's stack, and what it waits for.
	Threads = Operation[ThreadsRequest, ThreadsAnswer]{"threads"}
	// Diagnose establishes the facts of a signal, an exception, a panic or a sanitizer's report.
	Diagnose = Operation[DiagnoseRequest, Crash]{"crash"}
	// Killer tells a fatal signal from an exit code, once the program has ended.
	Killer = Operation[Nothing, KillerAnswer]{"killer"}
)

// Frame names one frame of one thread.
type Frame struct {
	Thread int `json:"thread"`
	Index  int `json:"frame"`
}

// Shape says how much of a value is spelled out. A zero means the script's default.
type Shape struct {
	Depth int `json:"depth,omitempty"`
	// Width is roughly the most bytes for one value.
	Width int `json:"width,omitempty"`
	// Format is hex, binary or decimal, for its integers.
	Format string `json:"format,omitempty"`
}

// Value is one named value, as one line of text.
type Value struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Text string `json:"text"`
	// Handle lists its children, until the program moves.
	Handle int `json:"handle,omitempty"`
	// Partial is set when Text leaves something out. Digest then changes with that part.
	Partial bool   `json:"partial,omitempty"`
	Digest  string `json:"digest,omitempty"`
	// Error is set when Text says why there is no value.
	Error bool `json:"error,omitempty"`
	// Kind is set for the locals that a stop report may leave out.
	Kind LocalKind `json:"kind,omitempty"`
}

// LocalKind says why a local may tell nothing.
type LocalKind string

// The kinds of local.
const (
	// Automatic is neither an argument nor static.
	Automatic LocalKind = "automatic"
	// StaticTable is a static array of constants.
	StaticTable LocalKind = "staticTable"
	// CompilerMade is not in the source, though its name could be.
	CompilerMade LocalKind = "compilerMade"
)

// Scope is a kind of variable.
type Scope string

// The scopes.
const (
	Locals  Scope = "local"
	Globals Scope = "global"
)

// VariablesRequest names a scope of a frame.
type VariablesRequest struct {
	Frame
	Shape
	Scope Scope `json:"scope"`
}

// VariablesAnswer is one scope of a frame.
type VariablesAnswer struct {
	Values []Value `json:"values,omitempty"`
	// Pending names the locals whose declaration has not run yet.
	Pending []string `json:"pending,omitempty"`
	// Returned is the result of the function that a step has just left.
	Returned *Value `json:"returned,omitempty"`
	// FrameKey is the same for one call of a function.
	FrameKey string `json:"frameKey,omitempty"`
	// Gap is set when the debug information is why there are no values.
	Gap       *DebugGap `json:"gap,omitempty"`
	Optimized bool      `json:"optimized,omitempty"`
	// PDB names the frame's language, if its locals are read from a PDB file. PDBGlobals is set if its globals are.
	PDB        string `json:"pdb,omitempty"`
	PDBGlobals bool   `json:"pdbGlobals,omitempty"`
	// Omitted counts the globals that are not listed. Unsearched is set when there may be more.
	Omitted    int  `json:"omitted,omitempty"`
	Unsearched bool `json:"unsearched,omitempty"`
}

// GapKind says which debug information is lacking.
type GapKind string

// The kinds of gap.
const (
	// GapBinary is all of a binary's, and GapWithheld the same where LLDB is kept from looking for it.
	GapBinary   GapKind = "binary"
	GapWithheld GapKind = "withheld"
	// GapUnit is that of one part of a binary.
	GapUnit GapKind = "unit"
	// GapSplitFile is a .dwo or object file that cannot be used.
	GapSplitFile GapKind = "splitFile"
	GapLinesOnly GapKind = "linesOnly"
	// GapGenerated is code that the linker, the kernel or the program itself made.
	GapGenerated GapKind = "generated"
)

// DebugGap is what a frame's debug information lacks.
type DebugGap struct {
	Kind   GapKind `json:"kind"`
	Binary string  `json:"binary"`
	// File is the split file.
	File string `json:"file,omitempty"`
}

// Staleness marks a source file that was edited after a binary was built from it.
type Staleness struct {
	Binary string `json:"binary"`
	// Certain is set when the text is known to differ, and not only to be newer.
	Certain bool `json:"certain,omitempty"`
}

// StopRequest names the frame of a stop report.
type StopRequest struct {
	Frame
	Shape
	// OnlyIfUsers asks to skip a library's frame.
	OnlyIfUsers bool `json:"onlyIfUsers,omitempty"`
	// Renew asks to check first that LLDB's frames are not stale.
	Renew bool `json:"renew,omitempty"`
	// Expressions are shown at every stop. Timeout is the seconds that their calls may take.
	Expressions []string `json:"expressions,omitempty"`
	Timeout     float64  `json:"timeout"`
}

// StopAnswer describes one frame at a stop. With Skipped or Renewed, it holds nothing else.
type StopAnswer struct {
	VariablesAnswer
	Skipped bool `json:"skipped,omitempty"`
	// Renewed is set when LLDB had stale frames, so that all must be read again.
	Renewed bool       `json:"renewed,omitempty"`
	Access  *Access    `json:"access,omitempty"`
	Stale   *Staleness `json:"stale,omitempty"`
	File    string     `json:"file,omitempty"`
	Line    int        `json:"line,omitempty"`
	PC      string     `json:"pc,omitempty"`
	// Alone is set when the program has one thread.
	Alone bool `json:"alone,omitempty"`
	// Problems say which conditions had no value, since the last stop report.
	Problems []string `json:"problems,omitempty"`
	Watches  []Value  `json:"watches,omitempty"`
}

// ChildrenRequest names a page of a value's parts.
type ChildrenRequest struct {
	Handle int `json:"handle"`
	Start  int `json:"start"`
	Count  int `json:"count"`
}

// ChildrenAnswer is a page, with the length of the whole list.
type ChildrenAnswer struct {
	Values []Value `json:"values"`
	Total  int     `json:"total"`
}

// EvaluateRequest holds expressions for one frame.
type EvaluateRequest struct {
	Frame
	Shape
	Expressions []string `json:"expressions,omitempty"`
	// Timeout is the seconds that all their calls may take.
	Timeout float64 `json:"timeout"`
}

// EvaluateAnswer has one value for each expression.
type EvaluateAnswer struct {
	Values []Value `json:"values"`
	// Wrote is set when one may have changed the program's memory.
	Wrote bool `json:"wrote"`
	// Kept holds what they assigned to each $name.
	Kept map[string]Kept `json:"kept,omitempty"`
}

// Kept is the value of a $name, in a form that another debugger can take over.
type Kept struct {
	Type string `json:"type"`
	// Literal is an expression. Only numbers and pointers have one.
	Literal string `json:"literal"`
}

// AddressRequest holds an expression for one frame.
type AddressRequest struct {
	Frame
	Expression string `json:"expression"`
}

// FunctionAddressRequest names a function.
type FunctionAddressRequest struct {
	Name string `json:"name"`
}

// AddressAnswer holds an address in hexadecimal, if there is one.
type AddressAnswer struct {
	Address string `json:"address,omitempty"`
}

// ReadMemoryRequest asks for up to Count bytes.
type ReadMemoryRequest struct {
	Address string `json:"address"`
	Count   int    `json:"count"`
}

// ReadMemoryAnswer holds the first of them in base64, or none if the first cannot be read.
type ReadMemoryAnswer struct {
	Data string `json:"data"`
}

// DisassembleRequest asks for Count instructions, of which up to Before precede the address.
type DisassembleRequest struct {
	Address string `json:"address"`
	Before  int    `json:"before"`
	Count   int    `json:"count"`
}

// DisassembleAnswer is empty where nothing can be read.
type DisassembleAnswer struct {
	Instructions []Instruction `json:"instructions"`
}

// Source is a file, as DAP spells it.
type Source struct {
	Path string `json:"path"`
}

// Instruction is one machine instruction.
type Instruction struct {
	Address  string  `json:"address"`
	Text     string  `json:"instruction"`
	Function string  `json:"symbol"`
	Source   *Source `json:"location,omitempty"`
	Line     int     `json:"line,omitempty"`
	// Stale is set when the source was edited after the build.
	Stale bool `json:"stale,omitempty"`
}

// FramesRequest names frames by their indexes.
type FramesRequest struct {
	Thread int   `json:"thread"`
	Frames []int `json:"frames"`
}

// FramesAnswer has one frame for each index.
type FramesAnswer struct {
	Frames []StackFrame `json:"frames"`
}

// ThreadsRequest says how many frames of each stack to read.
type ThreadsRequest struct {
	Depth int `json:"depth"`
}

// ThreadsAnswer holds each distinct stack once.
type ThreadsAnswer struct {
	Threads []Thread       `json:"threads"`
	Stacks  [][]StackFrame `json:"stacks"`
}

// Thread is one thread of a stopped program.
type Thread struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	// Stack is an index into the answer's stacks.
	Stack int   `json:"stack"`
	Wait  *Wait `json:"wait,omitempty"`
}

// StackFrame is one frame of a thread's stack.
type StackFrame struct {
	Function string  `json:"name"`
	PC       string  `json:"instructionPointerReference"`
	Source   *Source `json:"source,omitempty"`
	Line     int     `json:"line,omitempty"`
	// Users is set for the user's own code, even where the path does not show that.
	Users bool `json:"users,omitempty"`
	// Generics are those of a Rust function, whose symbol lacks them.
	Generics []Generic `json:"generics,omitempty"`
}

// Generic is one generic argument, shortened. Parameter is empty if it is not known.
type Generic struct {
	Parameter string `json:"parameter"`
	Argument  string `json:"argument"`
}

// WaitKind is the kind of thing that a thread is blocked on.
type WaitKind string

// The kinds of wait.
const (
	WaitLock WaitKind = "lock"
	WaitJoin WaitKind = "join"
)

// Wait is what a thread is blocked on.
type Wait struct {
	Kind WaitKind `json:"kind"`
	// Address is the lock's, if it is known.
	Address uint64 `json:"address,omitempty"`
	// Global and Local name the lock, where a variable does. Local is an expression in LocalFrame.
	Global     string `json:"global,omitempty"`
	Local      string `json:"local,omitempty"`
	LocalFrame int    `json:"localFrame,omitempty"`
	// Holder is the thread that holds the lock or is being joined, if it is known.
	Holder int `json:"holder,omitempty"`
	// HolderGone is set when the process no longer has that thread.
	HolderGone bool `json:"holderGone,omitempty"`
	// Timed is set when the wait ends by itself.
	Timed bool `json:"timed,omitempty"`
}

// DiagnoseRequest names the thread that stopped.
type DiagnoseRequest struct {
	Thread int `json:"thread"`
	// MayCall allows a call of an exception's what().
	MayCall bool `json:"mayCall,omitempty"`
}

// CrashKind says what went wrong.
type CrashKind string

// The kinds of crash.
const (
	CrashSignal        CrashKind = "signal"
	CrashNull          CrashKind = "null"
	CrashJump          CrashKind = "jump"
	CrashStackOverflow CrashKind = "stackOverflow"
	CrashQuotient      CrashKind = "quotient"
	CrashTrap          CrashKind = "trap"
	CrashAbort         CrashKind = "abort"
	CrashAssert        CrashKind = "assert"
	CrashHeap          CrashKind = "heap"
	CrashThrow         CrashKind = "throw"
	CrashUncaught      CrashKind = "uncaught"
	CrashTerminate     CrashKind = "terminate"
	CrashPanic         CrashKind = "panic"
	CrashSanitizer     CrashKind = "sanitizer"
	// CrashTest is a failed assertion of the test framework that Type names.
	CrashTest CrashKind = "test"
	// CrashWindows has its code in Exception. With an Address, Type may say "reading", "writing" or "executing".
	CrashWindows CrashKind = "windows"
	// CrashNamed is one whose Type says all there is to say before its Message.
	CrashNamed CrashKind = "named"
)

// Disposition is what the program does with a signal.
type Disposition string

// The dispositions.
const (
	SignalHandled Disposition = "handled"
	SignalIgnored Disposition = "ignored"
	SignalDefault Disposition = "default"
)

// Crash is what a debugger can establish about a signal, exception or panic. Kind is empty at any other stop.
type Crash struct {
	Kind CrashKind `json:"kind,omitempty"`
	// Signal is empty at an exception, and Disposition if it is unknown.
	Signal      string      `json:"signal,omitempty"`
	Number      int         `json:"number,omitempty"`
	Disposition Disposition `json:"disposition,omitempty"`
	// Exception names a fault that the debugger got in place of a signal, as on macOS. Signal and Code are then Linux's for it.
	Exception string `json:"exception,omitempty"`
	// Code is the si_code of a signal from the kernel, which then gives an Address.
	Code    int    `json:"code,omitempty"`
	Address string `json:"address,omitempty"`
	// Sender is the process that sent any other. Raised is set if that is the program.
	Sender int  `json:"sender,omitempty"`
	Raised bool `json:"raised,omitempty"`
	// Type is an exception's, or the sanitizer's name.
	Type    string `json:"type,omitempty"`
	Message string `json:"message,omitempty"`
	// Null names the null pointers on the user's line that fit Address.
	Null []string `json:"null,omitempty"`
	// Redirected is set if a test writes to no terminal, so that its output may come late, or not at all.
	Redirected bool `json:"redirected,omitempty"`
	// Report is a sanitizer's text.
	Report string `json:"report,omitempty"`
}

// KillerAnswer names the signal that ended the program, if one did.
type KillerAnswer struct {
	Signal string `json:"signal"`
}
