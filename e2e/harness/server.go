package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"syscall"
	"time"
)

// supervisor runs its arguments, and ends its own process group when they end
// or its input closes. So even a test that panics leaves no server behind.
const supervisor = `("$@" </dev/null; kill 0) & read -r _; kill 0`

var serverURLPattern = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/`)

// server is a running code-server, with its extension hosts and their adapters.
type server struct {
	url      string
	log      logBuffer
	cmd      *exec.Cmd
	lifeline io.Closer
	exited   chan struct{}
}

func startServer(ctx context.Context, env, command []string) (*server, error) {
	s := &server{exited: make(chan struct{})}
	s.cmd = exec.CommandContext(context.WithoutCancel(ctx), "sh", append([]string{"-c", supervisor, "sh"}, command...)...)
	s.cmd.Env, s.cmd.Stdout, s.cmd.Stderr = env, &s.log, &s.log
	s.cmd.SysProcAttr = ownGroup()
	// Wait returns when the whole group has let go of the log, or after this long.
	s.cmd.WaitDelay = 5 * time.Second
	var err error
	if s.lifeline, err = s.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		_ = s.cmd.Wait() // the supervisor always ends by its own signal
		cancel(errors.New("it exited"))
		close(s.exited)
	}()
	err = Await(ctx, "code-server to listen", func() error {
		match := serverURLPattern.FindStringSubmatch(s.log.String())
		if match == nil {
			return fmt.Errorf("its log:\n%s", s.log.String())
		}
		s.url = match[1]
		return nil
	})
	if err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

func (s *server) stop() {
	_ = s.lifeline.Close()
	<-s.exited
	_ = Kill(-s.cmd.Process.Pid, syscall.SIGKILL) // fails if all have ended, as is usual
}
