package debugger

import (
	"context"
	"errors"

	"github.com/google/go-dap"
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
	Wait *Wait
}

// Wait is what a thread is blocked on.
type Wait struct {
	// Kind is "lock" or "join".
	Kind string
	// Address is the lock's, or 0 if unknown.
	Address uint64
	// Global and Local name the lock, where a variable does. Local is an expression in LocalFrame.
	Global, Local string
	LocalFrame    int
	// Holder is the thread that holds the lock or is being joined, or 0 if unknown.
	Holder int
	// HolderGone is set when the process no longer has that thread.
	HolderGone bool
	// Timed is set when the wait ends by itself.
	Timed bool
}

// Threads is all of a program's threads.
type Threads struct {
	All []Thread
	// WaitsKnown is false when only the stacks could be read.
	WaitsKnown bool
}

// Threads reads every thread's stack and what it waits for, without running any code.
func (s *Stop) Threads(ctx context.Context) (Threads, error) {
	var answer struct {
		Threads []struct {
			ID, Stack int
			Name      string
			Wait      *Wait
		}
		Stacks [][]dap.StackFrame
	}
	err := s.Script(ctx, "threads", arguments{"depth": threadDepth + 1}, &answer)
	if errors.Is(err, ErrNoScript) {
		return s.threadsByDAP(ctx)
	}
	threads := Threads{WaitsKnown: true}
	for _, listed := range answer.Threads {
		frames := answer.Stacks[listed.Stack]
		stack := Stack{ThreadID: listed.ID, More: len(frames) > threadDepth}
		for i, raw := range Of(Window{Count: threadDepth}, frames) {
			frame := s.newFrame(Position{listed.ID, i}, raw)
			frame.Variables = nil // the adapter has given these frames no ids
			stack.Frames = append(stack.Frames, frame)
		}
		if listed.Name == answer.Threads[0].Name {
			listed.Name = "" // inherited from the process, so it tells no threads apart
		}
		threads.All = append(threads.All, Thread{ID: listed.ID, Name: listed.Name, Stack: stack, Wait: listed.Wait})
	}
	return threads, err
}

func (s *Stop) threadsByDAP(ctx context.Context) (threads Threads, err error) {
	var body dap.ThreadsResponseBody
	if err := s.Request(ctx, "threads", arguments{}, &body); err != nil {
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
