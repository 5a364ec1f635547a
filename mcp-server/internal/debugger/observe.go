package debugger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// How many lines of output a report holds.
const (
	stopLines   = 10
	exitLines   = 15
	answerLines = 100
)

// agentView is what the agent has been told of a session.
type agentView struct {
	// stop is the last that it has seen.
	stop int
	// left is the stop that its last move began at.
	left int
	// awaited is set from a move until the report of where that led.
	awaited bool
	// toldEnd is set once it knows that the session has ended.
	toldEnd bool
	frame   *frameView
	// warned holds the source files that it knows are newer than their binary.
	warned []string
	undo   []func(context.Context) error
	intent intent
}

// frameView is the frame that a stop report showed.
type frameView struct {
	Frame
	stop int
	// key is the same for one activation of a function.
	key string
	// file is the script's name for the frame's source.
	file   string
	values []Value
}

// Observation is all that a stop report says.
type Observation struct {
	Session *Session
	Status  Status
	// Unmoved is set when the program is still at a stop that was reported before.
	Unmoved bool
	// Outran is set when the program was still running as ContinueWith's breakpoints went, whatever it has done since.
	Outran bool
	// Scene is set at a stop that is reported now.
	*Scene
	Output Output
	// Unbound lists, at an exit, the agent's breakpoints that never bound.
	Unbound []Breakpoint
	Notes   []string
}

// Seen notes that the agent has looked at this stop, so that its next move starts from it.
func (s *Stop) Seen() {
	s.Session.mu.Lock()
	defer s.Session.mu.Unlock()
	view := &s.Session.agent
	view.awaited = view.awaited && s.Number <= view.left
}

// observe describes the session as it is now.
func (s *Session) observe(ctx context.Context, since *frameView, outputLines int) (Observation, error) {
	for {
		if ctx.Err() != nil {
			return Observation{}, context.Cause(ctx)
		}
		observation := Observation{Session: s, Status: s.SettledStatus(ctx)}
		switch observation.Status.State {
		case Exited:
			return s.observeExit(observation)
		case Stopped:
			stop, _ := s.StopIn(observation.Status)
			scene, err := stop.scene(ctx, since)
			if now := s.Status(); err != nil && (now.State != Stopped || now.Stop != stop.Number) {
				continue // someone else moved it; describe where it is now
			} else if err != nil {
				return Observation{}, fmt.Errorf("the program stopped (%s), but reading it failed: %w", stop.Reason, err)
			}
			s.dropTemporaries(ctx)
			observation.Scene, observation.Notes = scene, slices.Concat(scene.problems, s.rearm(ctx))
			s.compare(scene, since) // last, as the stop counts as reported from here
		default:
			if s.mayBeFrozen(observation.Status) {
				return Observation{}, errMayBeFrozen
			}
		}
		observation.Output = s.lastOutput(outputLines, true)
		if output := observation.Output; observation.Scene != nil {
			observation.firstNewLine = output.Total - len(output.Lines) - output.Skipped
		}
		return observation, nil
	}
}

func (s *Session) observeExit(observation Observation) (Observation, error) {
	s.Reported()
	observation.Output = s.lastOutput(exitLines, false)
	switch status := observation.Status; {
	case status.Failure != "":
		return Observation{}, fmt.Errorf("session %s (%s) could not start: %s\n%s", s.ID, s.Name, status.Failure,
			cmp.Or(status.Remedy, s.Remedy, "Check that the program runs on this machine by itself"))
	case status.Lost != "":
		return Observation{}, &EndedError{s.ID, status}
	}
	if code, explain := observation.Status.ExitCode, s.Profile.ExitNote; code != nil && explain != nil && explain(*code) != "" {
		observation.Notes = append(observation.Notes, explain(*code))
	}
	observation.Unbound = slices.DeleteFunc(s.Breakpoints(), func(b Breakpoint) bool { return b.Persons || b.Bound || !b.Answered })
	return observation, nil
}

// compare fills in what depends on earlier reports, and records this one.
func (s *Session) compare(scene *Scene, since *frameView) {
	stepped := scene.Stop.Reason == "step" || (scene.Stop.Reason == "breakpoint" && scene.Reached == "" && len(scene.problems) == 0)
	if scene.Stepped = stepped && since != nil && since.key == scene.key && since.ThreadID == scene.Shown.ThreadID; scene.Stepped {
		for _, value := range scene.Locals.Values {
			if !slices.ContainsFunc(since.values, func(old Value) bool {
				return old.Name == value.Name && old.Text == value.Text && old.digest == value.digest
			}) {
				scene.Changed = append(scene.Changed, value)
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.agent.warned, scene.Shown.Path) {
		scene.OlderBinary = ""
	} else if scene.OlderBinary != "" {
		s.agent.warned = append(s.agent.warned, scene.Shown.Path)
	}
	s.agent.stop, s.agent.awaited = max(s.agent.stop, scene.Stop.Number), s.agent.awaited && scene.Stop.Number <= s.agent.left
	s.agent.frame = &frameView{Frame: scene.Shown, stop: scene.Stop.Number, key: scene.key, file: scene.file, values: scene.Locals.Values}
}
