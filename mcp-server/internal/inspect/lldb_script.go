package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// lldb is the Inspector that works through the script inside LLDB.
type lldb struct {
	*Debuggee
	script *indebugger.Script
}

// ErrNoScript means that the LLDB script cannot run in this session.
var ErrNoScript = errors.New("it needs LLDB with Python")

func (d *Debuggee) errNoScript() error {
	return fmt.Errorf("the %s adapter of this session cannot do this, as %w; %s", d.Profile.Name, ErrNoScript,
		cmp.Or(d.Profile.Instead, `start the program with adapter="codelldb"`))
}

// loadScript returns the script once it is in the debugger. In the person's session that happens
// before the first read, which also repairs Rust's formatters. After a refusal, the next call tries again.
func (d *Debuggee) loadScript(ctx context.Context) (*indebugger.Script, error) {
	script, err := indebugger.LLDBScript()
	if err != nil || d.scriptLoaded.Load() {
		return script, err
	}
	// Overlapping calls may both load it, which is harmless; a lock here could outwait a call.
	_, err = d.Command(ctx, AnyStop, Command{Text: script.Load()})
	if err == nil { // LLDB takes a command whose Python fails
		_, err = indebugger.Moment.Run(ctx, lldb{d, script}.Script(AnyStop), indebugger.Nothing{})
	}
	if _, failed := scriptFailure(err); failed {
		slog.Warn("the LLDB script did not load, so values are read by plain DAP", "error", err)
		return nil, d.errNoScript()
	} else if err != nil {
		return nil, err
	}
	d.scriptLoaded.Store(true)
	return script, nil
}

// scriptFailure is Refusal, or the words for a bug in the script.
func scriptFailure(err error) (message string, failed bool) {
	if bug, is := errors.AsType[indebugger.Bug](err); is {
		return bug.Error(), true
	}
	return Refusal(err)
}

func (l lldb) runner(stop int, command Command) indebugger.Runner {
	return func(ctx context.Context, call indebugger.Call) (string, error) {
		command := command
		command.Text = l.script.Command(call)
		output, err := l.Command(ctx, stop, command)
		if indebugger.SaysStubLost(output) {
			l.StubLost()
			return "", ErrStubLost
		}
		if stop != AnyStop && !l.Session.IsAt(stop) { // no operation leaves a stop itself
			return "", ErrMovedOn
		}
		return output, err
	}
}

func (l lldb) Script(stop int) indebugger.Runner { return l.runner(stop, Command{}) }

func (l lldb) Hide(stop int) indebugger.Runner {
	return l.runner(stop, Command{AtDisconnect: l.script.Command(indebugger.Release.With(indebugger.OwnerRequest{Owner: l.Owner}))})
}

func (lldb) CanHide() bool { return true }
