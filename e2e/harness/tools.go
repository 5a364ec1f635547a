package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// RepoPath joins parts to the root of the repository.
func RepoPath(parts ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(thisFile), "..", ".."}, parts...)...)
}

// toolsPath joins parts to the ignored folder of pinned tools and caches.
func toolsPath(parts ...string) string {
	dir := os.Getenv("DEBUGGERMCP_TOOLS")
	if dir == "" {
		dir = RepoPath(".tools")
	}
	return filepath.Join(append([]string{dir}, parts...)...)
}

// CachePath joins parts to the folder where builds are kept between runs.
func CachePath(parts ...string) string { return toolsPath("cache", filepath.Join(parts...)) }

// A Tool is a program that the harness needs and does not build.
type Tool struct {
	name     string // as on PATH
	variable string // overrides the search
	pinned   string // glob within the tools folder; scripts/lib/tools.sh owns the versions
	install  string
}

const runSetUp = "run scripts/test, which installs it"

// The tools that the harness runs.
var (
	CodeServer = Tool{"code-server", "CODE_SERVER", "code-server-*/bin/code-server", runSetUp}
	CodeLLDB   = Tool{"codelldb", "CODELLDB", "codelldb-*/adapter/codelldb", runSetUp}
	LLDBDAP    = Tool{"lldb-dap-22", "LLDB_DAP", "", runSetUp}
	GDB        = Tool{"gdb", "GDB", "gdb-*/bin/gdb", runSetUp}
	Delve      = Tool{"dlv", "DELVE", "delve-*/bin/dlv", runSetUp}
	Debugpy    = Tool{"debugpy", "DEBUGPY", "debugpy-*/bin/debugpy", runSetUp}
	Chromium   = Tool{"chromium", "CHROMIUM", "", runSetUp}
	Zig        = Tool{"zig", "ZIG", "zig-*/bin/zig", runSetUp}
	GCC        = Tool{"gcc", "GCC", "", "run `sudo apt-get install build-essential`"}
	GXX        = Tool{"g++", "GXX", "", "run `sudo apt-get install build-essential`"}
	Objcopy    = Tool{"objcopy", "OBJCOPY", "", GCC.install}
	DWP        = Tool{"dwp", "DWP", "", GCC.install}
	Clang      = Tool{"clang", "CLANG", "", runSetUp}
	ClangXX    = Tool{"clang++", "CLANGXX", "", runSetUp}
	NewClang   = Tool{"clang-22", "NEW_CLANG", "", runSetUp}
	NewClangXX = Tool{"clang++-22", "NEW_CLANGXX", "", runSetUp}
	Rustc      = Tool{"rustc", "RUSTC", "", "run `rustup default stable` (see https://rustup.rs)"}
	Cargo      = Tool{"cargo", "CARGO", "", Rustc.install}
	CMake      = Tool{"cmake", "CMAKE", "", runSetUp}
	CTest      = Tool{"ctest", "CTEST", "", runSetUp}

	GDBServer   = Tool{"gdbserver", "GDBSERVER", "", runSetUp}
	HostQEMU    = Tool{"qemu-x86_64", "HOST_QEMU", "", runSetUp}
	RISCVQEMU   = Tool{"qemu-riscv64", "RISCV_QEMU", "", runSetUp}
	DebugPython = Tool{"python3-dbg", "DEBUG_PYTHON", "", runSetUp}
)

// Path returns the absolute path of the tool's executable.
func (t Tool) Path() (string, error) {
	if chosen := os.Getenv(t.variable); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("%s does not name a program (%w): correct it or unset it", t.variable, err)
		}
		return filepath.Abs(path)
	}
	if t.pinned != "" {
		if found, _ := filepath.Glob(toolsPath(t.pinned)); len(found) > 0 {
			return filepath.Abs(found[len(found)-1])
		}
	}
	path, err := exec.LookPath(t.name)
	if err != nil {
		return "", fmt.Errorf("%s is not installed: %s, or set %s to its path", t.name, t.install, t.variable)
	}
	return filepath.Abs(path)
}

// NewLibcxxFlags returns what makes NewClangXX use the pinned libc++. With -stdlib=libc++, ClangXX uses the system's older one.
func NewLibcxxFlags() ([]string, error) {
	found, _ := filepath.Glob(toolsPath("libcxx-devel-*"))
	if len(found) == 0 {
		return nil, fmt.Errorf("libc++ is not in the tools folder: %s", runSetUp)
	}
	prefix, err := filepath.Abs(found[len(found)-1])
	lib := filepath.Join(prefix, "lib")
	return []string{
		"-nostdinc++", "-isystem", filepath.Join(prefix, "include", "c++", "v1"), "-nostdlib++", "-L" + lib, "-Wl,-rpath," + lib, "-lc++", "-lc++abi",
	}, err
}

// ToolsPath joins parts to the tools folder, where a test may keep files between runs.
func ToolsPath(parts ...string) string { return toolsPath(parts...) }
