package debugger

import (
	"context"
	"sync"
)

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

// Lock is a mutex that a caller can stop waiting for.
type Lock chan struct{}

// NewLock returns one that is free.
func NewLock() Lock { return make(Lock, 1) }

// Take waits for the lock until ctx ends. One that is free is taken even then.
func (l Lock) Take(ctx context.Context) (release func(), err error) {
	select {
	case l <- struct{}{}:
	default:
		select {
		case l <- struct{}{}:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return func() { <-l }, nil
}

// Held reports whether anyone has the lock now.
func (l Lock) Held() bool { return len(l) > 0 }
