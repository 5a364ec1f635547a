package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// How many lines of output a report holds.
const (
	stopLines   = 10
	exitLines   = 15
	answerLines = 100
)

// reportDepth spells out the fields of an array of structs, as far as a value's width allows.
const reportDepth = 3

// watchTimeout interrupts a watched expression that calls into the program.
const watchTimeout = time.Second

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
	key    string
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

// Scene is the place where the program stopped.
type Scene struct {
	Stop *Stop
	// Cause says why it stopped, when more is known than the adapter said. Details follow it.
	Cause   string
	Details []string
	// LocalsOf is set when Locals are another frame's than the shown one's.
	LocalsOf *Frame
	// Trails are stacks from before the stop that bear on its cause.
	Trails []Trail
	// OwnOutput replaces the observation's output, when Cause summarises the end of that.
	OwnOutput *Output
	// Reached names the hidden breakpoint that caused the stop: entry, until, throw or panic.
	Reached string
	Hit     []Breakpoint
	// Access is set when one of the agent's watchpoints caused the stop.
	Access *Access
	Stack  Stack
	// Shown is the frame that the rest describes.
	Shown    Frame
	Source   []SourceLine
	Locals   Variables
	Watches  []Value
	Returned *Value
	// Stepped is set after a step within one function. Changed then holds the locals that differ.
	Stepped bool
	Changed []Value
	// OlderBinary names the binary that the source is newer than, the first time that matters.
	OlderBinary string
	// Instructions stand in for Source where there is none.
	Instructions []Instruction
	// Threads is set at a stop that no thread caused, such as a pause.
	Threads Threads

	key      string
	problems []string
	// firstNewLine is where the output that the agent has not seen begins.
	firstNewLine int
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
		observation := Observation{Session: s, Status: s.Status()}
		switch observation.Status.State {
		case Exited:
			return s.observeExit(observation)
		case Stopped:
			stop, _ := s.StopIn(observation.Status)
			scene, err := stop.scene(ctx)
			if now := s.Status(); err != nil && (now.State != Stopped || now.Stop != stop.Number) {
				continue // someone else moved it; describe where it is now
			} else if err != nil {
				return Observation{}, fmt.Errorf("the program stopped (%s), but reading it failed: %w", stop.Reason, err)
			}
			s.dropTemporaries(ctx)
			s.compare(scene, since)
			observation.Scene, observation.Notes = scene, slices.Concat(scene.problems, s.rearm(ctx))
		default:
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
	s.agent.frame = &frameView{Frame: scene.Shown, stop: scene.Stop.Number, key: scene.key, values: scene.Locals.Values}
}

type scriptStop struct {
	scriptVariables
	Skipped         bool
	Access          *Access
	Reached, Binary string
	Problems        []string
	Watches         []ScriptValue
}

func (s *Stop) scene(ctx context.Context) (*Scene, error) {
	thread := s.ThreadID
	request := func(frame int, onlyIfUsers bool) arguments {
		return Position{thread, frame}.request(arguments{"onlyIfUsers": onlyIfUsers, "depth": reportDepth, "expressions": s.Session.Watches, "timeout": watchTimeout.Seconds()})
	}
	// The top frame is nearly always the one to show, so it is read beside the stack.
	var answer scriptStop
	guessed := make(chan error, 1)
	go func() {
		guessed <- Guard(func() error { return s.Script(ctx, "stop", request(0, true), &answer) })
	}()
	stack, first, err := s.UserStack(ctx, thread)
	scriptErr := <-guessed
	if err != nil {
		return nil, err
	}
	if scriptErr == nil && (answer.Skipped || first != 0) {
		answer = scriptStop{}
		scriptErr = s.Script(ctx, "stop", request(first, false), &answer)
	}

	shown := stack.Frames[first]
	scene := &Scene{Stop: s, Stack: stack, Shown: shown, Source: sourceAround(shown), Reached: answer.Reached, key: answer.FrameKey, problems: answer.Problems}
	for _, breakpoint := range s.Session.Breakpoints() {
		if slices.ContainsFunc(breakpoint.AdapterIDs, func(id int) bool { return slices.Contains(s.Hit, id) }) {
			scene.Hit = append(scene.Hit, breakpoint)
		}
	}
	scene.Access = s.Session.identify(answer.Access)
	if errors.Is(scriptErr, ErrNoScript) {
		return scene, s.fillByDAP(ctx, scene)
	}
	if message, refused := refusal(scriptErr); refused {
		scene.Locals.Note = "The variables could not be read: " + message
		return scene, nil
	}
	scene.Locals, scene.Watches = s.variablesFrom(answer.scriptVariables), s.FromScript(answer.Watches)
	if answer.Returned != nil {
		scene.Returned = &s.FromScript([]ScriptValue{*answer.Returned})[0]
	}
	if !shown.Library && isNewer(shown.Path, answer.Binary) {
		scene.OlderBinary = answer.Binary
	}
	return scene, scriptErr
}
