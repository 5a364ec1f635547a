package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func init() {
	addScenarios(map[string]func(*script){"env-file": envFile})
}

// In the editor, CodeLLDB reads the file itself. So this holds our reading to its own.
func envFile(s *script) {
	s.write(".vscode/launch.json", `{"configurations": [{"name": "App", "type": "lldb", "request": "launch", "terminal": "console",
		"program": "${workspaceFolder}/`+s.build("variables.c")+`", "envFile": "${workspaceFolder}/.env"}]}`)
	s.write(".env", `X_A="C:\new"
X_B=C:\new
X_C='C:\new'
BASE=a\ b
X_D=$BASE_1/"${BASE}"'$BASE' # why
X_E=1`+"\rX_F=2\r\n")
	mustSay(s.t, s.say("start_debugging", args{"configurationName": "App"}),
		"X_A=C:<10>ew\n", "X_B=C:<10>ew\n", `X_C=C:\new`, "X_D=a b_1/a b$BASE\n", "X_E=1<13>X_F=2", "lone CR", `\n in X_A is a line break`)
	s.write(".env", "X_A=caf\xe9\n")
	mustSay(s.t, s.refused("start_debugging", args{"configurationName": "App"}), "not UTF-8")
}

// It writes to a file all that it was started with, but for what differs between the test, the sidecar and the editor.
const rustReporter = `pub fn report() {
    let mut lines: Vec<String> = std::env::vars()
        .filter(|(name, _)| ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_TARGET_", "DEBUGGERMCP_CARGO", "OUT_DIR", "LD_LIBRARY_PATH", "X_"].iter().any(|start| name.starts_with(start)))
        .map(|pair| format!("{pair:?}"))
        .collect();
    lines.sort();
    lines.push(format!("{:?} {:?}", std::env::current_dir(), std::env::args().skip(1).collect::<Vec<_>>()));
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/report"), lines.join("\n")).unwrap();
}

#[test]
fn reports() {
    report()
}
`

// Both headless adapters get the same plan.
func TestACargoEntryStartsAsCargoWould(t *testing.T) {
	onRoutes(t, []route{onLLDBDAP, inEditor}, func(t *testing.T, r route) { cargoEntries(r.begin(t)) })
}

func cargoEntries(s *script) {
	s.write("Cargo.toml", "[workspace]\nmembers = [\"till é\"]\nresolver = \"2\"\n")
	s.write("till é/Cargo.toml", "[package]\nname = \"till\"\nversion = \"1.2.3\"\nedition = \"2021\"\ndefault-run = \"till\"\n")
	s.write("till é/build.rs", `fn main() { println!("cargo:rustc-env=X_BUILT=yes") }`)
	s.write("till é/src/main.rs", rustReporter+"fn main() { report() }\n")
	s.write("till é/src/bin/other.rs", "fn main() {}\n")
	s.write(".cargo/config.toml", "[env]\nX_CONFIGURED = \"a b\"\n[target.x86_64-unknown-linux-gnu]\nrunner = \"env\"\n")
	cargo, err := harness.Cargo.Path()
	s.must(err)
	takeReport := func() string {
		path := filepath.Join(s.folder, "till é", "report")
		text, err := os.ReadFile(path)
		s.must(err)
		s.must(os.Remove(path))
		return string(text)
	}
	for _, command := range []string{"run -- a", "test --bin=till reports -- --exact"} {
		alone := exec.CommandContext(s.t.Context(), cargo, strings.Fields(command)...)
		alone.Dir, alone.Env = s.folder, append(os.Environ(), "X_ENTRY=1")
		if output, err := alone.CombinedOutput(); err != nil {
			s.t.Fatalf("cargo %s: %v\n%s", command, err, output)
		}
		want := takeReport()
		mustSay(s.t, want, "1.2.3", "X_BUILT", "X_CONFIGURED")

		s.write(".vscode/launch.json", fmt.Sprintf(`{"configurations": [{"name": "Till", "type": "lldb", "request": "launch", "terminal": "console",
			"cargo": ["%s"], "env": {"X_ENTRY": "1"}}]}`, strings.ReplaceAll(command, " ", `", "`)))
		reply := s.OK("start_debugging", args{"configurationName": "Till"})
		mustSay(s.t, reply, "Exited with code 0")
		if got := takeReport(); got != want {
			s.t.Errorf("cargo %s gives the program\n%s\nand the entry\n%s", command, want, got)
		}
		if isTest := strings.HasPrefix(command, "test"); strings.Contains(reply, "starts in "+filepath.Join(s.folder, "till é")) != isTest {
			s.t.Errorf("only a test starts in its package's folder, but cargo %s gives:\n%s", command, reply)
		}
	}
}

func TestACppdbgEntry(t *testing.T) {
	onRoutes(t, []route{onCodeLLDB, onLLDBDAP, onGDB}, func(t *testing.T, r route) {
		s := r.begin(t)
		program := s.build("streams.c", "-fdebug-prefix-map="+s.folder+"=/ci/work")
		s.write("run é/in $x.txt", "one\n")
		start := func(keys string, breakpoints ...string) string {
			s.write(".vscode/launch.json", `{"configurations": [{"name": "App", "type": "cppdbg", "request": "launch", "MIMode": "gdb",
				"program": "${workspaceFolder}/`+program+`", "cwd": "${workspaceFolder}/run é", `+keys+`}]}`)
			return s.OK("start_debugging", args{"configurationName": "App", "breakpoints": breakpoints})
		}
		holds := func(name, want string) {
			t.Helper()
			if got, err := os.ReadFile(filepath.Join(s.folder, "run é", name)); string(got) != want {
				t.Errorf("%s has %q, %v, want %q", name, got, err, want)
			}
		}
		s.write("run é/out", "a longer text than the program writes\n")
		mustSay(t, start(`"args": ["a", "<", "in $x.txt", ">out", "2>", "errors"]`), "Exited with code 0", "run é/out")
		holds("out", "1 argument\none\n")
		holds("errors", "error\n")
		mustSay(t, start(`"args": ["<", "in $x.txt", ">>", "out", "2>&1"]`), "Exited with code 0", "run é/out")
		holds("out", "1 argument\none\n0 arguments\nerror\none\n")
		if r != onGDB {
			mustSay(t, start(`"sourceFileMap": {"/ci/work": "${workspaceFolder}"}`, s.at("copy")), "main at "+s.at("copy"), "getchar()")
		}
	})
}
