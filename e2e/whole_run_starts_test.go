package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	scaling = `int count;
int scale(int v) {
    count++;
    return v * 2;
}
`
	printsScaled = `#include <stdio.h>
int scale(int);
int main(int argc, char **argv) {
    if (argc > 1) puts("given");
    printf("%d\n", scale(3));
}
`
	// Its constructor loads the library that the environment names.
	loadsEarly = `#include <dlfcn.h>
#include <stdlib.h>
int (*scale)(int);
__attribute__((constructor)) static void load(void) { scale = dlsym(dlopen(getenv("PLUGIN"), RTLD_NOW), "scale"); }
int main(void) { return scale(3); }
`
	loadsLate = `#include <dlfcn.h>
int main(void) {
    int (*scale)(int) = dlsym(dlopen("bad/libscale.so", RTLD_NOW), "scale");
    return scale(scale(3));
}
`
	runsItself = `#include <unistd.h>
int main(int argc, char **argv) {
    if (argc == 1) execl(argv[0], argv[0], "again", NULL);
    return scale(3);
}
`
	// Each write is the last statement of its function. With an argument, the function that follows save is hot too.
	writesLast = `#include <stdlib.h>
int limit, saved;
void save(long n) {
    if (n == 200000)
        saved = limit;
}
void configure(int n) {
    limit = n;
}
int main(int argc, char **argv) {
    for (long n = 0; n < 300000; n++) {
        if (n == 0 || argc > 1) configure(7);
        save(n);
    }
    abort();
}
`
)

// compileC writes a program, and builds it beside its source.
func (s *script) compileC(name, text string, flags ...string) string {
	s.t.Helper()
	s.write(name+".c", text)
	s.gcc(s.folder, append([]string{name + ".c", "-o", name}, flags...)...)
	return name
}

// buildLibraries makes a bad and a good build of one library, whose code differs in length.
func (s *script) buildLibraries() (bad, good string) {
	s.t.Helper()
	s.compileC("bad/libscale.so", scaling, "-shared", "-fPIC")
	s.compileC("good/libscale.so", "int two(void) { return 2; }\n"+strings.Replace(scaling, "* 2", "+ two()", 1), "-shared", "-fPIC")
	return filepath.Join(s.folder, "bad"), filepath.Join(s.folder, "good")
}

// Each begins its session in another way, and then has the program run again.
var startsOfSecondRuns = map[string]func(*script){
	"another-build-of-a-library": func(s *script) {
		bad, good := s.buildLibraries()
		s.OK("start_debugging", args{"fileFullPath": s.compileC("app", printsScaled, "-Lbad", "-lscale"), "env": []string{"LD_LIBRARY_PATH=" + bad}})
		mustSay(s.t, s.OK("compare_runs", args{"env": []string{"LD_LIBRARY_PATH=" + good}}), "good run returned scale(3) = 5", "good run: 5")
	},
	"a-library-that-the-input-chooses": func(s *script) {
		bad, good := s.buildLibraries()
		s.OK("start_debugging", args{"fileFullPath": s.compileC("app", loadsEarly), "env": []string{"PLUGIN=" + bad + "/libscale.so"}})
		reply := s.OK("compare_runs", args{"env": []string{"PLUGIN=" + good + "/libscale.so"}})
		mustSay(s.t, reply, "two at", "only functions were compared", "the good run exited with code 5")
	},
	"a-library-that-loads-late": func(s *script) {
		s.buildLibraries()
		s.OK("start_debugging", args{"fileFullPath": s.compileC("app", loadsLate), "breakpoints": []string{"bad/libscale.so.c:4 if v == 6"}})
		mustSay(s.t, s.OK("go_back", args{"to": "main"}), "pass 1 of main")
		mustSay(s.t, s.OK("continue_execution", nil), "Stopped: breakpoint", "v = 6")
		s.OK("clear_all_breakpoints", nil)
		mustSay(s.t, s.OK("restart_debugging", nil), "at the start of main")
	},
	"a-source-file-that-has-exited": func(s *script) {
		s.write("app.c", scaling+printsScaled)
		mustSay(s.t, s.OK("start_debugging", freeRun("app.c", "x")), "Exited with code 0")
		mustSay(s.t, s.OK("compare_runs", args{"args": []string{}}), "this run: given")
		s.write("app.c", "wrong")
		s.Fails("restart_debugging", nil)
		mustSay(s.t, s.Fails("compare_runs", nil), "has not run its program")
	},
	"a-write-before-a-closing-brace": func(s *script) {
		s.OK("start_debugging", freeRun(s.compileC("app", writesLast)))
		mustSay(s.t, s.OK("go_back", args{"write": "saved"}), "n = 200000")
		mustSay(s.t, s.OK("go_back", args{"write": "limit"}), "Old: 0, new: 7, written by configure")
	},
	"a-closing-brace-before-a-hot-function": func(s *script) {
		onlyInLongMode(s.t)
		s.OK("start_debugging", args{"fileFullPath": s.compileC("app", writesLast), "args": []string{"hot"}, "breakpoints": []string{"app.c:5"}})
		s.OK("step_over", nil)
		mustSay(s.t, s.OK("go_back", args{"to": "main", "timeoutSeconds": 15}), "Unfinished", "call step_over, and ask again")
		s.OK("step_over", nil)
		mustSay(s.t, s.OK("go_back", args{"to": "main"}), "pass 1 of main")
	},
	"an-origin-that-ended-long-ago": func(s *script) {
		onlyInLongMode(s.t)
		s.write("app.c", scaling+printsScaled)
		s.OK("start_debugging", args{"fileFullPath": "app.c", "breakpoints": []string{"app.c:4"}})
		mustSay(s.t, s.OK("go_back", args{"to": "scale"}), "Session s2")
		s.OK("stop_debugging", args{"session": "s1"})
		other := s.compileC("other", scaling+printsScaled)
		for range 10 {
			s.OK("start_debugging", freeRun(other))
		}
		mustSay(s.t, s.OK("go_back", args{"to": "main", "session": "s2"}), "pass 1 of main")
	},
	"an-exec": func(s *script) {
		s.compileC("app", scaling+printsScaled)
		wrapper := s.compileC("wrapper", "#include <unistd.h>\nint main(void) { execl(\"app\", \"app\", NULL); }\n")
		mustSay(s.t, s.OK("start_debugging", args{"fileFullPath": wrapper, "breakpoints": []string{"app.c:4"}}), "v = 3")
		mustSay(s.t, s.Fails("go_back", args{"write": "count"}), "wrapper has become app by an exec")
	},
	"an-exec-of-itself": func(s *script) {
		s.OK("start_debugging", args{"fileFullPath": s.compileC("app", scaling+runsItself), "breakpoints": []string{"app.c:4"}})
		mustSay(s.t, s.Fails("find_writes", args{"expression": "count"}), "starts itself again by an exec")
	},
	"a-source-map":          func(s *script) { followsSourceMap(s, "/elsewhere") },
	"a-relative-source-map": func(s *script) { followsSourceMap(s, ".") },
	"breaking-on-throws": func(s *script) {
		s.OK("start_debugging", args{"fileFullPath": s.build("throws.cpp"), "breakOnThrow": true, "stopOnEntry": false})
		s.OK("continue_execution", nil)
		mustSay(s.t, s.OK("go_back", args{"to": "main"}), "in the past")
		mustSay(s.t, s.OK("continue_execution", nil), "no answer in time")
	},
	"an-entrys-environment": func(s *script) {
		s.write(".vscode/launch.json", `{"configurations": [{"name": "App", "type": "lldb", "request": "launch", "env": {"A": "1"},
			"program": "`+s.compileC("app", scaling+printsScaled)+`"}]}`)
		s.OK("start_debugging", args{"configurationName": "App"})
		mustSay(s.t, s.OK("compare_runs", args{"env": []string{}}), "entry's variables stay")
	},
}

func followsSourceMap(s *script, built string) {
	source := s.write("src/app.c", scaling+printsScaled)
	s.gcc(filepath.Dir(source), "app.c", "-o", "app", "-fdebug-prefix-map="+filepath.Dir(source)+"="+built)
	s.OK("start_debugging", args{"fileFullPath": "src/app", "args": []string{"x"}, "sourceMap": []string{built + "=src"}})
	mustSay(s.t, s.OK("trace_calls", args{"functions": []string{source}, "until": "app.c:4"}), "scale(3)")
	mustSay(s.t, s.OK("disassemble", nil), "app.c:4  return v * 2;")
	mustSay(s.t, s.OK("find_writes", args{"expression": "count"}), "by scale at src/app.c:3", "Last write: count++;")
	mustSay(s.t, s.OK("compare_runs", args{"args": []string{}}), `src/app.c:9: if (argc > 1) puts("given");`)
}

func TestSecondRunsOfEachKindOfStart(t *testing.T) {
	t.Parallel()
	for name, play := range startsOfSecondRuns {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onRoutes(t, headlessRoutes, func(t *testing.T, r route) { play(r.begin(t)) })
		})
	}
}

func TestBuildsAreRemovedWithTheirSessions(t *testing.T) {
	t.Parallel()
	temporary, awaitEmpty := ownTemporary(t)
	s := onCodeLLDB.begin(t, temporary)
	s.write("app.c", scaling+printsScaled)
	first := capture(t, s.OK("start_debugging", args{"fileFullPath": "app.c"}), `-> "(.*)"`)
	s.OK("restart_debugging", nil)
	if _, err := os.Stat(first); err == nil {
		t.Errorf("the restart has left %s", first)
	}
	s.must(s.Close())
	awaitEmpty()
}

const rustTests = `fn check(loud: bool) {
    if loud {
        println!("loud");
    }
}
#[test]
fn chosen() {
    check(std::env::var("LOUD").is_ok());
}
#[test]
fn other() {
    check(false);
}
`

func TestEachRunOfAComparisonIsOfTheSameTest(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.write("checks.rs", rustTests)
		start := args{"fileFullPath": "checks.rs", "testName": "chosen", "args": []string{"--nocapture", "--test-threads", "1"}, "breakpoints": []string{"checks.rs:5"}}
		mustSay(t, s.OK("start_debugging", start), "loud = false")
		mustSay(t, s.OK("compare_runs", args{"env": []string{"LOUD=1"}}), "Only the good run reached", "checks.rs:3")
		mustSay(t, s.OK("go_back", args{"to": "checks.rs:8"}), "in the past")
		mustSay(t, s.OK("compare_runs", args{"args": []string{"--nocapture"}}), "The runs do not differ")
	})
}

func TestGoingBackLeavesAnEntrysOutputFileAlone(t *testing.T) {
	t.Parallel()
	s := onLLDBDAP.begin(t)
	s.write(".vscode/launch.json", `{"configurations": [{"name": "App", "type": "lldb", "request": "launch", "stdio": [null, "log"],
		"program": "`+s.build("calls/past.c")+`"}]}`)
	mustSay(t, s.OK("start_debugging", args{"configurationName": "App", "workingDirectory": "calls"}), "workingDirectory was not used")
	mustSay(t, s.OK("go_back", args{"to": "configure"}), "in the past")
	mustSay(t, s.OK("get_output", nil), "This run's is discarded")
}
