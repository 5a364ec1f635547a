package indebugger

// These run as an adapter's launch commands. They print nothing, as the adapter would show it.
var (
	// Configure runs before the target exists.
	Configure = Operation[ConfigureRequest, Nothing]{"configure"}
	// OpenCore creates the target from a core file.
	OpenCore = Operation[OpenCoreRequest, Nothing]{"openCore"}
	// Prepare runs before each start of the program.
	Prepare = Operation[PrepareRequest, Nothing]{"prepare"}
	// Startup sets up the new process as a shell would. It follows Prepare, or does without it.
	Startup = Operation[StartupRequest, Nothing]{"startup"}
	// Adopt attaches to a process that waits before its first instruction, in place of a launch.
	Adopt = Operation[HeldProcess, Nothing]{"adopt"}
	// AdoptWaiting does so too, but leaves it running in its wait until LetBegin.
	AdoptWaiting = Operation[HeldProcess, Nothing]{"adoptWaiting"}
	// LetBegin ends that wait.
	LetBegin = Operation[Nothing, Nothing]{"letBegin"}
	// ExpectStub runs before the target of a remote program exists.
	ExpectStub = Operation[Nothing, Nothing]{"expectStub"}
	// Connect joins a gdb stub, in place of a launch.
	Connect = Operation[Stub, Nothing]{"connect"}
	// StopAtMain sets the hidden breakpoint at main, in a launch that Prepare has no part in.
	StopAtMain = Operation[Nothing, Nothing]{"stopAtMain"}
	// BindAtLaunch is BindFunctions for a launch in the editor, which sends the breakpoints itself.
	BindAtLaunch = Operation[BindFunctionsRequest, Nothing]{"bindAtLaunch"}
	// Pace slows a program that prints faster than VS Code can take it.
	Pace = Operation[Nothing, Nothing]{"pace"}
)

// ConfigureRequest holds the settings of a launch.
type ConfigureRequest struct {
	Dir string `json:"dir,omitempty"`
	// SourceMap pairs a folder as it was built with the same folder here.
	SourceMap [][2]string `json:"sourceMap,omitempty"`
	// OnlyEnv keeps the debugger's environment from the program.
	OnlyEnv bool `json:"onlyEnv,omitempty"`
}

// HeldProcess is one that waits for the debugger. Its numbers, but for the pid, are in hexadecimal.
type HeldProcess struct {
	PID int `json:"pid"`
	// WaitsAt is the address of the system call that it is in.
	WaitsAt string `json:"waitsAt"`
	// Registers holds the values to put back, by name.
	Registers map[string]string `json:"registers"`
	// Echo is a named pipe with its command's output, for the editor's console.
	Echo string `json:"echo,omitempty"`
}

// OpenCoreRequest names a core file and its executable.
type OpenCoreRequest struct {
	Program string `json:"program"`
	Core    string `json:"core"`
}

// PrepareRequest describes one run.
type PrepareRequest struct {
	// Stdio holds the paths of standard input, output and error. An empty one stays as it is.
	Stdio []string `json:"stdio,omitempty"`
	// Log is the terminal that logpoints write to.
	Log string `json:"log,omitempty"`
	// FollowChild debugs the child's side of each fork.
	FollowChild bool `json:"followChild,omitempty"`
	// Forks is the abstract Unix socket that is told of each fork.
	Forks string `json:"forks,omitempty"`
	// Main is the function that StopAtMain stops in, if that is not main.
	Main         string `json:"main,omitempty"`
	StopAtMain   bool   `json:"stopAtMain,omitempty"`
	BreakOnThrow bool   `json:"breakOnThrow,omitempty"`
	// MainPattern is a POSIX pattern in place of Main.
	MainPattern string `json:"mainPattern,omitempty"`
	// BreakOnFailure stops at each failed assertion of GoogleTest or Catch2.
	BreakOnFailure bool `json:"breakOnFailure,omitempty"`
	// Gates is the value of Gates.
	Gates string `json:"gates,omitempty"`
	// Kept holds each $name of the session's earlier runs.
	Kept map[string]Kept `json:"kept,omitempty"`
}

// StartupRequest holds what LLDB's own launch cannot do.
type StartupRequest struct {
	Appending []Appending `json:"appending,omitempty"`
}

// Appending is a file that exists, and to which some of the program's descriptors add.
type Appending struct {
	Path        string `json:"path"`
	Descriptors []int  `json:"descriptors"`
}
