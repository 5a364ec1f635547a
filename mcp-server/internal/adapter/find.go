package adapter

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home"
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
	program  *regexp.Regexp
	install  string
	language language
	// places lists where to look for it, for a program, besides where the LLDB adapters usually are.
	places func(program string) []string
	// check returns the path to use for one that was found, or says why it will not do.
	check func(path string) (string, error)
}

// kinds is in order of preference.
var kinds = []kind{
	{CodeLLDB, regexp.MustCompile(`^codelldb$`), "install the CodeLLDB extension (`code --install-extension vadimcn.vscode-lldb`)", native, nil, nil},
	{LLDBDAP, regexp.MustCompile(`^lldb-(dap|vscode)$`), "install LLDB 18 or later (`apt install lldb-22`, `brew install llvm`)", native, otherLLDBDAPs, checkLLDBDAP},
	{GDB, regexp.MustCompile(`^gdb(-multiarch)?$`), "install gdb 14 or later", native, func(string) []string { return entriesOf(pathFolders(), "gdb") }, checkGDB},
	{Delve, regexp.MustCompile(`^dlv$`), "install Delve (`go install github.com/go-delve/delve/cmd/dlv@latest`)", golang, goBinaries, nil},
	{Debugpy, regexp.MustCompile(`^(debugpy(-adapter)?|python[\d.]*)$`), "install debugpy (`python3 -m pip install debugpy`)", python, debugpyHomes, locateDebugpy},
}

var (
	versionSuffix = regexp.MustCompile(`(-[\d.]+)?(\.exe)?$`)
	digits        = regexp.MustCompile(`\d+`)
	// editorHomes hold the extensions folders of VS Code and its forks.
	editorHomes = []string{".vscode", ".vscode-server", ".vscode-insiders", ".vscode-server-insiders", ".vscode-oss", ".vscodium-server",
		".cursor", ".cursor-server", ".windsurf", ".windsurf-server", ".local/share/code-server", ".var/app/com.visualstudio.code/data/vscode"}
)

// Find returns the first adapter of the given name, or of any for native programs for an empty name.
// override is the value of DEBUGGERMCP_ADAPTER.
func Find(name, override string) (Installed, error) { return FindFor("", name, override) }

func errNoSuchAdapter(name string) error {
	var names []string
	for _, k := range kinds {
		names = append(names, k.profile.Name)
	}
	return fmt.Errorf("there is no adapter %.60q; use one of %s (a path belongs in DEBUGGERMCP_ADAPTER)", name, strings.Join(names, ", "))
}

func findAmong(wanted []kind, program, override string) (Installed, error) {
	if override != "" {
		chosen, err := fromOverride(override)
		if err != nil {
			return Installed{}, err
		}
		if at := slices.IndexFunc(wanted, func(k kind) bool { return k.profile == chosen.Profile }); at >= 0 {
			if chosen, err = wanted[at].at(chosen.Path); err != nil {
				err = fmt.Errorf("DEBUGGERMCP_ADAPTER will not do: %w; correct it or unset it", err)
			}
			return chosen, err
		}
	}
	for _, search := range []func() []string{inExtensions, onPath, inTemporaryFolder} {
		paths := search()
		for _, k := range wanted {
			for _, path := range paths {
				if identify(path) == k.profile && isExecutable(path) {
					return k.at(path)
				}
			}
		}
	}
	var remedies, reasons []string
	for _, k := range wanted {
		installed, passedOver := k.inOwnPlaces(program)
		if installed.Profile != nil {
			return installed, nil
		}
		remedies, reasons = append(remedies, k.install), append(reasons, passedOver...)
	}
	why := ""
	if len(reasons) > 0 {
		why = " (" + strings.Join(reasons, "; ") + ")"
	}
	return Installed{}, fmt.Errorf("no debug adapter was found%s; %s, or set DEBUGGERMCP_ADAPTER to an adapter's executable", why, strings.Join(remedies, ", or "))
}

func (k kind) inOwnPlaces(program string) (found Installed, passedOver []string) {
	if k.places == nil {
		return Installed{}, nil
	}
	var tried []fs.FileInfo // /bin is often /usr/bin
	for _, path := range k.places(program) {
		info, err := os.Lstat(path)
		if err != nil || identify(path) != k.profile || (!info.IsDir() && !isExecutable(path)) ||
			slices.ContainsFunc(tried, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			continue
		}
		if found, err = k.at(path); err == nil {
			return found, nil
		}
		tried, passedOver = append(tried, info), append(passedOver, err.Error())
	}
	return Installed{}, passedOver
}

func (k kind) at(path string) (installed Installed, err error) {
	if k.check != nil {
		path, err = k.check(path)
	}
	return Installed{k.profile, path}, err
}

// questionLimit is how long a program that was found may take to tell what it is.
const questionLimit = 10 * time.Second

// outputOf takes a nil env for our own.
func outputOf(path string, env []string, arguments ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), questionLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, arguments...)
	cmd.Dir, cmd.WaitDelay = filepath.Dir(path), time.Second // away from the project, whose files Python would import
	cmd.Env = env
	output, err := cmd.Output()
	return string(output), err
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

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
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

func extensionFolders() (dirs []string) {
	homeDir, err := home.Dir()
	if err != nil {
		return nil
	}
	for _, editor := range editorHomes {
		dirs = append(dirs, filepath.Join(homeDir, editor, "extensions"))
	}
	return dirs
}

func inExtensions() (paths []string) {
	for _, extension := range entriesOf(extensionFolders(), "vadimcn.vscode-lldb-") {
		paths = append(paths, codeLLDBIn(extension))
	}
	return paths
}

// absolute drops relative folders, which would let the project's own files pose as an adapter.
func absolute(dirs []string) []string {
	return slices.DeleteFunc(dirs, func(dir string) bool { return !filepath.IsAbs(dir) })
}

func pathFolders() []string { return absolute(filepath.SplitList(os.Getenv("PATH"))) }

func onPath() []string { return newestLLDBFirst(entriesOf(pathFolders(), "codelldb", "lldb-dap")) }

// inTemporaryFolder looks where some users unpack the extension. Anyone can create that folder.
func inTemporaryFolder() []string {
	dir := filepath.Join(os.TempDir(), "codelldb-extract")
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || !home.OnlyUserWrites(info) {
		return nil
	}
	return []string{codeLLDBIn(filepath.Join(dir, "extension"))}
}
