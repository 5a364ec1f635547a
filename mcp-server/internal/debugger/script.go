package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// ErrNoScript means that the LLDB script cannot run in this session, so plain DAP must do.
var ErrNoScript = errors.New("it needs LLDB with Python")

// errNoScript is ErrNoScript as a tool that has no other way refuses.
func (s *Session) errNoScript() error {
	return fmt.Errorf("the %s adapter of this session cannot do this, as %w; %s", s.Profile.Name, ErrNoScript,
		cmp.Or(s.Profile.Instead, `start the program with adapter="codelldb"`))
}

type scriptState int

const (
	scriptUnloaded scriptState = iota
	scriptLoaded
	scriptBroken
)

// loadScript returns the script once it is in the debugger. In the person's
// session that happens before the first read, which also repairs Rust's formatters.
func (s *Session) loadScript(ctx context.Context) (*indebugger.Script, error) {
	if !s.Profile.Scripted || s.Status().InspectOnly {
		return nil, s.errNoScript()
	}
	script, err := indebugger.LLDBScript()
	s.scriptMu.Lock()
	state := s.scriptState
	s.scriptMu.Unlock()
	if err == nil && state == scriptUnloaded {
		// Overlapping calls may both load it, which is harmless; a lock here could outwait a call.
		if _, err = s.backend.Command(ctx, AnyStop, script.Load(), nil); err == nil {
			var output string
			if output, err = s.backend.Command(ctx, AnyStop, script.Command(indebugger.Call{Operation: "moment", Request: struct{}{}}), nil); err == nil {
				err = indebugger.DecodeAnswer(output, nil)
			}
		}
		if _, refused := refusal(err); err != nil && !refused && !errors.As(err, new(indebugger.Bug)) {
			return nil, err
		}
		state = scriptLoaded
	}
	if err != nil {
		slog.Warn("the LLDB script did not load, so values are read by plain DAP", "session", s.ID, "error", err)
		state = scriptBroken
	}
	s.scriptMu.Lock()
	s.scriptState = state
	s.scriptMu.Unlock()
	if state == scriptBroken {
		return nil, s.errNoScript()
	}
	return script, nil
}

// Script runs one operation of the LLDB script, and decodes its answer.
func (s *Session) Script(ctx context.Context, stop int, operation string, request arguments, answer any) error {
	script, err := s.loadScript(ctx)
	if err != nil {
		return err
	}
	if request == nil {
		request = arguments{}
	}
	output, err := s.backend.Command(ctx, stop, script.Command(indebugger.Call{Operation: operation, Request: request}), nil)
	// A backend lets a command leave the stop, as a raw one may. Ours never does so itself.
	if status := s.Status(); stop != AnyStop && (status.State != Stopped || status.Stop != stop) {
		return ErrMovedOn
	}
	if err != nil {
		return err
	}
	return indebugger.DecodeAnswer(output, answer)
}

// Script is Session.Script at this stop.
func (s *Stop) Script(ctx context.Context, operation string, request arguments, answer any) error {
	return s.Session.Script(ctx, s.Number, operation, request, answer)
}

// request adds the frame to a script operation's arguments.
func (p Position) request(more arguments) arguments {
	request := arguments{"thread": p.ThreadID, "frame": p.Frame}
	maps.Copy(request, more)
	return request
}

// ScriptValue is a value as the script describes it.
type ScriptValue struct {
	Name, Type, Text string
	Handle           int
	Partial, Error   bool
	Digest           any
}

// FromScript turns the script's values into ones whose children can be listed.
func (s *Stop) FromScript(described []ScriptValue) []Value {
	values := make([]Value, len(described))
	for i, v := range described {
		values[i] = Value{Name: v.Name, Type: v.Type, Text: v.Text, Partial: v.Partial, Failed: v.Error, digest: v.Digest}
		if v.Handle == 0 {
			continue
		}
		values[i].Children = &Handle{stop: s, list: func(ctx context.Context, stop *Stop, window Window) (Page, error) {
			var answer struct {
				Values []ScriptValue
				Total  int
			}
			err := stop.Script(ctx, "children", arguments{"handle": v.Handle, "start": window.Start, "count": window.Count}, &answer)
			if errors.Is(err, ErrNoScript) {
				err = ErrInspectOnly // it made this handle, so access must have changed since
			}
			return Page{Values: stop.FromScript(answer.Values), Start: window.Start, Total: answer.Total}, err
		}}
	}
	return values
}
