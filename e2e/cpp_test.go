package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A cppBuild is a compiler and a standard library.
type cppBuild struct {
	name     string
	compiler harness.Tool
	flags    []string
	route    route // where it runs without -cpp.all
}

func (b cppBuild) compile(s *script, fixture string, flags ...string) {
	s.t.Helper()
	program, err := harness.CompileWith(b.compiler, s.folder, fixture, slices.Concat([]string{"-std=c++20"}, flags, b.flags)...)
	s.must(err)
	s.program = program
}

func cppBuilds(t *testing.T) []cppBuild {
	t.Helper()
	newLibcxx, err := harness.NewLibcxxFlags()
	if err != nil {
		t.Fatal(err)
	}
	oldABI, debugMode := "-D_GLIBCXX_USE_CXX11_ABI=0", "-D_GLIBCXX_DEBUG"
	return []cppBuild{
		{"gcc", harness.GXX, nil, onLLDBDAP},
		{"gcc-old-abi", harness.GXX, []string{oldABI}, onCodeLLDB},
		{"gcc-debug-mode", harness.GXX, []string{debugMode}, onCodeLLDB},
		{"clang", harness.NewClangXX, nil, onCodeLLDB},
		{"clang-old-abi-debug-mode", harness.ClangXX, []string{oldABI, debugMode}, onCodeLLDB},
		{"old-libc++", harness.ClangXX, []string{"-stdlib=libc++"}, onLLDBDAP},
		{"new-libc++", harness.NewClangXX, newLibcxx, onCodeLLDB},
	}
}

// inCppBuilds runs a test on a fixture in the named builds, or with -cpp.all in every build and on both adapters.
func inCppBuilds(t *testing.T, fixture string, usual []string, test func(*script)) {
	t.Parallel()
	for _, build := range cppBuilds(t) {
		routes := []route{build.route}
		if *long {
			routes = headlessRoutes
		} else if !slices.Contains(usual, build.name) {
			continue
		}
		t.Run(build.name, func(t *testing.T) {
			onRoutes(t, routes, func(t *testing.T, r route) {
				s := r.begin(t)
				build.compile(s, fixture)
				test(s)
			})
		})
	}
}

func TestTheStandardLibraryReadsAlikeInEachBuild(t *testing.T) {
	inCppBuilds(t, "library.cpp", []string{"gcc", "clang-old-abi-debug-mode", "old-libc++", "new-libc++"}, func(s *script) {
		s.OK("start_debugging", args{"fileFullPath": s.program.Path, "breakpoints": []string{s.at("stop")}})
		checkTable(s, "library.cpp")
		variables := s.OK("get_variables_values", nil)
		mustSay(s.t, variables, "names: std::vector<std::string> = ", "small: std::map<char, short> = ")
		mustNotSay(s.t, variables, "__1::", "__debug::", "__cxx")
	})
}

func TestListEndsAndExpected(t *testing.T) {
	t.Parallel()
	for _, build := range cppBuilds(t) {
		if !slices.Contains([]string{"gcc", "gcc-old-abi", "new-libc++"}, build.name) {
			continue
		}
		t.Run(build.name, func(t *testing.T) {
			s := build.route.begin(t)
			build.compile(s, "endings.cpp", "-std=c++23")
			s.OK("start_debugging", args{"fileFullPath": s.program.Path, "breakpoints": []string{s.at("stop")}})
			rows := []string{"last\t0xADDR -> 3", "good\t{value = 3}", "bad\t{error = 4}", "done\thas value", "failed\t{error = 5}",
				"bad.has_value()\tfalse", "bad.error()\t4"}
			if build.name != "gcc-old-abi" {
				rows = append(rows, "end\t0xADDR <past the end>", "empty_end\t0xADDR <past the end>", "boxed_end\t0xADDR <past the end>")
			}
			for _, row := range rows {
				expression, _, _ := strings.Cut(row, "\t")
				checkValue(s, row, s.OK("evaluate_expression", args{"expression": expression}))
			}
		})
	}
}

func TestBreakpointsOnFunctionsThatReturnAString(t *testing.T) {
	inCppBuilds(t, "tagged.cpp", []string{"gcc", "clang"}, func(s *script) {
		start := args{"fileFullPath": s.program.Path, "breakpoints": []string{"greet", "Item::label"}}
		mustSay(s.t, s.OK("start_debugging", start), "#0 greet at", "times = 3")
		mustSay(s.t, s.OK("continue_execution", nil), "#0 shop::Item::label at", "width = 4")
	})
}

func TestLibcxxStringsInApplesLayout(t *testing.T) {
	t.Parallel()
	for _, build := range cppBuilds(t) {
		if !strings.HasSuffix(build.name, "libc++") {
			continue
		}
		t.Run(build.name, func(t *testing.T) {
			s := build.route.begin(t)
			build.compile(s, "strings.cpp", "-D_LIBCPP_ABI_ALTERNATE_STRING_LAYOUT")
			mustSay(t, s.OK("start_debugging", args{"fileFullPath": s.program.Path, "breakpoints": []string{s.at("stop")}}),
				`empty = ""`, `full = "`+strings.Repeat("f", 22)+`"`, `longer = "`+strings.Repeat("l", 23)+`"`, `wide = "ab"`, `long_wide = "abcdefghijklmnop"`)
		})
	}
}

func TestCppExceptionsInEachRuntime(t *testing.T) {
	inCppBuilds(t, "exceptions.cpp", []string{"gcc", "old-libc++", "new-libc++"}, func(s *script) {
		endings := [][2]string{
			{"virtual", "Shared: through a virtual base"},
			{"string", "std::string: a string that is too long to be kept inline"},
			{"thread", "std::runtime_error: on a thread"},
			{"stored", "std::range_error: kept for later"},
		}
		if *long {
			endings = append(endings, [][2]string{
				{"hidden", "Hidden: out of sight"}, {"text", "char const*: plain text"}, {"number", "double: 2.5"},
				{"library", "std::invalid_argument: stoi"}, {"noexcept", "std::length_error: vector"}, {"again", "std::runtime_error: once more"},
			}...)
		}
		for _, ending := range endings {
			mustSay(s.t, s.OK("start_debugging", freeRun(s.program.Path, ending[0])), "uncaught C++ exception "+ending[1])
		}
		onThrow := freeRun(s.program.Path, "hidden")
		onThrow["breakOnThrow"] = true
		mustSay(s.t, s.OK("start_debugging", onThrow), "C++ exception Hidden thrown, may be caught: out of sight")
	})
}

func TestTheRealClassBehindABase(t *testing.T) {
	t.Parallel()
	for _, build := range []cppBuild{
		{"gcc", harness.GXX, nil, onCodeLLDB},
		{"clang", harness.NewClangXX, nil, onLLDBDAP},
		{"types-from-lldb", harness.NewClangXX, []string{"-gdwarf-2"}, onCodeLLDB}, // as on macOS, our own reader has no part
	} {
		t.Run(build.name, func(t *testing.T) {
			t.Parallel()
			s := build.route.begin(t)
			compile := func(name string, flags ...string) string {
				build.compile(s, "derived.cpp", flags...)
				path := filepath.Join(filepath.Dir(s.program.Path), name)
				s.must(os.Rename(s.program.Path, path))
				return path
			}
			program := compile("derived", compile("other.o", "-c", "-DOTHER"), compile("libbare.so", "-shared", "-fPIC", "-s", "-DBARE"))
			start := args{"fileFullPath": program, "breakpoints": []string{s.at("building"), s.at("stop")}, "expressions": []string{"*building"}}
			mustSay(t, s.OK("start_debugging", start), "*building = Right {root = 11, right = 33}")
			s.OK("continue_execution", nil)
			checkTable(s, "derived.cpp")
			if build.flags == nil {
				mustSay(t, s.OK("evaluate_expression", args{"expressions": []string{"pin", "sides"}}), "pin = &Badge::pin", "sides = &Shape::sides (virtual)")
			}
		})
	}
}

func TestOnlyTheUsersFormattersAreAsked(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.runTo("formatted.cpp", "stop")
		check := func(rows ...string) {
			t.Helper()
			for _, row := range rows {
				expression, _, _ := strings.Cut(row, "\t")
				checkValue(s, row, s.OK("evaluate_expression", args{"expression": expression}))
			}
		}
		check("money\t{cents = 250}", "lookalike\t<layout not recognised> {stored = 3}", "view\t{stored = 4}")
		for _, command := range []string{
			"command script import " + harness.RepoPath("e2e", "testdata", "programs", "formatted.py"),
			`type summary add --summary-string "${var.cents} cents" Money`,
			`type summary add --summary-string "of ${var.stored}" -x "^std::__1::slice_array<"`,
			"type synthetic add --python-class formatted.Items Bag",
			"type synthetic add --python-class formatted.Broken Sack",
			`type summary add --expand --summary-string "size=${svar%#}" Sack`,
		} {
			s.OK("debugger_executeLldbCommand", args{"command": command})
		}
		check("money\t250 cents", "view\tof 4", "bag\t[5, 6]", "bag[1]\t6", "sack\t{items = [7, 8, 0], count = 2}")
	})
}
