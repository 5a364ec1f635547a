package debugger

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// The rules of the model test. Each runs with the simulation's mutex held.

// slack is more than the requests of one report take.
const slack = time.Second

func silenceLog(t *testing.T) {
	before := slog.Default()
	slog.SetDefault(slog.New(slog.DiscardHandler))
	t.Cleanup(func() { slog.SetDefault(before) })
}

// calm reports whether nothing but the agent's other calls disturbed this one.
func (m *model) calm(c *modelCall) bool { return !c.cancelled && m.troubledUntil.Before(c.began) }

// during lists the statuses that held at some moment of a call.
func (m *model) during(c *modelCall) []toldStatus {
	first := len(m.told) - 1
	for !m.told[first].at.Before(c.began) {
		first--
	}
	return m.told[first:]
}

func (m *model) look(stop int) {
	if m.looked[stop].IsZero() {
		m.looked[stop] = time.Now()
	}
}

func (m *model) checkTime(c *modelCall, limit time.Duration) {
	took := time.Since(c.began)
	if took > limit+cleanUpLimit || (m.calm(c) && took > c.wait+slack) {
		m.fail("%s took %s", c.name, took)
	}
}

// checkResume runs as the adapter takes a request that moves the program.
func (s *simulation) checkResume(c *modelCall, command string, named int) {
	from := s.now()
	s.note("  %s sends %s at stop %d", c.name, command, from)
	if from != named {
		s.fail("%s meant its %s for stop %d", c.name, command, named)
		return
	}
	stop := s.stops[from]
	if len(c.resumedFrom) == 0 {
		c.firstResumedAt = time.Now()
	} else if stop.by != c || stop.reason != "step" {
		s.fail("%s went on from a stop (%s) that was not the end of its own step", c.name, stop.reason)
	}
	c.resumedFrom = append(c.resumedFrom, from)
	if command != "continue" && (!stop.inLibrary || c.stepsByScript) {
		if c.steps++; c.steps > c.count {
			s.fail("%s sent step %d", c.name, c.steps)
		}
	}
	hasOwn := false
	for name, t := range s.temporaries {
		if hasOwn = hasOwn || (t.by == c && !t.retired); t.by != c && !t.retired && !s.cleanUpFailed {
			s.fail("%s runs with %s still set, which was for %s", c.name, name, t.by.name)
		}
	}
	if c.setsTemporary && !hasOwn && !s.cleanUpFailed {
		s.fail("%s runs without its own breakpoint", c.name)
	}
}

// checkPassingOver runs as the adapter takes a resume that no call sent, and returns the call whose run goes on.
func (s *simulation) checkPassingOver(command string, named int) *modelCall {
	stop := s.stops[named]
	s.note("  stop %d is passed over", named)
	if command != "continue" || s.now() != named || stop.reason != "step" || stop.by == nil || stop.by.count > 0 {
		s.fail("stop %d (%s) is passed over, and was not the end of an old step in the agent's continue", named, stop.reason)
	}
	return stop.by
}

func (m *model) checkNoTemporaries() {
	for name, t := range m.temporaries {
		m.fail("%s is left from %s", name, t.by.name)
	}
}

// checkWatchpoints holds the agent's list against what can stop the program.
func (m *model) checkWatchpoints() {
	unlisted := maps.Clone(m.watched)
	for _, watchpoint := range m.session.watchpoints() {
		owner := m.session.ownerOf(watchpoint.Spec)
		if !unlisted[owner] {
			m.fail("%s is listed, and not set", owner)
		}
		delete(unlisted, owner)
	}
	for owner := range unlisted {
		m.fail("%s is set, and not listed", owner)
	}
}

// checkCommand allows output from wherever the program went, if the answer says that it moved.
func (m *model) checkCommand(c *modelCall, result inspect.CommandResult, err error) {
	statuses := m.during(c)
	isOfAStop := slices.ContainsFunc(statuses, func(told toldStatus) bool { return told.State == Stopped && strconv.Itoa(told.Stop) == result.Output })
	stayed := len(statuses) == 1 && statuses[0].State == Stopped
	if err == nil && !result.Resumed && !isOfAStop {
		m.fail("%s gives %s as if the program had stayed", c.name, result.Output)
	}
	if stayed && m.calm(c) && (err != nil || result.Resumed) {
		m.fail("%s says that it failed or moved the program, and did neither", c.name)
	}
}

var admission = regexp.MustCompile("the program has moved;|the program stopped|internal error")

func (m *model) checkFailure(c *modelCall, err error) {
	var ended *EndedError
	if errors.As(err, &ended) && m.status.State != Exited {
		m.fail("%s says that a live session ended", c.name)
	}
	expected := m.status.State == Exited || errors.Is(err, inspect.ErrNoScript) || strings.Contains(err.Error(), "has no code at")
	m.unacknowledged = m.unacknowledged || errors.Is(err, errNoAck)
	if m.calm(c) && !expected && (!m.unacknowledged || !errors.Is(err, errMayBeFrozen)) {
		m.fail("%s failed for no reason", c.name)
	}
	// An agent that takes a failed move for one that did nothing makes it again.
	admits := errors.Is(err, errNoAck) || admission.MatchString(err.Error())
	if len(c.resumedFrom) > 0 && !admits && !c.cancelled && m.status.State != Exited {
		m.fail("%s hides that it moved the program", c.name)
	}
}

func (m *model) checkObservation(c *modelCall, o Observation) {
	status, notes := o.Status, strings.Join(o.Notes, " ")
	m.note("  it says %s at stop %d, unmoved=%t. %s", status.State, status.Stop, o.Unmoved, notes)
	if !slices.ContainsFunc(m.during(c), func(told toldStatus) bool { return told.State == status.State && told.Stop == status.Stop }) {
		m.fail("%s gives a state that never held during it", c.name)
	}
	switch {
	case o.Unmoved:
		m.checkUnmoved(c, status)
	case status.State == Stopped:
		m.checkScene(c, o)
	case status.State == Exited:
		if status.Lost != "" || (status.ExitCode != nil) != (m.status.ExitCode != nil) {
			m.fail("%s gives the wrong ending: %s", c.name, status.Ending())
		}
	case c.moves && m.calm(c) && time.Since(c.began) < c.wait:
		m.fail("%s gave up early", c.name)
	case strings.HasSuffix(c.name, "pause") && m.calm(c) && m.movesBeside(c) <= 1:
		m.fail("%s left the program running", c.name)
	}
	if strings.Contains(notes, "stopped already") && status.State != Stopped {
		m.fail("%s says that it was stopped already", c.name)
	}
	if c.moves && status.State != Exited {
		m.checkMove(c, o, notes)
	}
	for _, line := range o.Output.Lines {
		if line.Text != strconv.Itoa(line.Number) || (m.shownLines[line.Text] && status.State != Exited) {
			m.fail("%s shows %q as new line %d of the output", c.name, line.Text, line.Number)
		}
		m.shownLines[line.Text] = status.State != Exited
	}
}

// movesBeside counts the moves that a call overlaps, and a later one as two.
func (m *model) movesBeside(c *modelCall) (count int) {
	for _, other := range m.history {
		if other.moves && !other.began.Before(c.began) {
			count += 2
		} else if other.moves && (other.ended.IsZero() || other.ended.Add(slack).After(c.began)) {
			count++
		}
	}
	return count
}

func (m *model) checkUnmoved(c *modelCall, status Status) {
	// The call that reported it may be answering at this same moment.
	time.AfterFunc(1, func() {
		m.locked(func() {
			if !m.reported[status.Stop] {
				m.fail("%s says that stop %d was reported, and it was not", c.name, status.Stop)
			}
		})
	})
}

// checkMove holds what a move says that it did against what it sent.
func (m *model) checkMove(c *modelCall, o Observation, notes string) {
	declined := strings.Contains(notes, "this one did not") || strings.Contains(notes, "only waited") || strings.Contains(notes, "did not move it")
	if declined != (len(c.resumedFrom) == 0) {
		m.fail("%s resumed %d times", c.name, len(c.resumedFrom))
	}
	if declined {
		return
	}
	if last := c.resumedFrom[len(c.resumedFrom)-1]; o.Status.State == Stopped && o.Status.Stop <= last {
		m.fail("%s reports a stop that it left", c.name)
	}
	claimed := c.count
	if _, rest, found := strings.Cut(notes, "This is step "); found {
		_, _ = fmt.Sscan(rest, &claimed)
	}
	if _, rest, found := strings.Cut(notes, "It made "); found {
		_, _ = fmt.Sscan(rest, &claimed)
	} else if strings.Contains(notes, "cut this call short") {
		claimed = min(c.steps, 1)
	}
	// A step begins by leaving any library, and may get no further.
	stuck := m.stops[c.resumedFrom[len(c.resumedFrom)-1]].inLibrary && c.steps == claimed-1
	if c.steps != claimed && !stuck {
		m.fail("%s claims %d steps, and made %d", c.name, claimed, c.steps)
	}
}

func (m *model) checkScene(c *modelCall, o Observation) {
	number := o.Status.Stop
	m.look(number)
	m.reported[number] = true
	if reason := m.stops[number].reason; o.Stop.Number != number || (o.Stop.Reason != reason && (reason != "step" || o.Stop.Cause != CausePause || !m.stops[number].mayBePause)) {
		m.fail("%s gives stop %d (%s) for stop %d (%s)", c.name, o.Stop.Number, o.Stop.Reason, number, reason)
	}
	if m.calm(c) && (len(o.Locals.Values) == 0 || len(o.Watches) == 0) {
		m.fail("%s lacks values: %v, %v", c.name, o.Locals, o.Watches)
	}
	m.checkFrames(c, number, o.Stack.Frames...)
	m.checkValues(c, number, slices.Concat(o.Locals.Values, o.Watches, o.Changed))
}

func (m *model) checkFrames(c *modelCall, stop int, frames ...inspect.Frame) {
	for _, frame := range frames {
		if frame.Line != stop {
			m.fail("%s has a frame of stop %d at stop %d", c.name, frame.Line, stop)
		}
		m.refs = append(m.refs, mintedRef{frame.Variables.Ref(), stop})
	}
}

func (m *model) checkValues(c *modelCall, stop int, values []inspect.Value) {
	for _, value := range values {
		if value.Text != strconv.Itoa(stop) && !value.Failed && value.Name != "(globals)" {
			m.fail("%s has a value of stop %s at stop %d", c.name, value.Text, stop)
		}
		if value.Children != nil {
			m.refs = append(m.refs, mintedRef{value.Children.Ref(), stop})
		}
	}
}

func (m *model) checkRead(c *modelCall, stop int, values []inspect.Value, err error) {
	moved := slices.ContainsFunc(m.during(c), func(told toldStatus) bool { return told.State != Stopped || told.Stop != stop })
	if err == nil {
		m.checkValues(c, stop, values)
	}
	if (err != nil || len(values) == 0) && m.calm(c) && !moved {
		m.fail("%s got nothing, though the program stayed", c.name)
	}
}

func (m *model) checkAfterwards() {
	for _, c := range m.history {
		if len(c.resumedFrom) == 0 {
			continue
		}
		from := c.resumedFrom[0]
		if looked := m.looked[from]; m.stops[from].by != nil && m.stops[from].reason != "step" && (looked.IsZero() || looked.After(c.firstResumedAt)) {
			m.fail("%s left stop %d, which %s led to and the agent never saw", c.name, from, m.stops[from].by.name)
		}
	}
	engine := m.session.engine
	engine.mu.Lock()
	defer engine.mu.Unlock()
	if len(engine.refs) > 0 {
		m.fail("%d references keep the ended session in memory", len(engine.refs))
	}
}
