package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const executable = "/opt/my tools/debugger-mcp"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newRequest keeps every path within the test's folders.
func newRequest(t *testing.T, name string) Request {
	for _, variable := range []string{"XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(variable, "")
	}
	home := t.TempDir()
	return Request{Client: name, Executable: executable, Workspace: t.TempDir(), Folders: Folders{home, filepath.Join(home, "config")}}
}

func placeOf(r Request) place { return must(findClient(r.Client, r.Folders)).place(r) }

func removal(r Request) Request { r.Remove = true; return r }

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := replaceFile(path, text, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func run(t *testing.T, r Request) *Plan {
	t.Helper()
	plan, err := NewPlan(r)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range plan.Changes {
		if err := change.Apply(); err != nil {
			t.Fatal(err)
		}
	}
	return plan
}

func TestRemovalLeavesNothingBehind(t *testing.T) {
	for _, c := range clients(Folders{}) {
		for _, user := range []bool{false, true} {
			r := newRequest(t, c.name)
			r.User = user
			if !user && c.project.configs == nil {
				if _, err := NewPlan(r); err == nil || !strings.Contains(err.Error(), "add --user") {
					t.Errorf("%s for a project: %v", c.name, err)
				}
				continue
			}
			if first, second := run(t, r), run(t, r); len(first.Changes) == 0 || len(second.Changes) > 0 {
				t.Errorf("%s made %d changes, then %d", c.name, len(first.Changes), len(second.Changes))
			}
			run(t, removal(r))
			if left := append(must(os.ReadDir(r.Workspace)), must(os.ReadDir(r.Folders.Home))...); len(left) > 0 {
				t.Errorf("%s left %v", c.name, left)
			}
		}
	}
}

// Each file gets the entry in its own layout, and comes back byte for byte.
func TestAddingAndRemoving(t *testing.T) {
	const table = "[mcp_servers.debugger]\ncommand = CMD\nargs = []"
	cases := map[string]struct{ client, before, after string }{
		"tabs and comments": {"gemini",
			"// mine\n{\n\t\"mcpServers\": {\n\t\t\"z\": {} // last\n\t},\n\t\"a\": 1\n}\n// end",
			"// mine\n{\n\t\"mcpServers\": {\n\t\t\"z\": {}, // last\n\t\t\"debugger\": {\n\t\t\t\"command\": CMD,\n\t\t\t\"args\": []\n\t\t}\n\t},\n\t\"a\": 1\n}\n// end"},
		"trailing commas": {"zed",
			"{\n \"a\": 1,\n}\n",
			"{\n \"a\": 1,\n \"context_servers\": {\n  \"debugger\": {\n   \"command\": CMD,\n   \"args\": []\n  }\n },\n}\n"},
		"one line": {"vscode",
			`{"servers":{"z":{}}}`,
			`{"servers":{"z":{}, "debugger": {"type": "stdio", "command": CMD, "args": []}}}`},
		"only a comment": {"opencode",
			"{\n  \"mcp\": {\n    // none\n  }\n}",
			"{\n  \"mcp\": {\n    // none\n    \"debugger\": {\n      \"type\": \"local\",\n      \"command\": [CMD]\n    }\n  }\n}"},
		"other tables":     {"codex", "# mine\n[mcp_servers.z]\ncommand = 'z' # z\n", "# mine\n[mcp_servers.z]\ncommand = 'z' # z\n\n" + table + "\n"},
		"no last line end": {"codex", "# mine\na = 1", "# mine\na = 1\n\n" + table},
		"table in a string": {"codex",
			"a = '''\n[mcp_servers.debugger]\n'''\n", "a = '''\n[mcp_servers.debugger]\n'''\n\n" + table + "\n"},
	}
	asWindowsSaves := func(text string) string { return byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") }
	for name, c := range cases {
		for _, saved := range []func(string) string{strings.Clone, asWindowsSaves} {
			t.Run(name, func(t *testing.T) {
				r := newRequest(t, c.client)
				r.User = true
				path := write(t, placeOf(r).configs[0], saved(c.before))
				run(t, r)
				if got, want := read(path), saved(strings.ReplaceAll(c.after, "CMD", quote(executable))); got != want {
					t.Errorf("got\n%q, want\n%q", got, want)
				}
				run(t, removal(r))
				if got := read(path); got != saved(c.before) {
					t.Errorf("removal left %q", got)
				}
			})
		}
	}
}

func TestAnOldEntryKeepsTheUsersAdditions(t *testing.T) {
	cases := map[string]struct{ client, before, after, removed string }{
		"json": {"cursor",
			`{"mcpServers": {"debugger": {"env": {"A": "1"}, /* why */ "command": "C:\\debugger-mcp.exe", "args": ["--workspace=x", "--show-secrets"]}, "z": {}}}`,
			`{"mcpServers": {"debugger": {"env": {"A": "1"}, /* why */ "command": CMD, "args": ["--workspace", DIR, "--show-secrets"]}, "z": {}}}`,
			`{"mcpServers": { "z": {}}}`},
		"after a line comment": {"roo",
			"{\"mcpServers\": {\"z\": {}, // z\n\"debugger\": {\"command\": \"debugger-mcp\"}}}",
			"{\"mcpServers\": {\"z\": {}, // z\n\"debugger\": {\"command\": CMD}}}",
			"{\"mcpServers\": {\"z\": {} // z\n}}"},
		"toml tables": {"codex",
			"[mcp_servers.\"debugger\"]\nargs = [\n  '--show-secrets',\n]\ncommand = 'debugger-mcp' # why\n\n[mcp_servers.debugger.env]\nA = '1'\n\n# z\n[z]\n",
			"[mcp_servers.\"debugger\"]\nargs = [\"--show-secrets\", \"--workspace\", DIR]\ncommand = CMD # why\n\n[mcp_servers.debugger.env]\nA = '1'\n\n# z\n[z]\n",
			"# z\n[z]\n"},
		"toml dotted keys": {"codex",
			"[mcp_servers]\n  debugger.command = 'debugger-mcp'\n  z.command = 'z'\n",
			"[mcp_servers]\n  debugger.command = CMD\n  debugger.args = [\"--workspace\", DIR]\n  z.command = 'z'\n",
			"[mcp_servers]\n  z.command = 'z'\n"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			r := newRequest(t, c.client)
			path := write(t, placeOf(r).configs[0], c.before)
			run(t, r)
			if got, want := read(path), strings.NewReplacer("CMD", quote(executable), "DIR", quote(r.Workspace)).Replace(c.after); got != want {
				t.Errorf("got\n%q, want\n%q", got, want)
			}
			run(t, removal(r))
			if got := read(path); got != c.removed {
				t.Errorf("removal left %q", got)
			}
		})
	}
}

func TestFaultyFilesAreRefused(t *testing.T) {
	for _, c := range []struct{ client, text, want string }{
		{"cursor", "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{"cursor", "\n[]", "line 2: the file must be an object"},
		{"cursor", "{\n\"mcpServers\": null}", `line 2: "mcpServers" must be an object`},
		{"cursor", "{\"mcpServers\": {},\n\"mcpServers\": {}}", `line 2: "mcpServers" is there twice`},
		{"cursor", `{"mcpServers": {"debugger": {"args": "x"}}}`, `line 1: "args" must be a list`},
		{"cursor", `{"mcpServers": {"debugger": {"command": "npx"}}}`, "does not start debugger-mcp"},
		{"opencode", `{"mcp": {"debugger": {"url": "x"}}}`, "does not start debugger-mcp"},
		{"codex", "a = 1\nb = \n", "line 2"},
		{"codex", "a = 1\na = 2\n", "line 2"},
		{"codex", "mcp_servers = { z = { command = 'z' } }\n", "inline table"},
	} {
		r := newRequest(t, c.client)
		path := write(t, placeOf(r).configs[0], c.text)
		if _, err := NewPlan(r); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestMixedLineEndsComeBack(t *testing.T) {
	const text = "a = 1\r\nb = 2\n"
	r := newRequest(t, "codex")
	path := write(t, placeOf(r).configs[0], text)
	run(t, r)
	run(t, removal(r))
	if got := read(path); got != text {
		t.Errorf("removal left %q", got)
	}
}

func TestLinksAndModesStay(t *testing.T) {
	r := newRequest(t, "claude-code")
	target, link := filepath.Join(r.Folders.Home, "dotfile"), placeOf(r).configs[0]
	if replaceFile(target, "{}\n", 0o640) != nil || os.Symlink(target, link) != nil {
		t.Fatal("could not make the link")
	}
	run(t, r)
	if must(os.Lstat(link)).Mode()&fs.ModeSymlink == 0 || must(os.Stat(target)).Mode() != 0o640 || !strings.Contains(read(target), executable) {
		t.Errorf("the link or the mode is lost, or the target is %q", read(target))
	}
	run(t, removal(r))
	if got := read(link); got != "{}\n" {
		t.Errorf("removal left %q", got)
	}
}

func TestAFileThatChangedMeanwhileIsNotOverwritten(t *testing.T) {
	plan := must(NewPlan(newRequest(t, "claude-code")))
	path := write(t, plan.Changes[0].Path(), `{"new": 1}`)
	if err := plan.Changes[0].Apply(); err == nil || read(path) != `{"new": 1}` {
		t.Errorf("the file is %q (%v)", read(path), err)
	}
}

func TestTheSkill(t *testing.T) {
	codex := newRequest(t, "codex")
	vscode := codex
	vscode.Client = "vscode"
	path := write(t, filepath.Join(placeOf(codex).skills, "debug-live", "SKILL.md"), stamped("an older version\n"))
	run(t, codex)
	if !strings.HasPrefix(read(path), "---\nname: debug-live") {
		t.Errorf("an old copy became %q", read(path))
	}
	run(t, vscode)
	if notes := run(t, removal(codex)).Notes; !slices.Equal(notes, []string{path + " stays, because vscode uses it too."}) {
		t.Errorf("the notes are %q", notes)
	}
	edited := read(path) + "My own rule.\n"
	write(t, path, edited)
	run(t, vscode)
	run(t, removal(vscode))
	if read(path) != edited {
		t.Error("the user's edit is lost")
	}
}
