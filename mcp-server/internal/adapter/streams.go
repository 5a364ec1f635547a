package adapter

import (
	"cmp"
	"os"
	"runtime"
	"strconv"
)

// Windows has no terminal that a program can open by its path, and LLDB there gives a program the adapter's own
// handle for each stream that is not redirected. Those are the pipes on which an adapter speaks DAP.

// streamsAsOn is a variable so that a test's build can take Windows' path on Linux, with the linker's -X.
var streamsAsOn = runtime.GOOS

// HasTerminals reports whether a program can be given terminals of ours.
func HasTerminals() bool { return streamsAsOn != "windows" }

// LendsStreams reports whether the adapter must speak DAP on a socket, to leave its own streams to the program.
// lldb-dap cannot: it would listen, and serve whichever user came first.
func (p *Profile) LendsStreams() bool { return p == CodeLLDB && !HasTerminals() }

// Connecting is the invocation of an adapter that lends its streams. It connects to a port on loopback, and sends TokenLine first.
func (i Installed) Connecting(port int, token string) Invocation {
	return Invocation{
		Command: []string{i.Path, "--connect", strconv.Itoa(port), "--auth-token", token},
		// Its log would pass for the program's output. With a plain "off" it turns all of Python's on.
		Env: []string{"RUST_LOG=error,codelldb=off,lldb=off"},
	}
}

// TokenLine is how an adapter that connects proves that we started it.
func TokenLine(token string) string { return "Auth-Token: " + token + "\r\n" }

// KeepStreamsApart gives a launch the streams that it can have with no terminals. lost says why, if its output cannot be read.
func (p *Profile) KeepStreamsApart(launch Launch) (_ Launch, notes []string, lost string) {
	if HasTerminals() || !p.Scripted || !launch.StartsProgram() {
		return launch, nil, ""
	}
	note := "On Windows the program has no terminal:"
	if launch.Stdin == "" {
		launch.Stdin = os.DevNull
		note += " its input is empty, unless you give stdin or stdinFile, and"
	}
	if p.LendsStreams() {
		note += " its C library holds back standard output until fflush or the exit, so a stop or a crash may not show the last lines."
		return launch, []string{note}, ""
	}
	if launch.Stdout == "" {
		lost = `On Windows lldb-dap cannot pass on the program's output, nor the lines of logpoints; install CodeLLDB, and start again with adapter="codelldb".`
	}
	launch.Stdout, launch.Stderr = cmp.Or(launch.Stdout, os.DevNull), cmp.Or(launch.Stderr, os.DevNull)
	return launch, []string{note + " lldb-dap discards its output, and the lines of logpoints."}, lost
}
