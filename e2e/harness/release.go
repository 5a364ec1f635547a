package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

// ReleaseCommit is the release that this checkout must stay compatible with.
const ReleaseCommit = "1a9c670a98ea67550138a9e86325238e31cf15dd"

// A Release is an earlier version of the product, built from the repository's history.
type Release struct {
	Source  string // the root of its files
	Sidecar string
	vsix    string
}

// Released builds ReleaseCommit on first use, and keeps it in the tools folder.
func Released() (Release, error) { return released() }

var released = sync.OnceValues(func() (Release, error) {
	dir := toolsPath("release-" + ReleaseCommit[:7])
	release := Release{Source: filepath.Join(dir, "source"), Sidecar: filepath.Join(dir, "debugger-mcp"), vsix: filepath.Join(dir, "extension.vsix")}
	held, err := lock("release", true)
	if err != nil {
		return release, err
	}
	defer held.Close()
	// The VSIX is put in place last, so an interrupted build is redone.
	if _, err := os.Stat(release.vsix); err == nil {
		return release, nil
	}
	if _, err := emptyDir(dir); err != nil {
		return release, err
	}
	if err := release.unpack(); err != nil {
		return release, err
	}
	return release, release.build()
})

func (r Release) unpack() error {
	if _, err := run(RepoPath(), nil, "git", "cat-file", "-e", ReleaseCommit+"^{commit}"); err != nil {
		return fmt.Errorf("this checkout lacks the released commit: run `git fetch origin %s`\n%w", ReleaseCommit, err)
	}
	if err := os.Mkdir(r.Source, 0o750); err != nil {
		return err
	}
	archive := r.Source + ".tar"
	defer os.Remove(archive)
	if _, err := run(RepoPath(), nil, "git", "archive", "--output", archive, ReleaseCommit); err != nil {
		return err
	}
	_, err := run(r.Source, nil, "tar", "-xf", archive)
	return err
}

func (r Release) build() error {
	// Go would otherwise stamp the binary with the commit of the checkout around the tools folder.
	if _, err := run(r.Source, nil, "go", "build", "-buildvcs=false", "-o", r.Sidecar, "./mcp-server/cmd/debugger-mcp"); err != nil {
		return err
	}
	// The release borrows this checkout's npm packages, which saves installing them twice.
	modules, err := nodeModules()
	if err != nil {
		return err
	}
	extension, partial := filepath.Join(r.Source, "vscode-extension"), r.vsix+".partial"
	link := filepath.Join(extension, "node_modules")
	if err := os.Symlink(modules, link); err != nil {
		return err
	}
	defer os.Remove(link)
	if _, err := run(extension, nil, "npm", "run", "package", "--", "--sidecar", r.Sidecar, "--out", partial); err != nil {
		return err
	}
	return os.Rename(partial, r.vsix)
}

func releasedExtension() ([]byte, error) {
	release, err := Released()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(release.vsix)
}
