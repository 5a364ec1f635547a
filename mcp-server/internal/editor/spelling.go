package editor

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// liveProfiles lists those of the sessions that run, or that we are starting, if they must share one spelling.
func (w *Window) liveProfiles() (profiles []*adapter.Profile) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.version > 1 { // it keeps CodeLLDB's spelling from the others
		return nil
	}
	for _, backends := range []map[string]*backend{w.sessions, w.starts} {
		for _, b := range backends {
			profiles = append(profiles, b.session.Profile)
		}
	}
	return profiles
}

// toWire gives one breakpoint for each spelling, and none where the person has one. Its note
// holds the rule as the agent wrote it, which a later sidecar could not read back from the condition.
func (w *Window) toWire(specs []breakpoints.Spec) (list []protocol.NewBreakpoint, err error) {
	persons := breakpoints.ByTarget(slices.DeleteFunc(w.Breakpoints(), func(b breakpoints.Breakpoint) bool { return b.Owner != breakpoints.Person }))
	live := w.liveProfiles()
	for _, spec := range specs {
		if persons[spec.Target] != nil {
			continue
		}
		fields, err := adapter.ForEditorBreakpoint(spec.Path, live).Breakpoint(spec.Rule())
		if err != nil {
			return nil, err
		}
		note, _ := json.Marshal(spec.Rule()) // strings always encode
		for _, path := range spec.Spellings() {
			list = append(list, protocol.NewBreakpoint{
				Path: path, Line: spec.Line, Function: spec.Function, Note: string(note),
				Condition: fields.Condition, HitCondition: fields.HitCondition, LogMessage: fields.LogMessage,
			})
		}
	}
	return list, nil
}

// realPaths spares the disk, as many breakpoints share a file.
type realPaths map[string]string

func (known realPaths) specOf(wire protocol.Breakpoint) breakpoints.Spec {
	if _, found := known[wire.Path]; !found {
		known[wire.Path] = inspect.RealPath(wire.Path)
	}
	rule := adapter.Rule{Condition: wire.Condition, HitCondition: wire.HitCondition, LogMessage: wire.LogMessage}
	if wire.Note != "" {
		rule = adapter.Rule{}
		_ = json.Unmarshal([]byte(wire.Note), &rule) // another kind of client may note anything
	}
	spec := breakpoints.Spec{
		Target:    breakpoints.Target{Path: known[wire.Path], Line: wire.Line, Function: wire.Function, Data: wire.Data},
		Condition: rule.Condition, HitCondition: rule.HitCondition, LogMessage: rule.LogMessage, Disabled: !wire.Enabled,
	}
	if wire.Path != spec.Path {
		spec.Spelling = wire.Path
	}
	if wire.Owner != protocol.OwnerAgent {
		spec.Owner = breakpoints.Person
	} else if wire.Temporary {
		spec.Lifetime = breakpoints.ThisSession
	}
	return spec
}

// respell writes the lasting rules again that are spelled for another kind of adapter than the live sessions'.
func (w *Window) respell(ctx context.Context) {
	release, err := w.changing.Take(ctx)
	if err != nil {
		return
	}
	defer release()
	var specs []breakpoints.Spec
	live, paths := w.liveProfiles(), realPaths{}
	for _, wire := range w.agentsBreakpoints() {
		spec := paths.specOf(wire)
		isPlain, wantsPlain := wire.Condition == spec.Condition, adapter.ForEditorBreakpoint(spec.Path, live) != adapter.CodeLLDB
		if wire.Note != "" && !wire.Temporary && !spec.Rule().AlwaysStops() && isPlain != wantsPlain {
			specs = append(specs, spec)
		}
	}
	if err := w.add(ctx, specs, ""); err != nil {
		slog.Warn("breakpoints keep the spelling of another adapter", "error", err)
	}
}

// respellSoon is for the reader, which must not wait.
func (w *Window) respellSoon() {
	guard.Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
		defer cancel()
		w.respell(ctx)
	})
}
