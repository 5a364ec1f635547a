package sessions

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/headless"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

// Headless is the value of StartRequest.Where that keeps a session out of the editor.
const Headless = headless.Route

const maxHeadless = 8

// route returns the window to debug in, or nil for headless.
func (m *Manager) route(ctx context.Context, request StartRequest, program string) (*editor.Window, error) {
	// Connecting now means that any session heard of later is newer than this one.
	own, ownErr := m.ownWindow(ctx)
	switch request.Where {
	case headless.Route:
		return nil, nil
	case editor.Route:
		if request.Adapter != "" && !adapter.RunsInEditor(request.Adapter) {
			return nil, fmt.Errorf(`the editor debugs with %s; leave adapter out, or use where="headless"`, adapter.CodeLLDB.Name)
		}
		if window, err := m.windowHolding(ctx, program); !errors.Is(err, editor.ErrNoWindow) {
			return window, err
		}
		return own, ownErr
	case "", "auto":
		if request.Adapter != "" || request.CoreFile != "" || (request.Configuration == "" && !adapter.IsNative(program)) {
			return nil, nil
		}
		window, err := m.windowHolding(ctx, program)
		if errors.Is(err, editor.ErrNoWindow) || errors.Is(err, editor.ErrUnreachable) {
			return nil, nil
		} else if err != nil {
			return nil, fmt.Errorf(`%w; or use where="headless"`, err)
		}
		return window, nil
	}
	return nil, fmt.Errorf("where is %.40q; use auto, editor or headless", request.Where)
}

// admit checks that a session may start.
func (m *Manager) admit(window *editor.Window, replaced *record) error {
	live := slices.DeleteFunc(m.snapshot(), func(r *record) bool { return r.window != nil || r.ended() || r == replaced })
	switch {
	case window != nil && window.InspectOnly():
		return fmt.Errorf(`%w. A session of your own, with where="headless", is not restricted`, inspect.ErrInspectOnly)
	case window == nil && len(live) >= maxHeadless:
		return fmt.Errorf("the limit is %d headless sessions; call stop_debugging on one of %s", maxHeadless, list(live))
	}
	return nil
}

// editorProfile is that of a launch in the editor, by a launch.json entry or by none.
func editorProfile(entry *launch.Entry) *adapter.Profile {
	if entry == nil {
		return adapter.CodeLLDB
	}
	return adapter.ForDebugType(fmt.Sprint(entry.Configuration["type"]))
}

func startInEditor(ctx context.Context, window *editor.Window, info debugger.Info, entry *launch.Entry, plan adapter.Launch, own []breakpoints.Spec) (*debugger.Session, error) {
	var wanted editor.Launch
	var err error
	if info.Profile = editorProfile(entry); entry == nil {
		if wanted.Configuration, err = info.Profile.Configuration(plan); err == nil {
			maps.Copy(wanted.Configuration, map[string]any{"type": info.Profile.DebugType, "name": info.Name})
		}
	} else {
		wanted = editor.Launch{Configuration: entry.Configuration, Substitute: true}
		// Not for our own launch, which stops at a panic anyway: the formatters freeze the adapter on a huge collection.
		launch.EnableRust(entry.Configuration, plan.Program)
		entry.Configuration["stopOnEntry"] = plan.StopAtMain
		switch remote := adapter.StubIn(entry.Configuration); {
		case plan.Remote != nil && info.Profile.Scripted:
			err = adapter.PrepareRemoteEntry(entry.Configuration, *plan.Remote)
		case entry.Configuration["request"] == "attach" || remote != "":
			info.Origin, info.Remote = debugger.Attached, remote
		case info.Profile.Scripted:
			err = adapter.PrepareEntry(entry.Configuration, plan.StopAtMain)
		}
	}
	if err != nil {
		return nil, err
	}
	if plan.Held != nil {
		wanted.Configuration["noRestart"] = "The agent's command started this program, so only the agent can restart it."
	} else if plan.Remote != nil && entry == nil {
		wanted.Configuration["noRestart"] = "A remote stub started this program, so it cannot be restarted from here."
	}
	return window.Start(ctx, info, wanted, own)
}

func openScreen(show func([]byte)) (headless.Screen, error) { return launch.OpenScreen(show) }
