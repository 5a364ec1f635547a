package doctor

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// forbidden matches how LLDB says that the system would not let it trace. "'A' packet" is its launch request.
var forbidden = regexp.MustCompile(`(?i)ptrace|personality|not permitted|not allowed|'A' packet`)

// remedyFor says what to do about a failed trial.
func remedyFor(installed adapter.Installed, err error) string {
	switch {
	case errors.Is(err, inspect.ErrNoScript):
		return "install LLDB 18 or later with its Python support (`apt install lldb-22 python3-lldb-22`, `brew install llvm`), or the CodeLLDB extension, which brings its own"
	case forbidden.MatchString(err.Error()) && runtime.GOOS == "darwin":
		return "allow debugging with `sudo DevToolsSecurity -enable`"
	case forbidden.MatchString(err.Error()):
		return "allow tracing: start a container with `--cap-add=SYS_PTRACE --security-opt seccomp=unconfined`, or run `sudo sysctl kernel.yama.ptrace_scope=1`"
	}
	return fmt.Sprintf("reinstall %s, or set DEBUGGERMCP_ADAPTER to another; `DEBUGGERMCP_LOG=debug debugger-mcp doctor` shows more", installed.Path)
}
