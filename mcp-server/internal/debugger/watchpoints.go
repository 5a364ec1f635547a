package debugger

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// CodePlace is a place in the code as the script reports it.
type CodePlace struct {
	Function, Path string
	Line           int
	// Inside names the library function that did the work for this line.
	Inside string
}

// Shortened returns the place with its function names as a stack shows them.
func (p CodePlace) Shortened() CodePlace {
	p.Function, p.Inside = shortFunctionName(p.Function), shortFunctionName(p.Inside)
	return p
}

// Access is the read or write at which a watchpoint stopped.
type Access struct {
	Watchpoint Breakpoint `json:"-"`
	Owner      string
	Changed    bool
	Old, New   string
	By         CodePlace
}

// Watched describes a new watchpoint.
type Watched struct {
	Breakpoint    `json:"-"`
	Text, Address string
	Size          int
	// EndsWith names the function whose local it is.
	EndsWith string
}

// Watch stops the program when the memory that an expression names is accessed.
func (s *Stop) Watch(ctx context.Context, frame Frame, expression, access, condition string) (watched Watched, err error) {
	session := s.Session
	switch {
	case session.Origin == CoreFile:
		return watched, errCore
	case session.Status().InspectOnly:
		return watched, ErrInspectOnly
	case !slices.Contains([]string{"write", "read", "readWrite"}, access):
		return watched, fmt.Errorf("access is %.40q; use write, read or readWrite", access)
	}
	if err := checkText("expression", expression); err != nil {
		return watched, err
	}
	if err := CheckCondition(condition); err != nil {
		return watched, err
	}
	session.rearm(ctx) // frees the slots of those that have ended
	purpose := session.newPurpose("watch")
	request := frame.request(arguments{"expression": expression, "access": access, "condition": condition, "owner": session.owner(purpose)})
	err = session.hide(ctx, s.Number, "watch", request, &watched)
	if message, refused := refusal(err); refused {
		return watched, fmt.Errorf("cannot watch %.200s: %s", expression, message)
	} else if err != nil {
		// LLDB may have made it all the same.
		session.atNextStop(func(ctx context.Context) error { return session.release(ctx, purpose) })
		return watched, err
	}
	watched.EndsWith = shortFunctionName(watched.EndsWith)
	place := Place{Function: purpose} // it has none in the code
	watched.Breakpoint = Breakpoint{
		BreakpointSpec: BreakpointSpec{Place: place, Condition: condition, Temporary: true},
		ID:             session.engine.BreakpointID(place), Data: expression, Binding: Binding{Answered: true, Bound: true},
	}
	if access != "write" {
		watched.Data += " for " + access
	}
	session.mu.Lock()
	defer session.mu.Unlock()
	session.watchpoints = append(session.watchpoints, watched.Breakpoint)
	return watched, nil
}

// Watchpoints lists the agent's.
func (s *Session) Watchpoints() []Breakpoint {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.watchpoints)
}

// Unwatch removes the watchpoints among the places.
func (s *Session) Unwatch(ctx context.Context, places []Place) error {
	for _, watchpoint := range s.Watchpoints() {
		if !slices.Contains(places, watchpoint.Place) {
			continue
		}
		if err := s.release(ctx, watchpoint.Function); err != nil && s.Status().State != Exited {
			return err
		}
		s.takeWatchpoint(s.owner(watchpoint.Function))
	}
	return nil
}

func (s *Session) watchpointOf(owner string) int {
	return slices.IndexFunc(s.watchpoints, func(b Breakpoint) bool { return s.owner(b.Function) == owner })
}

func (s *Session) takeWatchpoint(owner string) (taken Breakpoint) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := s.watchpointOf(owner); at >= 0 {
		taken = s.watchpoints[at]
		s.watchpoints = slices.Delete(s.watchpoints, at, at+1)
	}
	return taken
}

// identify names the watchpoint of an access, and counts the hit. Another agent's gives nil.
func (s *Session) identify(access *Access) *Access {
	s.mu.Lock()
	defer s.mu.Unlock()
	if access == nil || s.watchpointOf(access.Owner) < 0 {
		return nil
	}
	watchpoint := &s.watchpoints[s.watchpointOf(access.Owner)]
	if s.agent.stop != s.status.Stop { // a stop can be reported twice
		watchpoint.Hits++
	}
	access.Watchpoint, access.By = *watchpoint, access.By.Shortened()
	return access
}

// rearm puts back the watchpoints that the adapter deleted, and tells of those that have ended.
func (s *Session) rearm(ctx context.Context) (notes []string) {
	var answer struct {
		Ended []struct{ Owner, Returned string }
	}
	if len(s.Watchpoints()) > 0 && s.Script(ctx, AnyStop, "rearm", arguments{"owner": s.owner("watch/"), "stopped": s.Status().State == Stopped}, &answer) == nil {
		for _, ended := range answer.Ended {
			gone := s.takeWatchpoint(ended.Owner)
			if gone.ID == 0 {
				continue // the agent has removed it meanwhile
			}
			why := "the person's data breakpoints took its place"
			if ended.Returned != "" {
				why = shortFunctionName(ended.Returned) + " returned"
			}
			notes = append(notes, fmt.Sprintf("Watchpoint %d on %s has ended: %s.", gone.ID, gone.Data, why))
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	notes, s.untold = append(s.untold, notes...), nil
	return notes
}

// rearmNow does not wait for the agent's next call, as the person may resume first.
func (s *Session) rearmNow() {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	notes := s.rearm(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.untold = append(s.untold, notes...)
}
