package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debuginfo"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// cleanUpLimit fits between the longest wait and the end of a call.
const cleanUpLimit = 2 * time.Second

// ErrBusy means that something else has had control of a session for too long.
var ErrBusy = errors.New("its debugger is still busy with an earlier request, and may be frozen; call again, or use restart_debugging")

// Wanted lists the breakpoints that the adapter should have.
func (s *Session) Wanted() []breakpoints.Spec {
	isolated := s.Isolated && !s.joined.Load()
	return slices.DeleteFunc(s.engine.Breakpoints.Visible(s.Scope), func(spec breakpoints.Spec) bool { return isolated && spec.Owner == breakpoints.Agent })
}

// Join gives an isolated session the agent's breakpoints, and reports its stop to an agent that has seen none of it.
func (s *Session) Join(ctx context.Context) (Observation, error) {
	s.joined.Store(true)
	s.mu.Lock()
	s.reconciled, s.agent = -1, agentView{}
	s.mu.Unlock()
	return s.observe(ctx, nil, stopLines)
}

// Breakpoints lists those that apply to this session, by id.
func (s *Session) Breakpoints() []breakpoints.Breakpoint {
	all := slices.DeleteFunc(append(s.backend.Breakpoints(), s.watchpoints()...), func(b breakpoints.Breakpoint) bool { return b.Owner == breakpoints.Engine })
	s.functions.correct(all)
	for i, b := range all {
		// A line that was added since the build is the usual reason.
		if b.Answered && !b.Bound {
			all[i].Stale = inspect.NewerThan(b.Path, s.Program)
		}
	}
	slices.SortFunc(all, func(a, b breakpoints.Breakpoint) int { return a.ID - b.ID })
	return all
}

// isLive reports whether the debugger can be asked.
func (status Status) isLive() bool { return status.State == Running || status.State == Stopped }

// Refine adds to the breakpoints what DAP does not tell, if the debugger can.
func (s *Session) Refine(ctx context.Context, list []breakpoints.Breakpoint) {
	if len(list) > 0 && s.Status().isLive() {
		s.debuggee.Inspector(ctx).Refine(ctx, list)
	}
	for i, b := range list {
		if b.Answered && !b.Bound && b.Path != "" && s.Profile.Scripted {
			list[i].BuiltAs = debuginfo.MovedSource(s.Program, b.Path)
		}
	}
}

// CheckCondition has the debugger's own parser look at a condition, if it can.
func (s *Session) CheckCondition(ctx context.Context, condition string) error {
	if condition == "" || !s.Status().isLive() {
		return nil
	}
	return s.debuggee.Inspector(ctx).CheckCondition(ctx, condition)
}

func (s *Session) takeControl(ctx context.Context) (release func(), err error) {
	limited, cancel := context.WithTimeout(ctx, ackLimit)
	defer cancel()
	if release, err = s.control.Take(limited); err != nil {
		return nil, fmt.Errorf("session %s: %w", s.ID, ErrBusy)
	}
	return release, nil
}

// A Change holds a session still while the wanted breakpoints are edited.
type Change struct {
	session *Session
	// End lets the session go on.
	End func()
}

// BeginChange comes before an edit of the breakpoints at some targets.
func (s *Session) BeginChange(ctx context.Context, targets []breakpoints.Target) (*Change, error) {
	s.AwaitCause(ctx) // while the stop's breakpoints are still there
	release, err := s.takeControl(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.checkChange(ctx); err != nil {
		release()
		return nil, fmt.Errorf("session %s %w", s.ID, err)
	}
	s.expectFunctions(ctx, targets)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.status.State == Running {
		s.run.changed = slices.Concat(s.run.changed, targets)
	}
	return &Change{s, release}, nil
}

func (s *Session) checkChange(ctx context.Context) error {
	status := s.Status()
	if s.CannotInterrupt() {
		return errDeafStub
	}
	if status.State != Running || !slices.ContainsFunc(s.backend.Breakpoints(), func(b breakpoints.Breakpoint) bool { return !b.Rule().AlwaysStops() }) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, cleanUpLimit)
	defer cancel()
	return s.debuggee.Inspector(ctx).CheckChange(ctx, func(limit time.Duration) bool { return s.runEndsWithin(ctx, status, limit) })
}

// Apply brings the debugger to what is wanted now. The added breakpoints count their hits from 0.
func (c *Change) Apply(ctx context.Context, added ...breakpoints.Spec) error {
	s := c.session
	for _, spec := range added {
		if s.Status().isLive() {
			s.debuggee.Inspector(ctx).ForgetHits(ctx, spec)
		}
	}
	return s.reconcile(ctx, true)
}

// reconcile removes the hidden breakpoints that are no longer wanted, and has the backend see to
// the visible ones. Those wait for a stop, unless a Change has made it safe. The caller holds s.control.
func (s *Session) reconcile(ctx context.Context, inChange bool) error {
	version, stopped := s.engine.Breakpoints.Version(), s.Status().State == Stopped
	s.mu.Lock()
	_, unwanted := breakpoints.Diff(s.hidden, s.engine.Breakpoints.Find(s.Scope, breakpoints.IsHidden))
	s.mu.Unlock()
	var err error
	for _, spec := range unwanted {
		// While the program runs, a hit may be on its way, so the script only disarms them.
		_, failure := indebugger.Release.Run(ctx, s.Script(ctx), indebugger.OwnerRequest{Owner: s.ownerOf(spec), Stopped: stopped})
		s.mu.Lock()
		if err = cmp.Or(err, failure); failure == nil && stopped {
			s.hidden = slices.DeleteFunc(s.hidden, func(given breakpoints.Spec) bool { return given.Serial == spec.Serial })
		}
		s.mu.Unlock()
	}
	if stopped || inChange {
		err = cmp.Or(s.backend.Reconcile(ctx, s.Wanted()), err)
		if s.Status().isLive() {
			err = cmp.Or(err, s.BindFunctions(ctx))
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.status.State == Exited {
		return nil
	} else if err == nil && stopped {
		s.reconciled = version
	}
	return err
}

// reconcileAlone is reconcile outside a Change.
func (s *Session) reconcileAlone(ctx context.Context) error {
	release, err := s.takeControl(ctx)
	if err != nil {
		return err
	}
	defer release()
	return s.reconcile(ctx, false)
}

// tidy reconciles if anything has changed. What fails is tried again by the next call, or stop.
func (s *Session) tidy(ctx context.Context) {
	_, _, due := s.unboundFunctions() // the person can switch one off and on
	s.mu.Lock()
	current := (s.reconciled == s.engine.Breakpoints.Version() && !due) || !s.status.isLive()
	s.mu.Unlock()
	if current {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, cleanUpLimit)
	defer cancel()
	if err := guard.Run(func() error { return s.reconcileAlone(ctx) }); err != nil {
		slog.Warn("a breakpoint stays as it was for now", "session", s.ID, "error", err)
	}
}

// want adds a breakpoint of the engine's, which the caller is about to set at a stop.
func (s *Session) want(spec breakpoints.Spec, at *Stop) breakpoints.Spec {
	s.mu.Lock()
	defer s.mu.Unlock()
	if spec.Owner = breakpoints.Engine; s.status.State == Exited {
		return spec
	}
	if spec = s.engine.Breakpoints.Put(s.Scope, spec); spec.Hidden && at.Inspector().CanHide() {
		s.hidden = append(s.hidden, spec) // even if the request fails, the debugger may have taken it
	}
	return spec
}

// unwant takes breakpoints out of the wanted set, and reports whether there were any.
func (s *Session) unwant(matches func(breakpoints.Spec) bool) bool {
	return len(s.engine.Breakpoints.Remove(s.Scope, matches)) > 0
}

// drop removes one from the wanted set, and from the debugger, though the call be cancelled.
func (s *Session) drop(ctx context.Context, spec breakpoints.Spec) {
	s.unwant(func(other breakpoints.Spec) bool { return other.Serial == spec.Serial })
	s.tidy(context.WithoutCancel(ctx))
}

// Mute has a watchpoint or a trace pass every hit, or act again. It works while the program runs.
func (s *Session) Mute(ctx context.Context, spec breakpoints.Spec, muted bool) error {
	_, err := indebugger.Mute.Run(ctx, s.Script(ctx), indebugger.MuteRequest{Owner: s.ownerOf(spec), Muted: muted})
	return err
}

// ownerOf names a hidden breakpoint to the script, which matches names by their beginning.
func (s *Session) ownerOf(spec breakpoints.Spec) string {
	return fmt.Sprintf("%s%d/", s.debuggee.Owner, spec.Serial)
}
