package debugger

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// How many lines of output a report holds.
const (
	stopLines   = 10
	exitLines   = 15
	answerLines = 100
)

// agentView is what the agent has been told of a session.
type agentView struct {
	// stop is the last that it has seen, and shown what the report of that said.
	stop  int
	shown *inspect.Scene
	told  told
	// hasThreads is set once reports name their thread.
	hasThreads bool
	// left is the stop that its last move began at.
	left int
	// awaited is set from a move until the report of where that led.
	awaited bool
	// toldEnd is set once it knows that the session has ended.
	toldEnd bool
	// edited holds the source files that it knows were edited, and gone the source trees that it knows are not there.
	edited, gone []string
	// sources are the files of the user's frames in its reports.
	sources []string
	// watchHits counts the reports of each watchpoint, by its id.
	watchHits map[int]int
	children  forksView
	// news is for the next report.
	news []string
}

// Observation is all that a stop report says.
type Observation struct {
	Session *Session
	Status  Status
	// Unmoved is set when the program is still at a stop that was reported before.
	Unmoved bool
	// Outran is set when the wait for ContinueWith's breakpoints ran out, whatever the program has done since.
	Outran bool
	// Slow is set when a wait ran out while the program kept stopping at one place.
	Slow *indebugger.SlowPlace
	// Scene is set at a stop that is reported now.
	*Scene
	Output Output
	// Unbound lists, at an exit, the agent's breakpoints that never bound.
	Unbound []breakpoints.Breakpoint
	Notes   []string
}

// observe describes the session as it is now. since is the scene that a step began at, or nil.
func (s *Session) observe(ctx context.Context, since *inspect.Scene, outputLines int) (Observation, error) {
	for {
		observation := Observation{Session: s, Status: s.AwaitCause(ctx)}
		if ctx.Err() != nil {
			return Observation{}, context.Cause(ctx)
		}
		switch status := observation.Status; {
		case status.State == Exited:
			return s.observeExit(ctx, observation)
		case status.State == Stopped:
			if status.Outcome.Cause == CausePause {
				s.debuggee.Inspector(ctx).AfterPause(ctx, status.Stop)
			}
			scene, err := s.readScene(ctx, status, since)
			if err != nil && !s.IsAt(status.Stop) {
				continue // someone else moved it; describe where it is now
			} else if err != nil {
				return Observation{}, fmt.Errorf("the program stopped (%s), but reading it failed: %w", status.Outcome.Reason, err)
			}
			s.tidy(ctx)
			s.rearm(ctx)
			s.noteReport(scene)
			observation.Scene, observation.Notes = scene, scene.Problems
		case s.mayBeFrozen():
			return Observation{}, errMayBeFrozen
		case status.State == Running:
			observation.Slow = s.slowPlace(ctx)
		}
		observation.Notes = slices.Concat(observation.Notes, s.takeNews(), s.childNotes(observation.Status.State))
		observation.Output = s.lastOutput(outputLines, true)
		if output := observation.Output; observation.Scene != nil {
			observation.firstNewLine = output.Total - len(output.Lines) - output.Skipped
		}
		return observation, nil
	}
}

// slowPlace asks only where something could be passed, so that other waits cost the debugger nothing.
func (s *Session) slowPlace(ctx context.Context) *indebugger.SlowPlace {
	s.mu.Lock()
	hasHidden := len(s.hidden) > 0
	s.mu.Unlock()
	if !hasHidden && !slices.ContainsFunc(s.Breakpoints(), func(b breakpoints.Breakpoint) bool { return !b.Rule().AlwaysStops() }) {
		return nil
	}
	return s.debuggee.Inspector(ctx).SlowPlace(ctx)
}

func (s *Session) observeExit(ctx context.Context, observation Observation) (Observation, error) {
	observation.Notes = append(s.takeNews(), s.otherProcesses(ctx, observation.Status)...)
	s.Reported()
	observation.Output = s.lastOutput(exitLines, false)
	switch status := observation.Status; {
	case status.Failure != "":
		return Observation{}, fmt.Errorf("session %s (%s) could not start: %s\n%s", s.ID, s.Name, s.withOutput(status.Failure, observation.Output),
			cmp.Or(status.Remedy, s.Remedy, "Check that the program runs on this machine by itself"))
	case status.Lost != "":
		return Observation{}, &EndedError{s.ID, status}
	}
	if code, explain := observation.Status.ExitCode, s.Profile.ExitNote; code != nil && explain != nil && explain(*code) != "" {
		observation.Notes = append(observation.Notes, explain(*code))
	} else if code != nil && inspect.WindowsExitNote(*code) != "" {
		observation.Notes = append(observation.Notes, inspect.WindowsExitNote(*code))
	}
	observation.Notes = append(observation.Notes, s.misreadExit(observation.Status)...)
	observation.Unbound = slices.DeleteFunc(s.Breakpoints(), func(b breakpoints.Breakpoint) bool { return b.Owner == breakpoints.Person || b.Bound || !b.Answered })
	s.Refine(ctx, observation.Unbound)
	return observation, nil
}

// noteReport counts a stop as reported.
func (s *Session) noteReport(scene *Scene) {
	s.mu.Lock()
	defer s.mu.Unlock()
	view, number := &s.agent, scene.Stop.Number
	view.warnOnce(scene)
	// Of a program that we did not start, a thread's number also tells which process it is.
	view.hasThreads = view.hasThreads || !scene.IsAlone || s.Origin != Launched || s.Remote != "" || s.Runner != nil || s.FollowsChild
	scene.IsOnlyThread = !view.hasThreads
	if number > view.stop { // a stop that is asked for again is told in full
		view.told.abridge(scene)
	}
	for _, frame := range scene.Stack.Frames {
		if !frame.Library && !slices.Contains(view.sources, frame.Path) {
			view.sources = append(view.sources, frame.Path)
		}
	}
	if scene.Access != nil && view.stop != number { // a stop can be reported twice
		if view.watchHits == nil {
			view.watchHits = map[int]int{}
		}
		view.watchHits[scene.Access.Watchpoint.ID]++
	}
	if number >= view.stop {
		view.stop, view.shown = number, new(scene.Scene)
	}
	view.awaited = view.awaited && number <= view.left
}

// ReportedSources lists the user's files that stop reports have had, which may be a library's and may be gone.
func (s *Session) ReportedSources() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.agent.sources)
}

// warnOnce takes from a scene the warnings about its source that the agent has had.
func (view *agentView) warnOnce(scene *Scene) {
	switch path := scene.Shown.Path; {
	case scene.Stale == nil:
		view.edited = slices.DeleteFunc(view.edited, func(edited string) bool { return edited == path })
	case slices.Contains(view.edited, path):
		scene.Stale = nil
	default:
		view.edited = append(view.edited, path)
	}
	if folder := sourceTree(scene.Shown.Path); slices.Contains(view.gone, folder) {
		scene.SourceGone = false
	} else if scene.SourceGone {
		view.gone = append(view.gone, folder)
	}
}

// sourceTree is the start of a path, which the files of one build nearly always share.
func sourceTree(path string) string {
	if !filepath.IsAbs(path) {
		return "."
	}
	parts := strings.Split(filepath.ToSlash(filepath.Dir(path)), "/")
	return strings.Join(parts[:min(len(parts), 3)], "/")
}

func (s *Session) takeNews() (news []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	news, s.agent.news = s.agent.news, nil
	return news
}
