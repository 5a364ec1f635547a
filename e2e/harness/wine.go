package harness

import (
	"os"
	"path/filepath"
	"testing"
)

// The tools that build and run a program for Windows.
var (
	COFFLinker = Tool{"lld-link-22", "COFF_LINKER", "", runSetUp}
	Wine       = Tool{"wine", "WINE", "", runSetUp}
)

// windowsImports lists what windows/dumped.cpp needs of each DLL.
var windowsImports = map[string]string{
	"kernel32": "AddVectoredExceptionHandler\nCreateFileA\nGetCurrentProcess\nGetCurrentProcessId\nGetCurrentThreadId\nExitProcess\n",
	"dbghelp":  "MiniDumpWriteDump\n",
}

// MustDumpOnWindows builds windows/dumped.cpp with a PDB file, runs it under Wine, and returns it with its minidump.
func MustDumpOnWindows(t testing.TB, dir string) (program *Program, dump string) {
	t.Helper()
	use := func(tool Tool, env []string, args ...string) {
		t.Helper()
		path, err := tool.Path()
		check(t, err)
		_, err = run(dir, env, path, args...)
		check(t, err)
	}
	program = &Program{Source: filepath.Join(dir, "dumped.cpp"), Path: filepath.Join(dir, "dumped.exe")}
	text, err := os.ReadFile(RepoPath("e2e", "testdata", "programs", "windows", "dumped.cpp"))
	check(t, err)
	check(t, writeFile(program.Source, text, 0o600))
	use(NewClangXX, nil, "--target=x86_64-pc-windows-msvc", "-g", "-gcodeview", "-O0", "-fno-rtti", "-fno-exceptions", "-c", program.Source, "-o", "dumped.obj")
	link := []string{"/debug", "/entry:start", "/subsystem:console", "/nodefaultlib", "/out:dumped.exe", "dumped.obj"}
	for dll, functions := range windowsImports {
		check(t, writeFile(filepath.Join(dir, dll+".def"), []byte("LIBRARY "+dll+".dll\nEXPORTS\n"+functions), 0o600))
		use(COFFLinker, nil, "/lib", "/machine:x64", "/def:"+dll+".def", "/out:"+dll+".lib")
		link = append(link, dll+".lib")
	}
	use(COFFLinker, nil, link...)
	prefix, err := filepath.Abs(CachePath("wine"))
	check(t, err)
	// The overrides keep a new prefix from fetching Mono and Gecko. The shell takes the output, which Wine's server would hold open.
	wine, err := Wine.Path()
	check(t, err)
	env := append(os.Environ(), "WINEPREFIX="+prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=")
	_, err = run(dir, env, "sh", "-c", `"$0" dumped.exe >wine.log 2>&1 || { cat wine.log; exit 1; }`, wine)
	check(t, err)
	return program, filepath.Join(dir, "dumped.dmp")
}
