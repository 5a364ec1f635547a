package launch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home"
)

// A tool is one run of a compiler or a task.
type tool struct {
	argv []string
	dir  string
	env  []string
	// answers is set when its standard output is for us, and not part of its messages.
	answers bool
}

// buildFailure holds what a tool said when it failed.
type buildFailure struct {
	tool, exit, messages string
}

func (f *buildFailure) Error() string {
	return fmt.Sprintf("the build failed (%s, %s):\n  %s", f.tool, f.exit, strings.ReplaceAll(strings.TrimSpace(f.messages), "\n", "\n  "))
}

// run returns the tool's standard output, if it answers there, even when it fails.
func (t tool) run(ctx context.Context) ([]byte, error) {
	if t.dir != "" && !exists(t.dir) {
		return nil, fmt.Errorf("the folder to build in, %s, does not exist; create it, or correct its cwd", t.dir)
	}
	cmd := exec.CommandContext(ctx, t.argv[0], t.argv[1:]...)
	var answer bytes.Buffer
	var messages firstAndLast
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = t.dir, append(home.Environ(), t.env...), &messages, &messages
	if t.answers {
		cmd.Stdout = &answer
	}
	cmd.WaitDelay = time.Second // a daemon that it starts may hold the pipes
	killChildrenToo(cmd)
	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case errors.As(err, &exit):
		return answer.Bytes(), &buildFailure{filepath.Base(t.argv[0]), exit.String(), messages.String()}
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return nil, fmt.Errorf("cannot run %s (%w); install it or put it on the PATH that debugger-mcp gets, or build the program yourself", t.argv[0], err)
	}
	return answer.Bytes(), nil
}

// keptMessages is how much is kept of each end of a tool's output. A compiler's
// first error is the one that counts, and make's is near the end.
const keptMessages = 3000

type firstAndLast struct {
	first, last []byte
	dropped     int
}

func (b *firstAndLast) Write(data []byte) (int, error) {
	room := min(keptMessages-len(b.first), len(data))
	b.first, b.last = append(b.first, data[:room]...), append(b.last, data[room:]...)
	if extra := len(b.last) - keptMessages; extra > 0 {
		b.last, b.dropped = append(b.last[:0], b.last[extra:]...), b.dropped+extra
	}
	return len(data), nil
}

func (b *firstAndLast) String() string {
	if b.dropped == 0 {
		return string(b.first) + string(b.last)
	}
	return fmt.Sprintf("%s\n(%d bytes left out; run the build yourself to see them)\n%s", b.first, b.dropped, b.last)
}
