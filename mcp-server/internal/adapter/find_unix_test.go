//go:build unix

package adapter

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home"
)

const unpacked = "tmp/codelldb-extract/extension/adapter/codelldb"

func extension(editor, version string) string {
	return "home/" + editor + "/extensions/vadimcn.vscode-lldb-" + version + "/adapter/codelldb"
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// machine makes a folder with these programs in it, and points the whole search there.
func machine(t *testing.T, programs ...string) (root string) {
	root = t.TempDir()
	for _, program := range programs {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, program)), 0o700))
		must(t, os.WriteFile(filepath.Join(root, program), nil, 0o700))
	}
	t.Chdir(root)
	t.Setenv("HOME", root+"/home")
	t.Setenv("HOMEBREW_PREFIX", root+"/brew")
	t.Setenv("TMPDIR", root+"/tmp")
	t.Setenv("PATH", "relative:"+root+"/bin:"+root+"/bin2")
	return root
}

func TestFindSearchOrder(t *testing.T) {
	installed := extension(".vscode", "1.11.8")
	tests := []struct {
		title, name, override string
		// programs lists the one that must be found first.
		programs []string
		want     *Profile
	}{
		{"the override is first", "", "own/lldb-dap-20", []string{"own/lldb-dap-20", installed, "bin/codelldb", unpacked}, LLDBDAP},
		{"an override may be a name on PATH", "", "lldb-dap-20", []string{"bin/lldb-dap-20", "bin/lldb-dap-22", installed}, LLDBDAP},
		{"a wrapper is taken for CodeLLDB", "", "own/run.sh", []string{"own/run.sh"}, CodeLLDB},
		{"unless its name says otherwise", "", "own/my-lldb-dap.sh", []string{"own/my-lldb-dap.sh"}, LLDBDAP},
		{"a name passes over another kind's override", "lldb-dap", "own/codelldb", []string{"bin/lldb-dap", "own/codelldb", installed}, LLDBDAP},
		{"extensions come before PATH", "", "", []string{installed, "bin/codelldb", "bin/lldb-dap", unpacked}, CodeLLDB},
		{"versions compare as numbers", "", "", []string{installed, extension(".vscode", "1.9.2")}, CodeLLDB},
		{"the newest of any editor", "", "", []string{extension(".cursor", "1.12.0-linux-x64"), installed, extension(".windsurf", "1.10.0")}, CodeLLDB},
		{"an extension without its adapter", "", "", []string{installed, "home/.vscode/extensions/vadimcn.vscode-lldb-2.0.0/README"}, CodeLLDB},
		{"CodeLLDB first on PATH", "", "", []string{"bin2/codelldb", "bin/lldb-dap-22"}, CodeLLDB},
		{"the newest versioned name", "", "", []string{"bin2/lldb-dap-22", "bin/lldb-dap-9", "bin/lldb-dap-20"}, LLDBDAP},
		{"an unknown version before an old one", "", "", []string{"bin2/lldb-dap", "bin/lldb-dap-19"}, LLDBDAP},
		{"PATH's order among equals", "", "", []string{"bin/lldb-dap", "bin2/lldb-dap"}, LLDBDAP},
		{"similar names are not adapters", "", "", []string{"bin2/lldb-dap", "bin/codelldb-launch", "bin/lldb-dap-test"}, LLDBDAP},
		{"PATH comes before the temporary folder", "", "", []string{"bin/lldb-dap", unpacked}, LLDBDAP},
		{"PATH comes before Homebrew", "", "", []string{"bin/lldb-dap", "brew/opt/llvm/bin/lldb-dap"}, LLDBDAP},
		{"Homebrew's current formula first", "", "", []string{"brew/opt/llvm/bin/lldb-dap", "brew/opt/llvm@20/bin/lldb-dap", "bin/gdb"}, LLDBDAP},
		{"then its newest", "", "", []string{"brew/opt/llvm@21/bin/lldb-dap", "brew/opt/llvm@18/bin/lldb-dap", "brew/opt/llvm/bin/clang"}, LLDBDAP},
		{"a relative PATH entry is ignored", "", "", []string{unpacked, "relative/codelldb"}, CodeLLDB},
	}
	for _, test := range tests {
		t.Run(test.title, func(t *testing.T) {
			want := filepath.Join(machine(t, test.programs...), test.programs[0])
			got, err := Find(test.name, test.override)
			must(t, err)
			if got.Path != want || got.Profile != test.want {
				t.Errorf("found %s at %s, want %s at %s", got.Name, got.Path, test.want.Name, want)
			}
		})
	}
}

func TestFindAsksXcrun(t *testing.T) {
	const inXcode = "Xcode 16.app/Contents/Developer/usr/bin/lldb-dap"
	root := machine(t, inXcode, "bin/xcrun", "bin/xcode-select")
	script := func(name, text string) { must(t, os.WriteFile("bin/"+name, []byte("#!/bin/sh\n"+text), 0o700)) }
	script("xcrun", `echo >asked; [ "$*" = "--find lldb-dap" ] && echo "`+root+"/"+inXcode+`"`)

	script("xcode-select", "exit 2")
	if got, err := Find("", ""); err == nil || isFile("bin/asked") {
		t.Errorf("with no developer tools, Find = %+v, %v, and must not run xcrun", got, err)
	}
	script("xcode-select", "echo /Library/Developer/CommandLineTools")
	if got, err := Find("", ""); err != nil || got.Profile != LLDBDAP || got.Path != filepath.Join(root, inXcode) {
		t.Errorf("Find = %+v, %v, want Xcode's lldb-dap", got, err)
	}
	script("xcrun", "echo 'xcrun: error: unable to find utility' >&2; exit 72") // before Xcode 16
	if _, err := Find("", ""); err == nil || !strings.Contains(err.Error(), "brew install llvm") {
		t.Errorf("Find fails with %v, want the way to install one", err)
	}
}

func TestFindKnowsAnOverrideByItsTarget(t *testing.T) {
	machine(t, "own/lldb-dap")
	must(t, os.Symlink("own/lldb-dap", "debugger"))
	if got, err := Find("", "./debugger"); err != nil || got.Profile != LLDBDAP {
		t.Errorf("Find = %+v, %v, want lldb-dap", got, err)
	}
}

func TestFindPassesOverLLDBVSCode(t *testing.T) {
	machine(t, "bin/lldb-vscode-14", "own/lldb-dap")
	for _, override := range []string{"", "lldb-vscode-14"} {
		if _, err := Find("", override); err == nil || !strings.Contains(err.Error(), "bin/lldb-vscode-14 is from before LLDB 18") {
			t.Errorf("with the override %q, Find fails with %v", override, err)
		}
	}
	must(t, os.Symlink("../own/lldb-dap", "bin/lldb-vscode-18"))
	if got, err := Find("", ""); err != nil || filepath.Base(got.Path) != "lldb-vscode-18" {
		t.Errorf("Find = %+v, %v, want the link to lldb-dap", got, err)
	}
}

func TestFindErrors(t *testing.T) {
	machine(t, "bin/codelldb")
	must(t, os.Chmod("bin/codelldb", 0o600))
	for _, test := range []struct{ name, override, want string }{
		{"", "", "code --install-extension vadimcn.vscode-lldb"},
		{"", "", "or set DEBUGGERMCP_ADAPTER"},
		{"lldb-dap", "", "no debug adapter was found; install LLDB 18"},
		{"/bin/sh", "", "a path belongs in DEBUGGERMCP_ADAPTER"},
		{"", "own/missing", "DEBUGGERMCP_ADAPTER is own/missing, which cannot be run"},
		{"", "bin/codelldb", "permission denied"},
	} {
		if _, err := Find(test.name, test.override); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("Find(%q, %q) fails with %v, want %q", test.name, test.override, err, test.want)
		}
	}
}

func TestFindTrustsOnlyAPrivateTemporaryFolder(t *testing.T) {
	const folder = "tmp/codelldb-extract"
	machine(t, unpacked)
	for mode, trusted := range map[fs.FileMode]bool{0o700: true, 0o755: true, 0o775: false, 0o757: false, 0o777 | fs.ModeSticky: false} {
		must(t, os.Chmod(folder, mode))
		if _, err := Find("", ""); (err == nil) != trusted {
			t.Errorf("with mode %s, Find returns %v; trusted should be %t", mode, err, trusted)
		}
	}
	must(t, os.Chmod(folder, 0o700))

	// Only root could give the folder away, so the owner is changed in what Stat said.
	info, err := os.Stat(folder)
	must(t, err)
	info.Sys().(*syscall.Stat_t).Uid++
	if home.OnlyUserWrites(info) {
		t.Error("another user's folder is trusted")
	}

	must(t, os.Rename(folder, "tmp/elsewhere"))
	must(t, os.Symlink("elsewhere", folder))
	if got, err := Find("", ""); err == nil {
		t.Errorf("found %s through a link, which anyone could have made", got.Path)
	}
}
