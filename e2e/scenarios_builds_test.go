package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func init() {
	addScenarios(map[string]func(*script){
		"source-gone":    sourceGone,
		"source-edited":  sourceEdited,
		"debug-files":    debugFiles,
		"template-names": templateNames,
	})
}

// in runs a tool in a folder of the workspace.
func (s *script) in(folder string, tool harness.Tool, arguments ...string) {
	s.t.Helper()
	path, err := tool.Path()
	s.must(err)
	cmd := exec.CommandContext(s.t.Context(), path, arguments...)
	cmd.Dir = filepath.Join(s.folder, folder)
	if output, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", path, err, output)
	}
}

// startAt starts a program in place of the last one.
func (s *script) startAt(program string, breakpoints ...string) string {
	s.t.Helper()
	if s.transcript.Len() > 0 {
		s.OK("stop_debugging", nil)
	}
	return s.say("start_debugging", args{"fileFullPath": program, "breakpoints": breakpoints})
}

func (s *script) setTime(path string, fromNow time.Duration) {
	s.t.Helper()
	s.must(os.Chtimes(path, time.Time{}, time.Now().Add(fromNow)))
}

const (
	addSource = "#include <stdlib.h>\nint add(int a, int b) {\n    int sum = a + b;\n    sum += 10;\n    if (sum) abort();\n    return sum;\n}\n"
	callsAdd  = "int add(int, int);\nint main(void) {\n    int one = 1;\n    return add(one, 2);\n}\n"
)

// sourceGone records folders that never existed. VS Code drops a file's breakpoints when it notices a deletion, which may be late.
func sourceGone(s *script) {
	kept := filepath.Dir(s.write("gone/kept/adder.c", addSource))
	s.write("gone/kept/caller.c", callsAdd)
	dir, builtIn := filepath.Dir(kept), "-fdebug-prefix-map="+kept+"="
	s.gcc(kept, builtIn+dir+"/src", "adder.c", "-shared", "-fPIC", "-o", "../libadder.so")
	s.gcc(kept, builtIn+dir+"/src", "caller.c", "-L..", "-ladder", "-Wl,-rpath,"+dir, "-o", "../deleted")
	s.gcc(kept, builtIn+"./build/src", "adder.c", "caller.c", "-o", "../relative")
	s.gcc(kept, builtIn+"/ci/src", "adder.c", "caller.c", "-o", "../elsewhere")

	for _, program := range []string{"gone/deleted", "gone/relative"} {
		mustSay(s.t, s.startAt(program, "caller.c:4"), "src/caller.c:4", "sourceMap", "one = 1")
		mustNotSay(s.t, s.say("step_into", nil), "sourceMap")
		mustSay(s.t, s.say("step_over", nil), "adder.c:4 in add", "sum = 3")
		mustSay(s.t, s.say("add_breakpoint", args{"fileFullPath": "src/adder.c", "line": 5}), ": bound")
		s.say("continue_execution", nil)
		s.OK("clear_all_breakpoints", nil)
		mustSay(s.t, s.OK("continue_execution", nil), "SIGABRT", "adder.c:5 (inside ", "caller.c:4")
	}
	s.OK("stop_debugging", nil)
	mustSay(s.t, s.say("start_debugging", args{"fileFullPath": "gone/relative", "breakpoints": []string{"add"}, "sourceMap": []string{"build/src=gone/kept"}}), "int sum = a + b")
	mustSay(s.t, s.startAt("gone/elsewhere", "gone/kept/adder.c:3", "main"), `sourceMap=["/ci/src=`+dir+`/kept"]`)
}

func sourceEdited(s *script) {
	library, caller := s.write("edited/adder.c", addSource), s.write("edited/caller.c", "#include \"twice.h\"\n"+strings.Replace(callsAdd, "= 1", "= twice(1)", 1))
	const twice = "static int twice(int n) {\n    return n * 2;\n}\n"
	header, dir := s.write("edited/twice.h", twice), filepath.Dir(library)
	build := func(compiler harness.Tool) {
		s.in("edited", compiler, "-g", "-shared", "-fPIC", "adder.c", "-o", "libadder.so")
		s.in("edited", compiler, "-g", "caller.c", "-L.", "-ladder", "-Wl,-rpath,"+dir, "-o", "app")
	}

	// Clang records checksums, so times mislead neither way.
	build(harness.Clang)
	s.setTime(caller, time.Hour)
	s.write("edited/twice.h", "// not built\n"+twice)
	s.setTime(header, -time.Hour)
	reply := s.startAt("edited/app", "caller.c:4", "twice")
	mustSay(s.t, reply, "twice.h has changed since", "> 4 ")
	mustNotSay(s.t, reply, "caller.c has", "newer")
	mustNotSay(s.t, s.say("continue_execution", nil), "static int")
	mustNotSay(s.t, s.OK("disassemble", nil), "static int", "not built")

	// GCC records none. A file that is saved as it was is still the same, and a new build is not what runs.
	s.setTime(caller, -time.Hour)
	build(harness.GCC)
	s.startAt("edited/app", "add")
	s.setTime(library, time.Hour)
	mustSay(s.t, s.say("step_over", nil), "sum += 10")
	s.write("edited/adder.c", "int added;\n"+addSource)
	s.write("edited/caller.c", "int added;\n"+callsAdd)
	s.setTime(caller, time.Minute)
	build(harness.GCC)
	s.setTime(filepath.Join(dir, "app"), time.Hour)
	reply = s.say("step_over", nil)
	mustSay(s.t, reply, "adder.c has changed since edited/libadder.so")
	mustNotSay(s.t, reply, "sum += 10")
	mustSay(s.t, s.OK("add_breakpoint", args{"function": "main"}), "caller.c is newer than edited/app")
}

func debugFiles(s *script) {
	dir := filepath.Dir(s.write("apart/adder.c", addSource))
	s.write("apart/caller.c", callsAdd)
	s.write("apart/lib/.debug/keep", "")
	s.gcc(dir, "adder.c", "-shared", "-fPIC", "-o", "lib/libadder.so")
	s.gcc(dir, "caller.c", "-Llib", "-ladder", "-Wl,-rpath,"+dir+"/lib", "-o", "app")
	for binary, debug := range map[string]string{"app": "app.debug", "lib/libadder.so": "lib/.debug/libadder.debug"} {
		s.in("apart", harness.Objcopy, "--only-keep-debug", binary, debug)
		s.in("apart", harness.Objcopy, "--strip-debug", "--add-gnu-debuglink="+debug, binary)
	}
	mustSay(s.t, s.startAt("apart/app", "add"), "a = 1, b = 2", "main at apart/caller.c:4")
	mustSay(s.t, s.OK("continue_execution", nil), "SIGABRT", "add at apart/adder.c:5")

	noteOf := func(program string, want ...string) string {
		s.t.Helper()
		s.OK("stop_debugging", nil)
		s.OK("start_debugging", args{"fileFullPath": program})
		reply := s.say("get_variables_values", args{"scope": "local"})
		mustSay(s.t, reply, want...)
		return reply
	}
	s.must(os.Rename(filepath.Join(dir, "lib/.debug/libadder.debug"), filepath.Join(dir, "app.debug")))
	mustNotSay(s.t, noteOf("apart/app", "apart/app.debug is from another build"), "-g")
	s.must(os.Remove(filepath.Join(dir, "app.debug")))
	mustNotSay(s.t, noteOf("apart/app", "is missing", "apart/app.debug"), "-g")

	s.gcc(dir, "-gsplit-dwarf", "-gdwarf-4", "-c", "caller.c", "adder.c")
	s.gcc(dir, "caller.o", "adder.o", "-o", "split")
	s.in("apart", harness.DWP, "-e", "split")
	s.must(os.Remove(filepath.Join(dir, "caller.dwo")))
	mustSay(s.t, s.startAt("apart/split", "caller.c:4"), "one = 1")
	s.must(os.Remove(filepath.Join(dir, "split.dwp")))
	mustSay(s.t, s.startAt("apart/split", "adder.c:3"), "a = 1, b = 2")
	mustNotSay(s.t, noteOf("apart/split", "apart/caller.dwo, which is missing", "split.dwp"), "-g")
}

func templateNames(s *script) {
	mustSay(s.t, s.startAt(s.build("generics.cpp"), "total"), "#0 total<std::string> at", "Box<std::string>::get at", "Box<std::string>::times<3> at", "many<std::map<…>, ")
	mustSay(s.t, s.OK("continue_execution", nil), "#0 total<int> at")
	mustSay(s.t, s.OK("continue_execution", args{"until": "get"}), "#0 Box<double>::get at")
	mustSay(s.t, s.say("add_breakpoint", args{"function": "Box<double>::get"}), "bound at")
	mustSay(s.t, s.say("add_breakpoint", args{"function": "total<int>"}), "bound at")
	s.OK("clear_all_breakpoints", nil)
	mustSay(s.t, s.OK("continue_execution", args{"until": s.at("last")}), "#0 Last::~Last at")

	mustSay(s.t, s.startAt(s.build("generics.rs"), "generics::first"), "generics::first<String> at", "generics::Stack<String>::top<Box<str>> at")
	mustSay(s.t, s.OK("list_threads", nil), "first<String>")
	s.OK("restart_debugging", nil)
	mustSay(s.t, s.say("add_breakpoint", args{"function": "Stack::top"}), "generics.rs:13")
}

// The compiler's flags say what is right. These notes come from the script alone, so the editor adds nothing.
func TestNotesAboutTheCompilersFlags(t *testing.T) {
	onlyInLongMode(t)
	const optimized, linesOnly = "is optimised", "leaves out variables"
	for _, c := range []struct {
		name     string
		compiler harness.Tool
		flags    []string
		// The notes at the marks register, memory and exempt.
		notes [3]string
	}{
		{"gcc-O0", harness.GCC, []string{"-g"}, [3]string{}},
		{"gcc-O2", harness.GCC, []string{"-g", "-O2"}, [3]string{optimized, optimized, ""}},
		{"gcc-unrecorded", harness.GCC, []string{"-g", "-gno-record-gcc-switches"}, [3]string{}},
		{"gcc-dwo-O0", harness.GCC, []string{"-g", "-gsplit-dwarf"}, [3]string{}},
		{"gcc-dwo-O2", harness.GCC, []string{"-g", "-gsplit-dwarf", "-O2"}, [3]string{optimized, optimized, ""}},
		{"gcc-g1", harness.GCC, []string{"-g1"}, [3]string{linesOnly, linesOnly, linesOnly}},
		{"clang-O0", harness.Clang, []string{"-g"}, [3]string{}},
		{"clang-O2", harness.Clang, []string{"-g", "-O2"}, [3]string{optimized, optimized, ""}},
		{"clang-lines", harness.Clang, []string{"-gline-tables-only"}, [3]string{linesOnly, linesOnly, linesOnly}},
	} {
		t.Run(c.name, func(t *testing.T) {
			routes := []route{onCodeLLDB}
			if c.name == "gcc-dwo-O2" || c.name == "clang-lines" { // only these rest on LLDB's own reading
				routes = headlessRoutes
			}
			onRoutes(t, routes, func(t *testing.T, r route) {
				s := r.begin(t)
				s.build("levels.c")
				s.in("", c.compiler, append(c.flags, "levels.c", "-o", "levels")...)
				reply := s.startAt("levels", "main", "in_memory", "exempt")
				for i, function := range []string{"main", "in_memory", "exempt"} {
					if i > 0 { // a report gives a note once
						reply += s.OK("get_variables_values", nil)
					}
					mustSay(t, reply, "#0 "+function, c.notes[i])
					for _, note := range []string{optimized, linesOnly, "no debug information"} {
						if note != c.notes[i] {
							mustNotSay(t, reply, note)
						}
					}
					reply = s.OK("continue_execution", nil)
				}
			})
		})
	}
}

func TestNotesAboutRustAndZigBuilds(t *testing.T) {
	onlyInLongMode(t)
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		mustNotSay(t, s.startAt(s.build("generics.rs"), s.at("memory")), "optimised")
		mustSay(t, s.startAt(s.build("generics.rs", "-Copt-level=2"), s.at("memory")), "is optimised")
		mustSay(t, s.startAt(s.build("generics.rs", "-Cdebuginfo=1"), s.at("memory")), "leaves out variables")
		mustSay(t, s.startAt(s.build("levels.zig", "-OReleaseFast"), s.at("memory")), "is optimised", "levels.Box(u8).get")
	})
}

func TestALineThatBeginsWithAnInlinedCall(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.OK("start_debugging", args{"fileFullPath": s.build("inlined_first.c", "-O2")})
		added := s.OK("add_breakpoint", s.line("call", args{"condition": "n == 5000"}))
		mustNotSay(t, added, "moved")
		mustSay(t, s.OK("continue_execution", nil), "n = 5000, other = 6000")
		s.OK("clear_all_breakpoints", nil)
		s.OK("continue_execution", args{"until": "visit if n == 8000"})
		mustSay(t, s.OK("evaluate_expression", args{"expression": "sum"}), "8000000")
		mustSay(t, s.OK("continue_execution", args{"until": s.at("callee") + " if n == 20000"}), "n = 20000")
		mustSay(t, s.OK("evaluate_expression", args{"expression": "sum"}), "19000000")
		trace := s.OK("trace_execution", args{"locations": []string{s.at("call")}, "expressions": []string{"n", "other"}, "stopWhen": "n == 50000"})
		mustSay(t, trace, "31000 hits", "31000 | 50000 | 51000")
		mustNotSay(t, trace, "moved")
	})
}

func TestFunctionsWithAColdPart(t *testing.T) {
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		for _, reply := range []string{s.startAt(s.build("split.c", "-O2"), "leaf"), s.OK("debugger_listStackFrames", nil)} {
			if strings.Contains(reply, "main at") == strings.Contains(reply, "cannot find the callers") {
				t.Errorf("want either main or a note:\n%s", reply)
			}
		}
		mustSay(t, s.startAt("build/split-c", "main", "split"), "#0 main")
		mustSay(t, s.OK("continue_execution", nil), "#0 split", "n = 1")
		s.startAt("build/split-c", "main")
		mustSay(t, s.OK("continue_execution", args{"until": "split"}), "#0 split", "n = 1")

		// LLDB's own place for each of these breakpoints is in the middle of an instruction.
		s.OK("clear_all_breakpoints", nil)
		mustSay(t, s.OK("start_debugging", args{"fileFullPath": s.build("split_main.c", "-O2", "-fno-align-functions")}), "#0 main", "argc = 1")
		mustSay(t, s.OK("continue_execution", nil), "Exited with code 0", "done")
		mustSay(t, s.startAt(s.program.Path, "main"), "#0 main", "argc = 1")
		mustSay(t, s.OK("trace_calls", nil), "Exited with code 0", "done")
	})
}

// python3-dbg has the debug file of the ordinary python3, with relative paths to sources that are not installed.
func TestTheDistributionsBinaries(t *testing.T) {
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		reply := s.say("start_debugging", args{"fileFullPath": "/usr/bin/python3", "args": []string{"-c", "pass"}, "breakpoints": []string{"Py_BytesMain"}})
		mustSay(t, reply, "Modules/main.c:", "argc = 3", "sourceMap")
		s.OK("add_breakpoint", args{"function": "PyRun_SimpleStringFlags"})
		mustSay(t, s.OK("continue_execution", nil), "#0 PyRun_SimpleStringFlags", `"pass`)
		s.OK("clear_all_breakpoints", nil)
		reply = s.startAt("/usr/bin/sleep", "exit")
		reply += s.OK("get_variables_values", args{"frame": 1})
		mustSay(t, reply, "sleep comes from a package")
		mustNotSay(t, reply, "with -g")
	})
}
