package debugger

import (
	"context"
	"crypto/rand"
	"strconv"
	"sync"
	"sync/atomic"
)

// Engine holds what the sessions of one sidecar share: the numbers that are never reused.
type Engine struct {
	// Changed fires when any session starts, stops, resumes or ends.
	Changed Signal

	// name tells what this sidecar leaves in a shared session from another's.
	name        string
	lastSession atomic.Int64
	lastPurpose atomic.Int64
	lastEnd     atomic.Int64

	mu          sync.Mutex
	lastRef     int
	refs        map[int]*reference
	recorded    []int // references to recorded text, oldest first
	breakpoints map[Place]int
}

// NewEngine returns an engine with no sessions.
func NewEngine() *Engine {
	return &Engine{name: rand.Text()[:8], refs: map[int]*reference{}, breakpoints: map[Place]int{}}
}

// NewSession returns a session in the state Starting. It gets a new id unless info has one.
func (e *Engine) NewSession(info Info, backend Backend) *Session {
	if info.ID == "" {
		info.ID = "s" + strconv.FormatInt(e.lastSession.Add(1), 10)
	}
	return &Session{
		Info:     info,
		engine:   e,
		backend:  backend,
		status:   Status{State: Starting},
		ended:    make(chan struct{}),
		settling: make(chan struct{}, 1),
		dropping: make(chan struct{}, 1),
		turn:     make(chan struct{}, 1),
	}
}

// BreakpointID returns the number by which an agent knows the breakpoint at a place.
func (e *Engine) BreakpointID(place Place) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.breakpoints[place] == 0 {
		e.breakpoints[place] = len(e.breakpoints) + 1
	}
	return e.breakpoints[place]
}

// Signal wakes all who wait on it. The zero value is ready.
type Signal struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next returns a channel that the next Fire closes. Take it before checking the state that it guards.
func (s *Signal) Next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

// Fire wakes the waiters.
func (s *Signal) Fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}

// Until waits for a condition that only changes when the signal fires, and reports whether it came true.
func (s *Signal) Until(ctx context.Context, condition func() bool) bool {
	for {
		next := s.Next()
		if condition() {
			return true
		}
		select {
		case <-next:
		case <-ctx.Done():
			return condition()
		}
	}
}
