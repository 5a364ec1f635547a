package headless

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// spareIdleLimit is how long a spare is kept with no session live. It outlasts most rounds of editing and building.
const spareIdleLimit = 5 * time.Minute

// spares keeps one adapter started, of the kind last used, as LLDB takes longer to start than to launch a program.
type spares struct {
	watchdog  *watchdog
	idleLimit time.Duration
	working   sync.WaitGroup

	mu     sync.Mutex
	kept   *connection
	live   int
	idle   *time.Timer
	closed bool
}

// take returns nil unless the spare is that adapter, and still alive.
func (s *spares) take(installed adapter.Installed) *connection {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.holds(installed) {
		return nil
	}
	taken := s.kept
	s.kept = nil
	return taken
}

// spareAnswerLimit is longer than an adapter takes to start, so waiting on would be no quicker than a new one.
const spareAnswerLimit = 3 * time.Second

// takeAnswering is take, but ends a spare that has frozen.
func (s *spares) takeAnswering(installed adapter.Installed) *connection {
	spare := s.take(installed)
	if spare == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), spareAnswerLimit)
	defer cancel()
	// Both LLDB adapters answer this before a launch, one of them with a refusal.
	err := spare.client.send("threads", map[string]any{}, nil).wait(ctx, nil)
	if _, refused := inspect.Refusal(err); err != nil && !refused {
		slog.Warn("the spare adapter does not answer, so a new one starts", "error", err)
		spare.close(0, 0)
		return nil
	}
	return spare
}

// holds is called with s.mu held.
func (s *spares) holds(installed adapter.Installed) bool {
	if s.kept == nil || s.kept.installed != installed {
		return false
	}
	select {
	case <-s.kept.client.closed:
		return false
	case <-s.kept.process.exited:
		return false
	default:
		return true
	}
}

// replenish does not wait.
func (s *spares) replenish(installed adapter.Installed) {
	if installed.Invoke != nil {
		return // its command line depends on the program
	}
	if installed.SpinsWhenIdle() {
		return
	}
	s.working.Go(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.closed || s.holds(installed) {
			return
		}
		s.discard()
		// Away from the project, whose folders it would keep in use.
		spare, err := connect(installed, adapter.Launch{Dir: filepath.Dir(installed.Path)}, s.watchdog)
		if err != nil {
			slog.Warn("no spare adapter could start", "error", err)
			return
		}
		s.kept = spare
		go func() {
			select {
			case <-spare.greeted:
				slog.Info("spare adapter ready", "pid", spare.process.cmd.Process.Pid)
			case <-spare.client.closed:
			}
		}()
	})
}

// discard is called with s.mu held.
func (s *spares) discard() {
	if s.kept != nil {
		s.kept.close(0, 0)
		s.kept = nil
	}
}

// busy keeps the spare until idle is called, and for the idle limit after that.
func (s *spares) busy() (idle func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.live++; s.idle != nil {
		s.idle.Stop()
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.live--; s.live == 0 {
			s.idle = time.AfterFunc(s.idleLimit, s.expire)
		}
	}
}

func (s *spares) expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.live == 0 {
		s.discard()
	}
}

func (s *spares) close() {
	s.mu.Lock()
	s.closed = true
	s.discard()
	s.mu.Unlock()
	s.working.Wait()
}
