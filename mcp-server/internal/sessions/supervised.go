package sessions

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/supervisor"
)

// checkSupervised refuses a start with via or follow that cannot work, before its command has any effect.
func (m *Manager) checkSupervised(s *start, window *editor.Window) error {
	switch {
	case len(s.request.Via) == 0 && !s.request.FollowsChild():
		return nil
	case !supervisor.Supported || m.Supervisor == nil:
		return errors.New("via and follow need Linux, on x86-64 or arm64; start the program yourself, and attach with pid")
	case window != nil && s.job.Entry != nil:
		return errors.New(`in the editor a configuration runs as the person wrote it; to follow a child, use where="headless"`)
	case window != nil && window.Address.PID == 0:
		return errors.New(`via and follow need a VS Code window on this machine; use where="headless"`)
	case window != nil || s.job.Entry != nil: // an entry's program, and so its adapter, is known only once it is built
		return nil
	}
	installed, err := adapter.FindFor(s.job.Anchor, s.request.Adapter, m.Adapter)
	if err != nil {
		return err
	}
	return checkCanAdopt(installed.Profile)
}

func checkCanAdopt(profile *adapter.Profile) error {
	if profile.Scripted {
		return nil
	}
	return fmt.Errorf(`via and follow need LLDB, and this session would use %s; pass adapter="codelldb" or "lldb-dap", or give the program its args and env directly`, profile.Name)
}

// supervise runs a start's command until its program is held for the debugger.
func (m *Manager) supervise(ctx context.Context, s *start, window *editor.Window) (err error) {
	s.plan.Env = withPWD(s.plan)
	s.plan, err = s.command.run(ctx, m.Supervisor, s.plan, window)
	return err
}

// watchChildren has LLDB tell of forks, where its configuration is our own. headless is nil in the editor.
func (s *start) watchChildren(info *debugger.Info, plan *adapter.Launch, headless *adapter.Profile) (finish func()) {
	inEditor := headless == nil
	if info.Origin == debugger.CoreFile || info.Remote != "" || (inEditor && s.job.Entry != nil) || (!inEditor && !headless.Scripted) {
		return func() {}
	}
	watch, err := children.NewWatch(s.request.FollowsChild())
	if err != nil {
		slog.Debug("the program's forks will not be seen", "error", err)
		return func() {}
	}
	info.Children, info.FollowsChild, plan.Forks = watch, s.request.FollowsChild(), watch.Address()
	return watch.Finish
}

// errSupervised refuses a second run of a session with via or follow.
var errSupervised = errors.New("a session with via or follow cannot be run a second time, as its process got its start from another; " +
	"use add_watchpoint after restart_debugging, or start the program directly")
