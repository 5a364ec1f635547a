package debugger

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Input is a program's standard input.
type Input interface {
	// Send returns once the text waits for the program to read it. With end, end of file follows.
	Send(ctx context.Context, text string, end bool) error
}

// quietTime is how long a program must be silent for its answer to count as complete.
const quietTime = 150 * time.Millisecond

// SendInput writes to the program's standard input. If the program is running, it then
// waits until that has answered and gone quiet, or stopped, or wait has passed.
func (s *Session) SendInput(ctx context.Context, text string, end bool, wait time.Duration) (Observation, error) {
	status := s.Status()
	switch {
	case status.State == Exited:
		return Observation{}, &EndedError{s.ID, status}
	case status.InspectOnly:
		return Observation{}, inspect.ErrInspectOnly
	case s.Input == nil:
		return Observation{}, errors.New(s.NoInput)
	}
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	printed := s.output.changed.Next()
	if err := s.Input.Send(waiting, text, end); err != nil {
		return Observation{}, fmt.Errorf("cannot send the input: %w", err)
	}
	if status.State == Stopped {
		return Observation{Session: s, Status: status}, nil
	}
	var quiet <-chan time.Time
	for done := false; !done; {
		changed := s.changed.Next()
		if state := s.AwaitCause(ctx).State; state == Stopped || state == Exited {
			break
		}
		select {
		case <-changed:
		case <-printed:
			printed = s.output.changed.Next()
			if !end { // after the end of its input, a program's exit is the answer to wait for
				quiet = time.After(quietTime)
			}
		case <-quiet:
			done = true
		case <-waiting.Done():
			done = true
		}
	}
	return s.observe(ctx, nil, answerLines)
}
