package adapter

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// Installed is an adapter on this machine.
type Installed struct {
	*Profile
	Path string
}

// A kind is an adapter that can run headless.
type kind struct {
	profile *Profile
	// program matches its executable's name, less any version or .exe.
	program *regexp.Regexp
	install string
}

var kinds = []kind{
	{CodeLLDB, regexp.MustCompile(`^codelldb$`), "install the CodeLLDB extension (`code --install-extension vadimcn.vscode-lldb`)"},
	{LLDBDAP, regexp.MustCompile(`^lldb-(dap|vscode)$`), "install LLDB 20 or later (`apt install lldb-22`, `brew install llvm`)"},
}

var (
	versionSuffix = regexp.MustCompile(`(-[\d.]+)?(\.exe)?$`)
	digits        = regexp.MustCompile(`\d+`)
	// editorHomes hold the extensions folders of VS Code and its forks.
	editorHomes = []string{".vscode", ".vscode-server", ".vscode-insiders", ".vscode-server-insiders", ".vscode-oss", ".vscodium-server",
		".cursor", ".cursor-server", ".windsurf", ".windsurf-server", ".local/share/code-server", ".var/app/com.visualstudio.code/data/vscode"}
)

// Find returns the first adapter of the given name, or of any for an empty name.
// override is the value of DEBUGGERMCP_ADAPTER.
func Find(name, override string) (Installed, error) {
	var wanted, remedies, names []string
	for _, k := range kinds {
		if names = append(names, k.profile.Name); name == "" || name == k.profile.Name {
			wanted, remedies = append(wanted, k.profile.Name), append(remedies, k.install)
		}
	}
	if len(wanted) == 0 {
		return Installed{}, fmt.Errorf("there is no adapter %.60q; use one of %s (a path belongs in DEBUGGERMCP_ADAPTER)", name, strings.Join(names, ", "))
	}
	if override != "" {
		chosen, err := fromOverride(override)
		if err != nil || slices.Contains(wanted, chosen.Name) {
			return chosen, err
		}
	}
	for _, search := range []func() []string{inExtensions, onPath, inTemporaryFolder} {
		paths := search()
		for _, wantedName := range wanted {
			for _, path := range paths {
				if profile := identify(path); profile != nil && profile.Name == wantedName && isExecutable(path) {
					return Installed{profile, path}, nil
				}
			}
		}
	}
	return Installed{}, fmt.Errorf("no debug adapter was found; %s, or set DEBUGGERMCP_ADAPTER to an adapter's executable", strings.Join(remedies, ", or "))
}

func fromOverride(override string) (Installed, error) {
	path, err := exec.LookPath(override)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return Installed{}, fmt.Errorf("DEBUGGERMCP_ADAPTER is %s, which cannot be run (%w); correct it or unset it", override, errors.Unwrap(err))
	}
	resolved, _ := filepath.EvalSymlinks(path)
	for _, candidate := range []string{path, resolved} {
		if profile := identify(candidate); profile != nil {
			return Installed{profile, path}, nil
		}
	}
	// A wrapper script may have any name; CodeLLDB is the adapter that this product is for.
	if strings.Contains(filepath.Base(path), "lldb-dap") {
		return Installed{LLDBDAP, path}, nil
	}
	return Installed{CodeLLDB, path}, nil
}

func identify(path string) *Profile {
	name := versionSuffix.ReplaceAllString(filepath.Base(path), "")
	for _, k := range kinds {
		if k.program.MatchString(name) {
			return k.profile
		}
	}
	return nil
}

func isExecutable(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

func codeLLDBIn(extension string) string {
	name := "codelldb"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(extension, "adapter", name)
}

// entriesOf lists the entries of the folders whose name has one of the prefixes, newest version first.
func entriesOf(dirs []string, prefixes ...string) []string {
	var paths []string
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // most of these folders do not exist
		for _, entry := range entries {
			if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(entry.Name(), prefix) }) {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return slices.Compare(versionOf(b), versionOf(a)) })
	return paths
}

func versionOf(path string) []int {
	var version []int
	for _, part := range digits.FindAllString(filepath.Base(path), -1) {
		number, _ := strconv.Atoi(part)
		version = append(version, number)
	}
	return version
}

func inExtensions() []string {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	var dirs, paths []string
	for _, editor := range editorHomes {
		dirs = append(dirs, filepath.Join(home, editor, "extensions"))
	}
	for _, extension := range entriesOf(dirs, "vadimcn.vscode-lldb-") {
		paths = append(paths, codeLLDBIn(extension))
	}
	return paths
}

func onPath() []string {
	// A relative entry would let the project's own files pose as an adapter.
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
	paths := entriesOf(dirs, "codelldb", "lldb-dap")
	// The script is not tested with older ones, so a name with no version is the better bet.
	isOld := func(path string) int {
		if version := versionOf(path); len(version) > 0 && version[0] < 20 {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(paths, func(a, b string) int { return isOld(a) - isOld(b) })
	return paths
}

// inTemporaryFolder looks where some users unpack the extension. Anyone can create that folder.
func inTemporaryFolder() []string {
	dir := filepath.Join(os.TempDir(), "codelldb-extract")
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || !onlyUserWrites(info) {
		return nil
	}
	return []string{codeLLDBIn(filepath.Join(dir, "extension"))}
}
