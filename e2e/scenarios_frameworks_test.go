package e2e

import (
	"regexp"
	"slices"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func init() {
	addScenarios(map[string]func(*script){"googletest": googleTest})
}

func (s *script) buildTests(fixture string, framework harness.Framework) string {
	s.t.Helper()
	flags, err := framework()
	s.must(err)
	return s.build("frameworks/"+fixture, flags...)
}

// failsAt checks the first two lines of a stop: the assertion's message, and its line.
func (s *script) failsAt(reply, mark, message string) {
	s.t.Helper()
	if !regexp.MustCompile(`Stopped: test assertion failed: .*` + message + `.*\n#\d+ .*` + s.at(mark) + `\b`).MatchString(reply) {
		s.t.Errorf("want a failure at %s with /%s/, got:\n%s", s.at(mark), message, reply)
	}
}

func googleTest(s *script) {
	program := s.buildTests("googletest.cpp", harness.GoogleTest)
	s.refused("start_debugging", args{"fileFullPath": program, "testName": "Twice.Throws"})
	mustSay(s.t, s.OK("start_debugging", args{"fileFullPath": program, "testName": "Twice.PassesNot"}), "start of the test", s.at("first"))
	s.failsAt(s.OK("continue_execution", nil), "expect", "doubled . Which is: 5 . 4 . of two")
	s.failsAt(s.OK("continue_execution", nil), "assert", "actual: 5 vs 0")
	mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 1", "1 test from 1 test suite ran")
}

func TestGoogleTestsKindsOfTest(t *testing.T) {
	s := onLLDBDAP.begin(t)
	program := s.buildTests("googletest.cpp", harness.GoogleTest)
	start := func(name string) string {
		return s.OK("start_debugging", args{"fileFullPath": program, "testName": name})
	}
	mustSay(t, start("Numbers.AreEven"), s.at("parameter"), "3 instances", "Small/Numbers.AreEven/0")
	reply := s.OK("continue_execution", nil)
	s.failsAt(reply, "even", "Which is: 1")
	mustSay(t, reply, "n = 2")
	mustSay(t, start("Sizes/1.AreOne"), "<long>", s.at("typed"))
	mustSay(t, start("Twice.DISABLED_Throws"), s.at("throw"))
	mustSay(t, s.OK("continue_execution", nil), "uncaught C++ exception std::runtime_error: no way", s.at("throw"))
}

func TestCatch2AndDoctest(t *testing.T) {
	type build struct {
		framework harness.Framework
		route     route // where it runs without -cpp.all
	}
	builds := map[string]build{"catch2-3": {harness.Catch2V3, onCodeLLDB}, "doctest": {harness.Doctest, onLLDBDAP}}
	if *long {
		builds["catch2-2"] = build{framework: harness.Catch2V2} // it takes as long to compile as all the rest
	}
	for name, build := range builds {
		t.Run(name, func(t *testing.T) {
			routes, names := []route{build.route}, []string{"a*", `-v[0] ~ "é" \ $(x) ?, z`}
			if *long {
				routes, names = allRoutes, append(names, "a", "a, b", "exclude:a", "#7")
			} else {
				t.Parallel()
			}
			onRoutes(t, routes, func(t *testing.T, r route) {
				s := r.begin(t)
				program := s.buildTests("cases.cpp", build.framework)
				mustSay(t, s.Fails("start_debugging", args{"fileFullPath": program, "testName": "Add up"}), `nearest: "adds up"`)
				mustSay(t, s.OK("start_debugging", args{"fileFullPath": program, "testName": "adds up"}), "start of the test", s.at("first"))
				s.failsAt(s.OK("continue_execution", nil), "expect", "5 == 4.*of two")
				s.failsAt(s.OK("continue_execution", nil), "assert", "5 < +0")
				mustSay(t, s.OK("start_debugging", args{"fileFullPath": program, "testName": "sizes"}), "2 instances", s.at("typed"))
				s.failsAt(s.OK("continue_execution", nil), "size", "8 == 1")
				for _, name := range names {
					reply := s.OK("start_debugging", args{"fileFullPath": program, "testName": name, "stopOnEntry": false})
					if ran := regexp.MustCompile(`ran <.*>`).FindAllString(reply, -1); !slices.Equal(ran, []string{"ran <" + name + ">"}) {
						t.Errorf("%s runs %q:\n%s", name, ran, reply)
					}
				}
			})
		})
	}
}

// ctest chooses the arguments, and holds the output back.
func TestAFailedAssertionStopsUnderCTest(t *testing.T) {
	ctest, err := harness.CTest.Path()
	noError(t, err)
	for name, test := range map[string]struct {
		fixture   string
		framework harness.Framework
		route     route
		arguments string
		want      string
	}{
		"googletest": {"googletest.cpp", harness.GoogleTest, onCodeLLDB, "--gtest_filter=Twice.IsSkipped:Twice.PassesNot", "Which is: 5"},
		"doctest":    {"cases.cpp", harness.Doctest, onLLDBDAP, "", "failed: 5 == 4"},
		"catch2":     {"cases.cpp", harness.Catch2V3, onLLDBDAP, `"adds up"`, "--output-on-failure"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := test.route.begin(t)
			program := s.buildTests(test.fixture, test.framework)
			s.write("CTestTestfile.cmake", `add_test(one "`+s.program.Path+`" `+test.arguments+")\n")
			reply := s.OK("start_debugging", args{"fileFullPath": program, "via": []string{ctest}, "stopOnEntry": false})
			mustSay(t, reply, "Stopped: test assertion failed", s.at("expect"), test.want)
		})
	}
}

func TestACatch2CheckThatMayBeFalseIsNoFailure(t *testing.T) {
	s := onLLDBDAP.begin(t)
	program := s.buildTests("cases.cpp", harness.Catch2V3)
	mustSay(t, s.OK("start_debugging", freeRun(program, "tolerates")), "Exited with code 0")
	mustSay(t, s.OK("start_debugging", args{"fileFullPath": program, "testName": "tolerates", "stopOnEntry": false}), "does not fail the test")
}
