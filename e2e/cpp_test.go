package e2e

import (
	"flag"
	"slices"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

var allCppBuilds = flag.Bool("cpp.all", false, "read each C++ fixture in every build, on both adapters")

// A cppBuild is a compiler and a standard library.
type cppBuild struct {
	name     string
	compiler harness.Tool
	flags    []string
	route    route // where it runs without -cpp.all; nowhere if it has no name
}

func cppBuilds(t *testing.T) map[string]cppBuild {
	t.Helper()
	newLibcxx, err := harness.NewLibcxxFlags()
	if err != nil {
		t.Fatal(err)
	}
	oldABI, debugMode := "-D_GLIBCXX_USE_CXX11_ABI=0", "-D_GLIBCXX_DEBUG"
	builds := map[string]cppBuild{}
	for _, build := range []cppBuild{
		{"gcc", harness.GXX, nil, onLLDBDAP},
		{"gcc-old-abi", harness.GXX, []string{oldABI}, route{}},
		{"gcc-debug-mode", harness.GXX, []string{debugMode}, route{}},
		{"clang", harness.NewClangXX, nil, route{}},
		{"clang-old-abi-debug-mode", harness.ClangXX, []string{oldABI, debugMode}, onCodeLLDB},
		{"old-libc++", harness.ClangXX, []string{"-stdlib=libc++"}, onLLDBDAP},
		{"new-libc++", harness.NewClangXX, newLibcxx, onCodeLLDB},
	} {
		builds[build.name] = build
	}
	return builds
}

// inCppBuilds builds a fixture in each way, and runs a test on it.
func inCppBuilds(t *testing.T, fixture string, test func(*script)) {
	t.Parallel()
	for name, build := range cppBuilds(t) {
		routes := slices.DeleteFunc(slices.Clone(headlessRoutes), func(r route) bool { return !*allCppBuilds && r != build.route })
		if len(routes) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			onRoutes(t, routes, func(t *testing.T, r route) {
				s := r.begin(t)
				program, err := harness.CompileWith(build.compiler, s.folder, fixture, append([]string{"-std=c++20"}, build.flags...)...)
				s.must(err)
				s.program = program
				test(s)
			})
		})
	}
}

func TestTheStandardLibraryReadsAlikeInEachBuild(t *testing.T) {
	inCppBuilds(t, "library.cpp", func(s *script) {
		s.OK("start_debugging", args{"fileFullPath": s.program.Path, "breakpoints": []string{s.at("stop")}})
		checkTable(s, "library.cpp")
		variables := s.OK("get_variables_values", nil)
		mustSay(s.t, variables, "names: std::vector<std::string> = ", "small: std::map<char, short> = ")
		mustNotSay(s.t, variables, "__1::", "__debug::", "__cxx")
	})
}
