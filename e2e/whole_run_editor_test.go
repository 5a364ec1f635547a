package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// Its output depends on its folder, and its total on its input if it is given an argument.
const addsUp = `#include <stdio.h>
#include <unistd.h>
int total;
int main(int argc, char **argv) {
    int n = 1;
    printf("in %s\n", getcwd(NULL, 0));
    fprintf(stderr, "an error\n");
    if (argc > 1) scanf("%d", &n);
    total += n;
    return 0;
}
`

// awaitRestart has the person restart a stopped session, and returns once the agent has heard of that.
func (s *script) awaitRestart() {
	s.t.Helper()
	s.person.AwaitStop()
	s.person.RunCommand("Debug: Restart")
	harness.MustAwait(s.t, "the news of the restart", func() error {
		if !strings.Contains(s.OK("list_breakpoints", nil), "restarted") {
			return errNotYet
		}
		return nil
	})
}

func TestSecondRunsOfThePersonsLaunch(t *testing.T) {
	s, laterAgent := inEditor.beginWithDoomed(t, func(*harness.AgentOptions) {})
	build := func(text string) { s.compileC("app", text, "-fdebug-prefix-map="+s.folder+"=/elsewhere") }
	build(addsUp)
	launch := harness.LLDB("${workspaceFolder}/app").With("terminal", "integrated").With("stdio", []any{nil, nil, "/dev/null"}).
		With("sourceMap", args{"/elsewhere": "${workspaceFolder}"})
	delete(launch, "cwd")
	s.person.SetBreakpoint(harness.Location{File: filepath.Join(s.folder, "app.c"), Line: 10})
	s.person.Debug(launch)
	s.OK("restart_debugging", nil)
	mustSay(t, s.OK("find_writes", args{"expression": "total"}), "total = 1, after 1 write", "same output", "Last write: total += n;")

	build(strings.Replace(addsUp, "n = 1", "n = 2", 1))
	s.awaitRestart()
	mustSay(t, s.OK("wait_for_stop", nil), "n = 2")
	mustSay(t, s.OK("find_writes", args{"expression": "total"}), "total = 2, after 1 write", "same output")
	later, _ := laterAgent()
	if output := later.OK("get_output", nil); strings.Count(output, "in /") != 1 {
		t.Errorf("want one run's output:\n%s", output)
	}
}

func TestASecondRunGetsTheInputSinceThePersonsRestart(t *testing.T) {
	onlyInLongMode(t)
	s := inEditor.begin(t)
	s.OK("start_debugging", args{"fileFullPath": s.compileC("app", addsUp), "args": []string{"read"}, "breakpoints": []string{"app.c:10"}, "timeoutSeconds": 0})
	s.awaitOutput("an error", "(error)")
	mustSay(t, s.OK("send_input", args{"text": "100\n", "timeoutSeconds": 45}), "n = 100")
	s.awaitRestart()
	mustSay(t, s.OK("send_input", args{"text": "5\n", "timeoutSeconds": 45}), "n = 5")
	mustSay(t, s.OK("find_writes", args{"expression": "total"}), "total = 5, after 1 write")
}

func TestASecondRunFollowsARestartWhoseTaskBuilds(t *testing.T) {
	onlyInLongMode(t)
	s := inEditor.begin(t)
	s.write(".vscode/tasks.json", `{"version": "2.0.0", "tasks": [{"label": "build", "type": "shell", "command": "gcc -g app.c -o app", "problemMatcher": []}]}`)
	s.compileC("app", addsUp)
	s.person.SetBreakpoint(harness.Location{File: filepath.Join(s.folder, "app.c"), Line: 10})
	s.person.Debug(harness.LLDB("${workspaceFolder}/app").With("preLaunchTask", "build"))
	s.OK("restart_debugging", nil)
	mustSay(t, s.OK("go_back", args{"write": "total"}), "Old: 0, new: 1")
}
