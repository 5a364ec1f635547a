package e2e

import (
	"path/filepath"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func init() {
	addScenarios(map[string]func(*script){"inheritance": inheritance})
}

const nothingInherited = "inherited: and no more"

func inheritance(s *script) {
	program := s.build("inherited.c")
	mustSay(s.t, s.say("start_debugging", args{"fileFullPath": program, "stopOnEntry": false}), nothingInherited)
	s.write(".vscode/launch.json", `{"configurations": [{"name": "App", "type": "lldb", "request": "launch", "terminal": "console",
		"program": "${workspaceFolder}/`+program+`"}]}`)
	mustSay(s.t, s.say("start_debugging", args{"configurationName": "App"}), nothingInherited)
}

func TestTheProgramInheritsNothingOfTheSidecars(t *testing.T) {
	sidecar, err := harness.Sidecar()
	noError(t, err)
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t, func(o *harness.AgentOptions) {
			o.Binary, o.Flags = "sh", []string{"-c", `exec env --ignore-signal=HUP,INT,TSTP,TTOU --block-signal=USR1 "$0" 7</dev/null`, sidecar}
		})
		mustSay(t, s.OK("start_debugging", args{"fileFullPath": s.build("inherited.c", "-static"), "stopOnEntry": false}), nothingInherited)

		// What it ignores itself stays ignored: here SIGHUP in a library's constructor, and SIGPIPE before an exec.
		library := filepath.Join(s.folder, "libhangups.so")
		s.gcc(s.folder, s.program.Source, "-shared", "-fPIC", "-DLIBRARY", "-o", library)
		s.gcc(s.folder, s.program.Source, "-Wl,--no-as-needed", library, "-o", "app")
		mustSay(t, s.OK("start_debugging", args{"fileFullPath": "app", "stopOnEntry": false}), "inherited: ignored 1 and no more")
		mustSay(t, s.OK("start_debugging", args{"fileFullPath": "app", "args": []string{"again"}, "stopOnEntry": false}), "inherited: ignored 1 ignored 13 and no more")
	})
}

func TestAFolderThatNobodyAskedForIsNamed(t *testing.T) {
	s := onLLDBDAP.begin(t)
	outside := harness.MustCompile(t, harness.MustWorkspace(t), "arguments.c").Path
	mustSay(t, s.OK("start_debugging", args{"fileFullPath": outside}), "starts in "+filepath.Dir(outside)+",", "workingDirectory")
	mustNotSay(t, s.OK("continue_execution", nil), "starts in")
	mustNotSay(t, s.OK("start_debugging", args{"fileFullPath": outside, "workingDirectory": filepath.Dir(outside)}), "starts in")
}
