package harness

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"time"
)

var waitingSignal = regexp.MustCompile(`(?m)^ShdPnd:\s*0*[1-9a-f]`)

// AwaitSignal returns once a signal is waiting for the stopped process that a thread belongs to. Nothing announces that, so it polls.
func AwaitSignal(ctx context.Context, thread int) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for tick := time.Tick(time.Millisecond); ; {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", thread))
		if err != nil || waitingSignal.Match(status) {
			return err
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return fmt.Errorf("no signal came for thread %d: %w", thread, ctx.Err())
		}
	}
}
