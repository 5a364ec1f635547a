// Package doctor checks that this machine can debug, and says what to do where it cannot.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions"
)

// Run prints each check as it finishes. It returns an error if any failed.
func Run(ctx context.Context, out io.Writer, config sessions.Config) error {
	list := &checklist{out: out}
	list.heading("Adapters")
	found := checkAdapters(list, config.Adapter)
	if len(found) > 0 {
		list.heading("\nDebugging a program")
		checkDebugging(ctx, list, found)
	}
	list.heading("\nVS Code windows")
	checkWindows(ctx, list, config)
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted before every check had run")
	case list.failures > 0:
		return fmt.Errorf("%d of the checks failed; follow the remedies above, then run doctor again", list.failures)
	}
	list.heading("\nNo check failed.")
	return nil
}

// checkAdapters returns the LLDB adapters that are installed, or else the one that stands in for them.
func checkAdapters(list *checklist, override string) (found []adapter.Installed) {
	if override != "" {
		if _, err := adapter.Find("", override); err != nil {
			list.fail(err.Error(), "set DEBUGGERMCP_ADAPTER to an adapter's executable, or unset it")
			override = ""
		}
	}
	var remedies []string
	for _, finding := range adapter.Survey(override) {
		if finding.Path == "" {
			list.note("%s: not found; to have it, %s", finding.Name, finding.Remedy)
		} else {
			list.pass("%s: %s", finding.Name, finding.Path)
			if limits := finding.Limits(); limits != "" {
				list.note("%s", limits)
			}
		}
		switch {
		case !finding.LLDB:
		case finding.Path == "":
			remedies = append(remedies, finding.Remedy)
		default:
			found = append(found, finding.Installed)
		}
	}
	if other, err := adapter.Find("", override); len(found) == 0 && err == nil {
		list.note("No LLDB adapter was found, so %s will debug native programs, with fewer tools.", other.Name)
		return []adapter.Installed{other}
	}
	if len(found) == 0 {
		list.fail("no LLDB adapter was found, and only those serve every tool", strings.Join(remedies, ", or "))
	}
	return found
}

func checkDebugging(ctx context.Context, list *checklist, adapters []adapter.Installed) {
	dir, err := os.MkdirTemp("", "debugger-mcp-doctor-")
	if err != nil {
		list.fail("cannot make a temporary folder: "+err.Error(), "set TMPDIR to a folder that you can write to")
		return
	}
	defer os.RemoveAll(dir)
	if _, err := indebugger.LLDBScript(); err != nil {
		list.fail(err.Error(), "make ~/.debugger-mcp writable")
		return
	}
	chosen, err := compiledTrial(ctx, dir)
	if err != nil {
		list.note("%v\nSo breakpoints and variables go unchecked; to check them, install a C compiler or set CC.", err)
		if chosen, err = readyMadeTrial(); err != nil {
			list.fail(err.Error(), "install a C compiler, so that there is a program to debug")
			return
		}
	}
	for _, installed := range adapters {
		switch err := chosen.run(ctx, installed, dir); {
		case ctx.Err() != nil:
			return
		case errors.Is(err, errNoOutput):
			list.note("%s: %v", installed.Name, err)
		case err != nil:
			list.fail(installed.Name+": "+err.Error(), remedyFor(installed, err))
		default:
			list.pass("%s: %s", installed.Name, chosen.proves)
		}
	}
}

func checkWindows(ctx context.Context, list *checklist, config sessions.Config) {
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	if config.URL != "" {
		address, err := config.FindWindow(ctx)
		if err == nil {
			err = sessions.Greet(ctx, address)
		}
		if err != nil {
			list.fail("DEBUGGERMCP_URL: "+err.Error(), "unset DEBUGGERMCP_URL, so that the window is found by its folder")
		} else {
			list.pass("DEBUGGERMCP_URL: %s", address.URL)
		}
		return
	}
	// A crashed window leaves its file, which is no fault: sessions pass it over too.
	windows := sessions.OpenWindows(ctx)
	if len(windows) == 0 {
		list.note("none is listening, so sessions are headless; to debug in VS Code, install the MCP Debugger Bridge extension and trust the folder")
		return
	}
	holdsWorkspace := false
	for _, window := range windows {
		holdsWorkspace = holdsWorkspace || window.FolderOf(config.Workspace) != ""
		if err := sessions.Greet(ctx, window); err != nil {
			list.fail(window.Title()+": "+err.Error(), "install the same version of the extension and of debugger-mcp, then reload that window")
		} else {
			list.pass("%s (%s)", window.Title(), window.URL)
		}
	}
	if !holdsWorkspace {
		list.note("none has %s open, so its programs are debugged headless", config.Workspace)
	}
}
