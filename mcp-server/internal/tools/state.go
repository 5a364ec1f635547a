package tools

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
)

const (
	stateURI = "debugger://state"
	// locationWait keeps the state quick to get when the adapter is busy.
	locationWait = 3 * time.Second
)

func (t *toolbox) getState(ctx context.Context, args sessionArg) (string, error) {
	session, err := t.sessions.Resolve(ctx, args.Session)
	if err != nil && args.Session != "" {
		return "", err
	}
	state := t.readState(ctx, session, err)
	if ctx.Err() == nil { // nobody reads the reply to a cancelled call
		state.Notices = t.takeNotices(ctx, false)
	}
	sumUp(ctx, report.Gist{Text: cmp.Or(string(state.Status.State), "no session")})
	return t.writer.State(state), nil
}

func (t *toolbox) readState(ctx context.Context, session *debugger.Session, problem error) report.State {
	state := report.State{Session: session, Problem: problem, Sessions: t.sessions.Sessions()}
	if session == nil {
		return state
	}
	ctx, cancel := context.WithTimeoutCause(ctx, locationWait, errors.New("the location is unknown, because the debugger is busy or frozen; call again"))
	defer cancel()
	for {
		state.Status, state.Frame = session.AwaitCause(ctx), nil
		stop, err := session.StopIn(ctx, state.Status)
		if err == nil {
			var frame inspect.Frame
			if frame, err = stop.Frame(ctx, inspect.Selector{}); err == nil {
				state.Frame = &frame
				state.Status.Outcome.Description = cmp.Or(investigate.CrashCause(ctx, stop), stop.Description)
			}
		}
		// The reads may themselves have found the program dead.
		now := session.Status()
		moved := errors.Is(err, inspect.ErrMovedOn) || now.State != state.Status.State || now.Stop != state.Status.Stop
		if state.Problem = t.sessions.Explain(err); !moved || ctx.Err() != nil {
			return state
		}
	}
}

func (t *toolbox) addStateResource() {
	t.server.AddResource(&mcp.Resource{
		URI: stateURI, Name: "state", MIMEType: "application/json",
		Description: "What debugger_getState answers. It is updated at each stop, resume and exit.",
	}, func(ctx context.Context, _ *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		session, err := t.sessions.Peek(ctx)
		text := t.writer.Masked(t.writer.State(t.readState(ctx, session, err)))
		return &mcp.ReadResourceResult{
			Cacheable: mcp.Cacheable{CacheScope: "private"}, // the default would let a gateway serve it to other users
			Contents:  []*mcp.ResourceContents{{URI: stateURI, MIMEType: "application/json", Text: text}},
		}, nil
	})
}

// stateWatcher tells subscribers when the state changes. The SDK keeps the list of them.
type stateWatcher struct {
	*toolbox
	begun sync.Once
}

func (w *stateWatcher) subscribe(ctx context.Context, request *mcp.SubscribeRequest) error {
	if request.Params.URI != stateURI {
		return mcp.ResourceNotFoundError(request.Params.URI)
	}
	_, _ = w.sessions.Peek(ctx) // connects to the window, whose events are what change the state
	w.begun.Do(func() {
		next := w.sessions.Engine.Changed.Next()
		guard.Go(func() { w.watch(next) })
	})
	return nil
}

func (w *stateWatcher) unsubscribe(context.Context, *mcp.UnsubscribeRequest) error { return nil }

func (w *stateWatcher) watch(next <-chan struct{}) {
	for w.life.Err() == nil {
		w.sessions.AwaitChange(w.life, next)
		select {
		case <-next:
			next = w.sessions.Engine.Changed.Next()
			_ = w.server.ResourceUpdated(w.life, &mcp.ResourceUpdatedNotificationParams{URI: stateURI}) // the SDK logs a failure
		default:
			_, _ = w.sessions.Peek(w.life) // a window may have opened
		}
	}
}
