package inspect

import (
	"context"
	"errors"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// threadDepth is how much of each thread's stack is read: enough to pass the deepest library code.
const threadDepth = 48

// Thread is one thread of a stopped program.
type Thread struct {
	ID   int
	Name string
	// Stack has no frames if they could not be read.
	Stack Stack
	// Wait is nil unless the thread is known to be blocked on a lock or on another thread.
	Wait *indebugger.Wait
}

// Threads is all of a program's threads.
type Threads struct {
	All []Thread
	// WaitsKnown is false when only the stacks could be read.
	WaitsKnown bool
}

// Threads reads every thread's stack and what it waits for, without running any code.
func (s *Stop) Threads(ctx context.Context) (Threads, error) {
	return s.inspector.threads(ctx, s)
}

func (l lldb) threads(ctx context.Context, s *Stop) (Threads, error) {
	answer, err := indebugger.Threads.Run(ctx, l.Script(s.Number), indebugger.ThreadsRequest{Depth: threadDepth + 1})
	threads := Threads{WaitsKnown: true}
	for _, listed := range answer.Threads {
		frames := answer.Stacks[listed.Stack]
		stack := Stack{ThreadID: listed.ID, More: len(frames) > threadDepth}
		for i, raw := range Of(Window{Count: threadDepth}, frames) {
			stack.Frames = append(stack.Frames, s.scriptFrame(Position{listed.ID, i}, raw))
		}
		if listed.Name == answer.Threads[0].Name {
			listed.Name = "" // inherited from the process, so it tells no threads apart
		}
		threads.All = append(threads.All, Thread{ID: listed.ID, Name: listed.Name, Stack: stack, Wait: listed.Wait})
	}
	return threads, err
}

func (plainDAP) threads(ctx context.Context, s *Stop) (threads Threads, err error) {
	var body dap.ThreadsResponseBody
	if err := s.request(ctx, "threads", arguments{}, &body); err != nil {
		return Threads{}, err
	}
	for _, listed := range body.Threads {
		// Adapters put the thread's number in its name, so equal threads would never have equal names.
		stack, err := s.Stack(ctx, listed.Id, Window{Count: threadDepth})
		if err != nil && (ctx.Err() != nil || errors.Is(err, ErrMovedOn)) {
			return Threads{}, err
		}
		threads.All = append(threads.All, Thread{ID: listed.Id, Stack: stack})
	}
	return threads, nil
}
