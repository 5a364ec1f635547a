package debugger

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"sync"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// functionBindings is what the script made of the agent's breakpoints on functions, which the adapter does not know.
// It comes through a file, as a program may load a library and exit without a stop at which to ask.
type functionBindings struct {
	mu     sync.Mutex
	file   *os.File
	read   int64
	closed bool
	rows   map[string]indebugger.FunctionRow
	// given describes the breakpoints that the script was last given.
	given string
}

// functionsRequest describes the agent's breakpoints on functions. Its key changes whenever the script must be told again.
func functionsRequest(list []breakpoints.Breakpoint) (request indebugger.BindFunctionsRequest, key string) {
	request.Functions = []indebugger.Rule{}
	for _, b := range list {
		if b.Function != "" && b.Owner != breakpoints.Person && !b.Disabled {
			request.Functions, key = append(request.Functions, b.Rule()), key+fmt.Sprintln(b.Rule(), b.AdapterIDs)
		}
	}
	return request, key
}

func (s *Session) bindingsFile() (string, error) {
	f := &s.functions
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.file == nil && !f.closed {
		file, err := os.CreateTemp("", adapter.TempPrefix+"*.rows")
		if err != nil {
			return "", fmt.Errorf("cannot create a file for the breakpoints on functions: %w; check the temporary folder", err)
		}
		f.file, f.rows = file, map[string]indebugger.FunctionRow{}
		guard.Go(func() {
			<-s.ended
			s.RemoveFiles()
		})
	}
	if f.closed {
		return "", nil
	}
	return f.file.Name(), nil
}

// RemoveFiles is for a session that outlives the sidecar. One that ends removes its own.
func (s *Session) RemoveFiles() {
	f := &s.functions
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.readRows(); f.file != nil {
		_ = f.file.Close()
		_ = os.Remove(f.file.Name())
	}
	f.file, f.closed = nil, true
}

// readRows leaves half a row, which the script is still writing, for the next time. The caller holds f.mu.
func (f *functionBindings) readRows() {
	if f.file == nil {
		return
	}
	decoder := json.NewDecoder(io.NewSectionReader(f.file, f.read, math.MaxInt32))
	for start := f.read; ; f.read = start + decoder.InputOffset() {
		var row indebugger.FunctionRow
		if decoder.Decode(&row) != nil {
			return
		}
		f.rows[row.Function] = row
	}
}

// correct puts the script's account in place of the adapter's.
func (f *functionBindings) correct(list []breakpoints.Breakpoint) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.readRows()
	for i := range list {
		b := &list[i]
		if row, known := f.rows[b.Function]; known && b.Answered && b.Owner != breakpoints.Person {
			b.Bound, b.Foreign, b.Message = row.Bound, row.Foreign, row.Why
		}
	}
}

// expectFunctions comes before a change at some targets, as some names would freeze LLDB.
func (s *Session) expectFunctions(ctx context.Context, targets []breakpoints.Target) {
	var request indebugger.FunctionNames
	for _, target := range targets {
		if target.Function != "" {
			request.Names = append(request.Names, target.Function)
		}
	}
	if status := s.Status(); len(request.Names) > 0 && s.Profile.Scripted && status.State == Stopped && !status.InspectOnly && s.Origin != CoreFile {
		_, _ = indebugger.ExpectFunctions.Run(ctx, s.Script(ctx), request) // the change itself reports a frozen debugger
	}
}

// unboundFunctions returns the request that the script has yet to be sent, if there is one.
func (s *Session) unboundFunctions() (request indebugger.BindFunctionsRequest, key string, due bool) {
	if status := s.Status(); !s.Profile.Scripted || status.InspectOnly || status.State == Exited {
		return request, "", false
	}
	request, key = functionsRequest(s.backend.Breakpoints())
	s.functions.mu.Lock()
	defer s.functions.mu.Unlock()
	return request, key, key != s.functions.given
}

// BindFunctions follows a change of the adapter's breakpoints, as LLDB finds few functions by the names that people write.
func (s *Session) BindFunctions(ctx context.Context) error {
	request, key, due := s.unboundFunctions()
	if !due || !s.debuggee.Inspector(ctx).CanHide() {
		return nil
	}
	var err error
	if request.File, err = s.bindingsFile(); err != nil {
		return err
	}
	if _, err = indebugger.BindFunctions.Run(ctx, s.Script(ctx), request); err == nil {
		s.functions.mu.Lock()
		defer s.functions.mu.Unlock()
		s.functions.given = key
	}
	return err
}

// BindAtLaunch returns the launch commands that do as BindFunctions, for a backend that cannot get a word in before the program runs.
func (s *Session) BindAtLaunch(list []breakpoints.Breakpoint) ([]string, error) {
	request, key := functionsRequest(list)
	if key == "" || !s.Profile.Scripted {
		return nil, nil
	}
	script, err := indebugger.LLDBScript()
	if err == nil {
		request.File, err = s.bindingsFile()
	}
	if err != nil {
		return nil, err
	}
	return []string{script.Load(), script.Command(indebugger.BindAtLaunch.With(request))}, nil
}

// WhyNoFunction says why a place has no code, if it is a function and the debugger can tell.
func (s *Session) WhyNoFunction(ctx context.Context, place breakpoints.Spec) string {
	if place.Function == "" || !s.debuggee.Inspector(ctx).CanHide() {
		return ""
	}
	answer, _ := indebugger.ExplainFunction.Run(ctx, s.Script(ctx), indebugger.ExplainFunctionRequest{Name: place.Function}) // the refusal stands without it
	return answer.Why
}
