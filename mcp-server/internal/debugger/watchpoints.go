package debugger

import (
	"cmp"
	"context"
	"fmt"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Access is the read or write at which one of the agent's watchpoints stopped.
type Access struct {
	indebugger.Access
	Watchpoint breakpoints.Spec
}

// Watched describes a new watchpoint.
type Watched struct {
	breakpoints.Spec
	indebugger.WatchAnswer
}

// Watch stops the program when the memory that an expression names is accessed.
func (s *Stop) Watch(ctx context.Context, frame inspect.Frame, expression string, access indebugger.AccessKind, condition string) (Watched, error) {
	session := s.Session
	spec := breakpoints.Spec{Target: breakpoints.Target{Data: expression}, Lifetime: breakpoints.ThisProcess, Hidden: true, Condition: condition}
	switch {
	case session.Origin == CoreFile:
		return Watched{}, errCore
	case session.InspectOnly():
		return Watched{}, inspect.ErrInspectOnly
	case access == indebugger.AccessRead || access == indebugger.AccessReadWrite:
		spec.Data += " for " + string(access)
	case access != indebugger.AccessWrite:
		return Watched{}, fmt.Errorf("access is %.40q; use write, read or readWrite", access)
	}
	if err := cmp.Or(inspect.CheckText("expression", expression), session.Profile.Syntax.Check(condition)); err != nil {
		return Watched{}, err
	}
	session.rearm(ctx) // frees the slots of those that have ended
	spec, listed := session.want(spec, s), false
	defer func() {
		if !listed {
			session.drop(ctx, spec)
		}
	}()
	answer, err := indebugger.Watch.Run(ctx, s.Inspector().Hide(s.Number), indebugger.WatchRequest{
		Frame: frame.InScript(), Owner: session.ownerOf(spec), Expression: expression, Access: access, Condition: condition,
	})
	if message, refused := inspect.Refusal(err); refused {
		return Watched{}, fmt.Errorf("cannot watch %.200s: %s", expression, message)
	} else if err != nil {
		return Watched{}, err
	}
	answer.EndsWith, listed = inspect.ShortFunctionName(answer.EndsWith), true
	return Watched{session.engine.Breakpoints.HandOver(spec), answer}, nil
}

// watchpoints lists the agent's.
func (s *Session) watchpoints() (list []breakpoints.Breakpoint) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spec := range s.engine.Breakpoints.Find(s.Scope, breakpoints.IsHidden) {
		if spec.Owner == breakpoints.Agent {
			list = append(list, breakpoints.Breakpoint{Spec: spec, Binding: breakpoints.Binding{Answered: true, Bound: true, Hits: s.agent.watchHits[spec.ID]}})
		}
	}
	return list
}

// identify names the watchpoint of an access. Another agent's gives nil.
func (s *Session) identify(access *indebugger.Access) *Access {
	if access == nil {
		return nil
	}
	for _, watchpoint := range s.watchpoints() {
		if s.ownerOf(watchpoint.Spec) == access.Owner {
			access.By = inspect.ShortPlace(access.By)
			return &Access{*access, watchpoint.Spec}
		}
	}
	return nil
}

// rearm puts back the watchpoints that the adapter deleted, and keeps the news of those that have ended for the next report.
func (s *Session) rearm(ctx context.Context) {
	watchpoints := s.watchpoints()
	if len(watchpoints) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, ackLimit)
	defer cancel()
	// If it fails, the next call tries again.
	answer, _ := indebugger.Rearm.Run(ctx, s.Script(ctx), indebugger.OwnerRequest{Owner: s.debuggee.Owner, Stopped: s.Status().State == Stopped})
	for _, ended := range answer.Ended {
		why := "the person's data breakpoints took its place"
		if ended.Returned != "" {
			why = inspect.ShortFunctionName(ended.Returned) + " returned"
		}
		for _, gone := range s.engine.Breakpoints.Remove(s.Scope, func(spec breakpoints.Spec) bool { return s.ownerOf(spec) == ended.Owner }) {
			s.mu.Lock()
			s.agent.news = append(s.agent.news, fmt.Sprintf("Watchpoint %d on %s has ended: %s.", gone.ID, gone.Data, why))
			s.mu.Unlock()
		}
	}
}
