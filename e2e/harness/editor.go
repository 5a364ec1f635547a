package harness

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

//go:embed shim
var shim embed.FS

const shellPrompt = "ready$ "

// An Install is a way to load the product's extension.
type Install int

// The ways to load the extension.
const (
	VSIX            Install = iota // packed and installed, as a user has it
	DevelopmentHost                // from its folder, as under F5
	ReleasedVSIX                   // that of [ReleaseCommit], until [Editor.Upgrade]
)

// EditorOptions says how VS Code is set up.
type EditorOptions struct {
	Install        Install
	Settings       Settings
	WorkspaceTrust bool // folders open untrusted, until [Window.Trust]
	NoCodeLLDB     bool // no extension has the debug type lldb
}

// An Editor is a VS Code server with a throw-away home, and a browser to show
// its windows. Neither it nor its windows are safe for concurrent use.
type Editor struct {
	Home     string // give it to an Agent that should find these windows
	Password string // for a person's own browser

	options  EditorOptions
	settings Settings
	root     string
	// env and codeServer are what runs code-server on this editor's folders.
	env, codeServer []string
	server          *server
	browser         context.Context
	stopBrowser     func()
	windows         []*Window
}

// StartEditor builds the extension and starts VS Code, with no window yet.
// Cancelling ctx fails any action under way; Close is still needed.
func StartEditor(ctx context.Context, options EditorOptions) (*Editor, error) {
	root, err := os.MkdirTemp("", "editor-")
	if err != nil {
		return nil, err
	}
	e := &Editor{options: options, root: root, Home: filepath.Join(root, "home"), Password: rand.Text()}
	if err := e.start(ctx); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *Editor) start(ctx context.Context) error {
	codeServer, err := CodeServer.Path()
	if err != nil {
		return err
	}
	adapter, err := adapterWithLauncher(e.path("codelldb"))
	if err != nil {
		return err
	}
	if err := e.createFiles(); err != nil {
		return err
	}
	env := []string{
		// The launcher takes node from PATH, and needs the one installed beside it.
		"PATH=" + filepath.Dir(codeServer) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + e.Home,
		"SHELL=/bin/bash",
		"TMPDIR=" + e.path("tmp"),
		// Given the password itself, code-server runs Argon2 for every request.
		fmt.Sprintf("HASHED_PASSWORD=%x", sha256.Sum256([]byte(e.Password))),
		"NODE_COMPILE_CACHE=" + toolsPath("cache", "node"),
		"EXTENSIONS_GALLERY={}",
		"CODELLDB=" + adapter,
		"HARNESS_PROGRESS=" + e.path("progress"),
		// LLDB's Python would otherwise cache bytecode inside the user's CodeLLDB.
		"PYTHONPYCACHEPREFIX=" + toolsPath("cache", "python"),
	}
	env = append(env, "PYTHONPATH="+EditorPythonPath)
	if testing.Testing() {
		// A page's goodbye can be lost as it unloads, and its extension host would then stay for hours.
		env = append(env, "CODE_SERVER_RECONNECTION_GRACE_TIME=15")
	}
	command := []string{codeServer, "--user-data-dir", e.path("data"), "--extensions-dir", e.path("extensions")}
	if linkBuiltIns(codeServer, e.path("built-in")) {
		command = append(command, "--builtin-extensions-dir", e.path("built-in"))
	}
	e.env, e.codeServer = env, slices.Clone(command)
	if err := e.installExtension(); err != nil {
		return err
	}
	command = append(command, "--auth", "password", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check")
	if !e.options.WorkspaceTrust {
		command = append(command, "--disable-workspace-trust")
	}
	if e.server, err = startServer(ctx, env, command); err != nil {
		return err
	}
	if e.browser, e.stopBrowser, err = startBrowser(ctx, e.Home, e.path("browser")); err != nil {
		return err
	}
	return logIn(e.browser, e.server.url, e.Password)
}

func (e *Editor) createFiles() error {
	for _, dir := range []string{"home", "tmp", "progress"} {
		if err := os.Mkdir(e.path(dir), 0o700); err != nil {
			return err
		}
	}
	if err := writeFile(filepath.Join(e.Home, ".bashrc"), fmt.Appendf(nil, "PS1='%s'\n", shellPrompt), 0o600); err != nil {
		return err
	}
	if err := writeFile(filepath.Join(e.Home, ".profile"), rustProfile(), 0o600); err != nil {
		return err
	}
	shimFiles, err := fs.Sub(shim, "shim")
	if err != nil {
		return err
	}
	// A folder that is there before the first start counts as installed.
	if err := os.CopyFS(e.path("extensions", "lldb-shim"), shimFiles); err != nil {
		return err
	}
	if err := e.provideCodeLLDB(e.path("extensions", "lldb-shim", "package.json")); err != nil {
		return err
	}
	settings := userSettings()
	settings["lldb.adapterEnv"] = adapterEnv()
	if err := writeJSON(e.path("data", "User", "settings.json"), settings); err != nil {
		return err
	}
	return e.SetSettings(e.options.Settings)
}

func (e *Editor) installExtension() error {
	switch e.options.Install {
	case DevelopmentHost:
		return compileExtension()
	case ReleasedVSIX:
		return e.installVSIX(releasedExtension)
	default:
		return e.installVSIX(packedExtension)
	}
}

// Upgrade installs this checkout's extension over the released one. A window runs it after [Window.Reload].
func (e *Editor) Upgrade() error { return e.installVSIX(packedExtension) }

func (e *Editor) installVSIX(pack func() ([]byte, error)) error {
	packed, err := pack()
	if err != nil {
		return err
	}
	file := e.path("extension.vsix")
	if err := writeFile(file, packed, 0o600); err != nil {
		return err
	}
	// Without --force, VS Code may keep an installed extension that has the same version number.
	output, err := run(e.root, e.env, e.codeServer[0], slices.Concat(e.codeServer[1:], []string{"--install-extension", file, "--force"})...)
	// A test of an upgrade would pass on the old extension too.
	if err == nil && !strings.Contains(output, "successfully installed") {
		return fmt.Errorf("the extension was not installed: %s", output)
	}
	return err
}

// ServerLog returns what code-server has printed so far.
func (e *Editor) ServerLog() string { return e.server.log.String() }

// Close ends the processes that the editor started, and deletes its files.
func (e *Editor) Close() error {
	if e.stopBrowser != nil {
		e.stopBrowser()
	}
	if e.server != nil {
		e.server.stop()
	}
	e.windows = nil
	// A child that is on its way out may still write a log.
	return Await(context.Background(), "the editor's files to be deleted", func() error { return os.RemoveAll(e.root) })
}

func (e *Editor) path(parts ...string) string {
	return filepath.Join(append([]string{e.root}, parts...)...)
}
