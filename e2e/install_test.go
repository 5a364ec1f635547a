package e2e

import (
	"archive/zip"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

const modulePath = "github.com/debugger-mcp/debugger-mcp"

func TestInstallFromTheReleaseArchive(t *testing.T) {
	dist, platform := t.TempDir(), runtime.GOOS+"-"+runtime.GOARCH
	runIn(t, dist, nil, harness.RepoPath("scripts", "release"), "--out", dist, runtime.GOOS+"/"+runtime.GOARCH)
	name, vsix := "debugger-mcp-"+releaseVersion(t)+"-"+platform, "mcp-debugger-bridge-"+releaseVersion(t)+"-"+platform+".vsix"
	mustSay(t, runIn(t, dist, nil, "sha256sum", "--check", "SHA256SUMS"), name+".tar.gz: OK", vsix+": OK")
	runIn(t, dist, nil, "tar", "-xzf", name+".tar.gz")
	checkInstalled(t, filepath.Join(dist, name, "debugger-mcp"), releaseVersion(t))
}

func TestInstallFromAGitURL(t *testing.T) {
	onlyInLongMode(t)
	// A repository of its own, so that uncommitted work is tested too.
	origin, clone := t.TempDir(), t.TempDir()
	home, env := newUser(t)
	for name, data := range checkoutFiles(t) {
		putFile(t, filepath.Join(origin, name), data)
	}
	runIn(t, origin, env, "git", "init", "--quiet")
	runIn(t, origin, env, "git", "add", ".")
	runIn(t, origin, env, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Snapshot")
	runIn(t, clone, env, "git", "clone", "--quiet", "file://"+origin, ".")
	commit := runIn(t, clone, env, "git", "rev-parse", "HEAD")[:12]

	binary := filepath.Join(home, "go", "bin", "debugger-mcp")
	mustSay(t, runIn(t, home, env, filepath.Join(clone, "scripts", "install"), "--headless"), binary+" doctor")
	noError(t, os.RemoveAll(clone))
	checkInstalled(t, binary, releaseVersion(t)+"+"+commit)
}

func TestInstallScriptAddsTheExtension(t *testing.T) {
	codeServer, err := harness.CodeServer.Path()
	noError(t, err)
	home, env := newUser(t)
	env = append(env, "EXTENSIONS_GALLERY={}", "PATH="+filepath.Dir(codeServer)+":"+os.Getenv("PATH"))
	// Left to itself, conda-forge's launcher keeps extensions in its own folder, whatever HOME is.
	editor := filepath.Join(t.TempDir(), "code")
	putFile(t, editor, []byte("#!/bin/sh\nexec '"+codeServer+`' --extensions-dir "$HOME/extensions" "$@"`))
	runIn(t, home, env, harness.RepoPath("scripts", "install"), "--editor", editor)
	bundled, _ := filepath.Glob(filepath.Join(home, "extensions/debugger-mcp.*/bin/debugger-mcp"))
	if len(bundled) != 1 {
		t.Fatalf("want one installed extension with a sidecar, got %q", bundled)
	}
	mustSay(t, runIn(t, home, env, bundled[0], "--version"), releaseVersion(t))
}

func TestInstallByModulePath(t *testing.T) {
	onlyInLongMode(t)
	const tag = "v0.99.1" // not the release's number, to show that the tag is what counts
	proxy, files := t.TempDir(), checkoutFiles(t)
	versions := filepath.Join(proxy, modulePath, "@v")
	putFile(t, filepath.Join(versions, "list"), []byte(tag+"\n"))
	putFile(t, filepath.Join(versions, tag+".info"), []byte(`{"Version":"`+tag+`"}`))
	putFile(t, filepath.Join(versions, tag+".mod"), files["go.mod"])
	file, err := os.Create(filepath.Join(versions, tag+".zip"))
	noError(t, err)
	archive := zip.NewWriter(file)
	for name, data := range files {
		if strings.HasPrefix(name, "e2e/") { // a module of its own
			continue
		}
		entry, err := archive.Create(modulePath + "@" + tag + "/" + name)
		noError(t, err)
		_, err = entry.Write(data)
		noError(t, err)
	}
	noError(t, archive.Close())
	noError(t, file.Close())

	// The real module cache serves the dependencies, but must not keep the made-up version.
	home, env := newUser(t)
	env = append(env, "GOPROXY=file://"+proxy+",file://"+goEnv(t, "GOMODCACHE")+"/cache/download", "GOSUMDB=off", "GOMODCACHE=")
	runIn(t, home, env, "go", "install", "-trimpath", "-modcacherw", modulePath+"/mcp-server/cmd/debugger-mcp@latest")
	noError(t, os.RemoveAll(filepath.Join(home, "go", "pkg")))
	checkInstalled(t, filepath.Join(home, "go", "bin", "debugger-mcp"), strings.TrimPrefix(tag, "v"))
}

// checkInstalled has a binary find a bug outside the checkout, with an empty home and no variable but PATH.
func checkInstalled(t *testing.T, binary, version string) {
	t.Helper()
	project := t.TempDir()
	if got, want := runIn(t, project, nil, binary, "--version"), "debugger-mcp version "+version+"\n"; got != want {
		t.Errorf("--version printed %q, want %q", got, want)
	}
	adapter, err := harness.LLDBDAP.Path()
	noError(t, err)
	agent := harness.MustStartAgent(t, harness.AgentOptions{Binary: binary, Dir: project, Bare: true, Env: []string{"PATH=" + filepath.Dir(adapter)}})
	mustFindConfigBug(t, agent.OK("start_debugging", buildConfigExample(t, project)), "headless")
}

// buildConfigExample returns the start that runs examples/config to its crash.
func buildConfigExample(t *testing.T, project string) harness.Args {
	t.Helper()
	gcc, err := harness.GCC.Path()
	noError(t, err)
	noError(t, os.CopyFS(project, os.DirFS(harness.RepoPath("examples", "config"))))
	runIn(t, project, nil, gcc, "-g", "-O0", "-o", "config", "config.c")
	return harness.Args{"fileFullPath": "config", "args": []string{"server.conf"}, "stopOnEntry": false}
}

// mustFindConfigBug wants the root cause: the key was stored with its trailing space.
func mustFindConfigBug(t *testing.T, reply, route string) {
	t.Helper()
	mustSay(t, reply, "SIGSEGV", "config.c:29", "found = NULL", `"port"`, `"port "`)
	if strings.Contains(reply, "(editor, ") != (route == "editor") {
		t.Errorf("want the route %s:\n%s", route, reply)
	}
}

// newUser returns an empty home, and the variables that move there with only Go's caches.
func newUser(t *testing.T) (home string, env []string) {
	t.Helper()
	home, config := t.TempDir(), t.TempDir()
	// Go's telemetry would leave a process that writes there after the test.
	putFile(t, filepath.Join(config, "go", "telemetry", "mode"), []byte("off"))
	return home, []string{
		"HOME=" + home, "XDG_CONFIG_HOME=" + config, "XDG_DATA_HOME=", "GOPATH=", "GOBIN=", "GOFLAGS=-buildvcs=auto", "DEBUGGERMCP_TOOLS=" + t.TempDir(),
		"CGO_ENABLED=0", "GOCACHE=" + goEnv(t, "GOCACHE"), "GOMODCACHE=" + goEnv(t, "GOMODCACHE"),
	}
}

func goEnv(t *testing.T, name string) string {
	t.Helper()
	return strings.TrimSpace(runIn(t, harness.RepoPath(), nil, "go", "env", name))
}

func releaseVersion(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile(harness.RepoPath("vscode-extension", "package.json"))
	noError(t, err)
	var manifest struct{ Version string }
	noError(t, json.Unmarshal(data, &manifest))
	return manifest.Version
}

// checkoutFiles returns what a commit of the working tree would hold.
func checkoutFiles(t *testing.T) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	names := runIn(t, harness.RepoPath(), nil, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		if data, err := os.ReadFile(harness.RepoPath(name)); !os.IsNotExist(err) {
			noError(t, err)
			files[name] = data
		}
	}
	return files
}

// putFile makes every file executable, as some are scripts.
func putFile(t *testing.T, path string, data []byte) {
	t.Helper()
	noError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	noError(t, os.WriteFile(path, data, 0o700))
}

// runIn runs a command that must succeed, with env added to this process's, and returns its output.
func runIn(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
