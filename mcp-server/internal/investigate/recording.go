package investigate

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/calls"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes"
)

const mostPatterns = 200

func checkPatterns(patterns []string) error {
	if len(patterns) > mostPatterns {
		return fmt.Errorf("functions has %d entries and the limit is %d; use a glob or a file", len(patterns), mostPatterns)
	} else if slices.ContainsFunc(patterns, func(pattern string) bool { return strings.TrimSpace(pattern) == "" || len(pattern) > 1000 }) {
		return errors.New(`each of functions must be a name, a glob or a file, such as "parse", "duk_js_*" or "lexer.c"`)
	}
	return nil
}

// findFunctions asks a stopped session for those that the patterns mean.
func findFunctions(ctx context.Context, script indebugger.Runner, patterns []string, purpose indebugger.Purpose) (*calls.Program, error) {
	file, err := newRowFile()
	if err != nil {
		return nil, err
	}
	defer file.remove()
	if _, err := indebugger.FindFunctions.Run(ctx, script, indebugger.FindFunctionsRequest{File: file.Name(), Patterns: patterns, Purpose: purpose}); err != nil {
		return nil, err
	}
	found := &indebugger.Functions{}
	if err := json.NewDecoder(file).Decode(found); err != nil {
		return nil, fmt.Errorf("cannot read the list of functions: %w; check the temporary folder", err)
	}
	return calls.NewProgram(found), nil
}

// Limits are what a recording could not do.
type Limits struct {
	// Slow says why the program could not record by itself, if it could not.
	Slow  string
	Notes []string
}

// A recorder has probes, or else breakpoints, record a session's run.
type recorder struct {
	Limits
	sizes       probes.Sizes
	unseenLines []int
	ring        *probes.Ring
	// log is the slow path's.
	log, notes rowFile
}

// startRecorder sets the program's traits. The recorder must be closed, also after an error.
func startRecorder(ctx context.Context, script indebugger.Runner, owner string, program *calls.Program, request probes.Request) (_ *recorder, err error) {
	r := &recorder{}
	if r.notes, err = newRowFile(); err != nil {
		return r, err
	}
	request.Functions = program.Functions
	program.Traits, err = r.setProbes(ctx, script, owner, request)
	if obstacle := (obstacle("")); errors.As(err, &obstacle) {
		r.Slow = string(obstacle)
		program.Traits, err = r.setSlowProbes(ctx, script, owner, request)
	}
	if err == nil && request.Purpose != indebugger.ForAllocations {
		r.sizes = probes.SizesOf(request, program.Traits)
	}
	return r, err
}

// An obstacle completes "It is slow because".
type obstacle string

func (o obstacle) Error() string { return string(o) }

func (r *recorder) setProbes(ctx context.Context, script indebugger.Runner, owner string, request probes.Request) ([]probes.Traits, error) {
	ring, err := probes.NewRing()
	if err != nil {
		return nil, obstacle(err.Error())
	}
	defer func() {
		if r.ring == nil {
			ring.Free()
		}
	}()
	request.Place, err = indebugger.MapProbes.Run(ctx, script, indebugger.MapProbesRequest{
		Choices: probes.Choices(request.Functions.Functions), Shared: ring.Path, SharedSize: probes.SharedSize, Gates: indebugger.Gates(),
	})
	if err != nil {
		return nil, err
	} else if request.Place.Obstacle != "" {
		return nil, obstacle(request.Place.Obstacle)
	}
	made, err := probes.Make(request)
	if err != nil {
		return nil, obstacle(err.Error())
	}
	if request.Purpose == indebugger.ForAllocations && slices.ContainsFunc(made.Traits, func(each probes.Traits) bool { return each.IsUnseen || each.MayLeaveUnseen }) {
		return nil, obstacle("the allocator's code cannot be moved")
	}
	ring.Prepare(made)
	if err := r.send(ctx, script, indebugger.SetProbes, owner, made.Probes); errors.As(err, new(indebugger.Failure)) {
		return nil, obstacle(err.Error())
	} else if err != nil {
		return nil, err
	}
	r.ring, r.unseenLines = ring, made.UnseenLines
	return made.Traits, nil
}

func (r *recorder) setSlowProbes(ctx context.Context, script indebugger.Runner, owner string, request probes.Request) (traits []probes.Traits, err error) {
	for _, function := range request.Functions.Functions {
		traits = append(traits, probes.Traits{MayLeaveUnseen: function.IsOptimised, MayJumpAnywhere: function.IsOptimised, LoopsToStart: !function.IsOptimised})
	}
	if request.Purpose == indebugger.ForAllocations { // the history of writes sets those
		return traits, nil
	}
	if r.log, err = newRowFile(); err != nil {
		return nil, err
	}
	slow := indebugger.SlowProbes{Log: r.log.Name(), Functions: request.Functions.Functions, Layouts: request.Layouts, Lines: request.Lines}
	return traits, r.send(ctx, script, indebugger.SetSlowProbes, owner, slow)
}

// send hands over by a file what is too long for a command.
func (r *recorder) send(ctx context.Context, script indebugger.Runner, operation indebugger.Operation[indebugger.RecordingRequest, indebugger.Nothing], owner string, content any) error {
	file, err := newRowFile()
	if err != nil {
		return err
	}
	defer file.remove()
	if err := json.NewEncoder(file).Encode(content); err != nil {
		return fmt.Errorf("cannot write the probes: %w; check the temporary folder", err)
	}
	_, err = operation.Run(ctx, script, indebugger.RecordingRequest{Owner: owner, File: file.Name(), Notes: r.notes.Name()})
	return err
}

// follow passes each record to take, on a goroutine of its own, until finish is called.
func (r *recorder) follow(take func(*probes.Record)) (finish func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done, fault := make(chan struct{}), ""
	go func() {
		defer close(done)
		err := guard.Run(func() error {
			if r.ring == nil {
				r.followLog(ctx, take)
			} else if !r.ring.Follow(ctx, r.sizes, take) {
				fault = "A thread did not finish writing a record, so a call may be missing or wrong."
			}
			return nil
		})
		if err != nil {
			slog.Error("a recording could not be read", "error", err)
			fault = "An internal error of debugger-mcp's ended the recording early."
		}
		if r.ring != nil {
			r.ring.Shut() // or the program would wait for room
		}
	}()
	return func() {
		cancel()
		if <-done; fault != "" {
			r.Notes = append(r.Notes, fault)
		}
		readRows(r.notes, func(row indebugger.NoteRow) {
			if !slices.Contains(r.Notes, row.Text) {
				r.Notes = append(r.Notes, row.Text)
			}
		})
	}
}

const logInterval = 50 * time.Millisecond

func (r *recorder) followLog(ctx context.Context, take func(*probes.Record)) {
	var unread []byte
	for isLast := false; !isLast; {
		select {
		case <-ctx.Done():
			isLast = true
		case <-time.After(logInterval):
		}
		added, _ := io.ReadAll(r.log) // what cannot be read now is tried again
		unread = append(unread, added...)
		words := make([]uint64, len(unread)/8)
		_, _ = binary.Decode(unread, binary.LittleEndian, words)
		unread = unread[8*r.sizes.ReadAll(words, take):]
	}
}

func (r *recorder) close() {
	if r.ring != nil {
		r.ring.Free()
	}
	r.log.remove()
	r.notes.remove()
}
