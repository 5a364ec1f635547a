// Package adapter holds all that differs between debug adapters, one file each.
// Other packages ask a Profile and never compare adapter names.
package adapter

import (
	"path/filepath"
	"slices"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Profile describes one adapter's dialect of DAP. A nil function means that
// the adapter needs no such step, or lacks that ability.
type Profile struct {
	// Name is how replies and the adapter argument spell it.
	Name string
	// DebugType is VS Code's name for it, if the editor route can start it.
	DebugType string
	// Scripted is set when the LLDB script runs in it, which then reads the values.
	Scripted bool
	// LacksBytecode is set when its Python compiles its library at every start, which is half of that.
	LacksBytecode bool
	// Syntax is that of its conditions.
	Syntax breakpoints.Syntax

	// Configuration builds the arguments of the request that starts debugging, which its "request" names.
	Configuration func(Launch) (map[string]any, error)
	// Breakpoint spells a rule in a DAP breakpoint's fields.
	Breakpoint func(Rule) (Fields, error)
	// CountsInScript is set when the adapter's own count of hits, which outlasts a change of the rule, is not used.
	CountsInScript bool
	// AttachesRules is set when the script must be given each rule after the breakpoint is set.
	AttachesRules bool
	// Output says whose words an output event holds.
	Output func(category, text string) Speaker
	// ProcessID finds the program's pid in the adapter's console output.
	ProcessID func(text string) (int, bool)

	// Expression turns an agent's expression into the adapter's syntax.
	Expression func(text string) string
	// Describe reads what the adapter's variable really says.
	Describe func(dap.Variable) Description
	// MisplacesSplit is set if its LLDB may put a breakpoint on a function with a cold part in the wrong place.
	MisplacesSplit bool
	// LostCallers is advice for a stack that ends too soon, if the adapter is known for that.
	LostCallers string
	// Refresh is the request that makes the editor read the variables again.
	Refresh string

	// CommandRequest builds the evaluate arguments that run a raw command.
	CommandRequest func(text string) (expression, context string)
	// Interactive recognises a raw command that would read from a terminal, or end the debugger.
	Interactive func(command string) bool
	// CommandFailed recognises a failure that the adapter reports as a success.
	CommandFailed func(output string) bool
	// IgnoresCommandFrame is set when the frame must be selected before a command.
	IgnoresCommandFrame bool

	Hooks
}

// Launch is what to run, with nothing left to resolve.
type Launch struct {
	Program string
	Dir     string
	Args    []string
	// Env is added to the adapter's own environment.
	Env map[string]string
	// SourceMap pairs a folder as it was built with the same folder here.
	SourceMap [][2]string
	// Stdin and Output are paths; an empty one leaves that stream to the adapter.
	Stdin, Output string
	// Scratch is a private folder that lasts as long as a headless session.
	Scratch string

	// Stdout and Stderr are files that take one stream in place of Output.
	Stdout, Stderr string
	// Appending holds files that take streams in place of all these, and are not emptied.
	Appending []Appending
	// Main is the function that StopAtMain stops in, if that is not main.
	Main string
	// MainPattern, a POSIX pattern, stands in its place where only the debugger can find that function.
	MainPattern string
	// Commands are the user's own LLDB commands, under the launch.json keys that say when they run.
	Commands map[string][]string
	// Kept holds each $name of the session's earlier runs.
	Kept map[string]indebugger.Kept
	// OnlyEnv makes Env the whole environment.
	OnlyEnv bool
	// NoStartup leaves the new process as LLDB makes it, as the person's F5 does. Our start-up moves its libraries.
	NoStartup bool
	// PID is a process to attach to, and Core a core file to open, in place of a launch.
	PID  int
	Core string
	// Remote is a stub to connect to, in place of a launch. Only LLDB can.
	Remote *Stub
	// FollowChild debugs the child's side of each fork.
	FollowChild bool
	// Forks is the address at which the LLDB script tells of each fork.
	Forks string
	// Held is set when we have started the program ourselves. Only LLDB can take it over.
	Held *Held

	// Notes tell the agent what it would not expect of this launch.
	Notes []string

	// StopAtMain also keeps an attached process stopped.
	StopAtMain   bool
	BreakOnThrow bool
	// BreakOnFailure stops at each failed assertion of a test framework that does not do so itself.
	BreakOnFailure bool
}

// Held is a process that waits for the debugger, before its first instruction.
type Held struct {
	PID int
	// WaitsAt is the address of the system call that it is in.
	WaitsAt uint64
	// Registers holds the values to put back, by name.
	Registers map[string]uint64
	// Terminal is where its command writes. Echo is a named pipe with a copy of that, for the editor's console.
	Terminal, Echo string
}

// StartsProgram reports whether the program is one that we start.
func (l Launch) StartsProgram() bool { return l.PID == 0 && l.Core == "" && l.Remote == nil }

// Appending is a file to which some of the program's descriptors add.
type Appending = indebugger.Appending

// OutputFile returns the file that takes standard output, if one does.
func (l Launch) OutputFile() string {
	for _, file := range l.Appending {
		if slices.Contains(file.Descriptors, 1) {
			return file.Path
		}
	}
	return l.Stdout
}

// Rule is what a breakpoint does when it is reached. The zero Rule always stops.
type Rule = indebugger.Rule

// Fields are the optional fields of a DAP breakpoint.
type Fields struct{ Condition, HitCondition, LogMessage string }

// Speaker says where a piece of output comes from.
type Speaker int

// The speakers.
const (
	// Debugger is the adapter's own chatter.
	Debugger Speaker = iota
	// Program is the program, or a logpoint that the adapter does not tell from it.
	Program
	// Logpoint is one of ours.
	Logpoint
	// MaybeLogpoint is console text that one of the person's logpoints may have written.
	MaybeLogpoint
	// Compiler is the errors of a build that the adapter made.
	Compiler
	// BadCondition says why a breakpoint's condition has no value.
	BadCondition
)

// Description is an adapter's variable with its quirks removed.
type Description struct {
	Text string
	// Leaf is set when the children that the adapter offers mean nothing.
	Leaf bool
	// Length is the number of elements of a container, or 0 if unknown.
	Length int
	// Hidden marks an entry that the adapter adds and the program does not have.
	Hidden bool
	// GaveUp marks the entry with which the adapter ends a list that it cut short.
	GaveUp bool
	// Spell says how to complete Text from the children.
	Spell Spelling
	// Returned marks a function's result, listed among the locals. ReturnedBy names the function, if known.
	Returned   bool
	ReturnedBy string
}

// Spelling is a way to complete the text of a value.
type Spelling int

// The spellings.
const (
	AsItIs Spelling = iota
	// Members lists the fields or elements.
	Members
	// Target shows what a pointer points to, which is its one child.
	Target
)

// ForDebugType returns the profile for a VS Code debug type. Unknown types get plain DAP.
func ForDebugType(debugType string) *Profile {
	if debugType == CodeLLDB.DebugType {
		return CodeLLDB
	}
	return plainDAP(debugType)
}

// RunsInEditor reports whether the editor route can start the adapter of this name.
func RunsInEditor(name string) bool { return name == CodeLLDB.Name }

// otherLanguages holds the file name extensions of those that no native debugger serves.
var otherLanguages = []string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".py", ".go", ".java", ".cs", ".rb", ".php"}

// nativeLanguages holds those of C, C++, Rust and Zig.
var nativeLanguages = []string{".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".rs", ".zig"}

// SyntaxIn returns that of a condition in a file. Where the file does not tell, or there is none, the session's holds.
func SyntaxIn(path string, sessions breakpoints.Syntax) breakpoints.Syntax {
	switch extension := filepath.Ext(path); {
	case slices.Contains(nativeLanguages, extension):
		return breakpoints.CSyntax
	case slices.Contains(otherLanguages, extension):
		return breakpoints.AnySyntax
	}
	return sessions
}

// ForEditorBreakpoint returns the profile that spells the rule of a breakpoint in a file, or on a function, given
// those of the window's live sessions. The editor gives one spelling to them all, and to whichever starts next.
func ForEditorBreakpoint(path string, live []*Profile) *Profile {
	if slices.Contains(otherLanguages, filepath.Ext(path)) || (len(live) > 0 && !slices.Contains(live, CodeLLDB)) {
		return plainDAP("")
	}
	return CodeLLDB
}

func plainDAP(name string) *Profile {
	return &Profile{
		Name:       name,
		Expression: unchanged,
		Describe: func(v dap.Variable) Description {
			return Description{Text: v.Value, Length: v.IndexedVariables}
		},
		Breakpoint: func(rule Rule) (Fields, error) {
			return Fields{rule.Condition, rule.HitCondition, rule.LogMessage}, nil
		},
		Output: func(category, _ string) Speaker {
			if category == "stdout" || category == "stderr" {
				return Program
			}
			return MaybeLogpoint
		},
	}
}
