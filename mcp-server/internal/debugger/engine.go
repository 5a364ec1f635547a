package debugger

import (
	"strconv"
	"sync"
	"sync/atomic"
)

// Engine holds what the sessions of one sidecar share: the numbers that are never reused.
type Engine struct {
	lastSession atomic.Int64

	mu       sync.Mutex
	lastRef  int
	refs     map[int]*reference
	recorded []int // references to recorded text, oldest first
}

// NewEngine returns an engine with no sessions.
func NewEngine() *Engine {
	return &Engine{refs: map[int]*reference{}}
}

// NewSession returns a session in the state Starting.
func (e *Engine) NewSession(info Info, backend Backend) *Session {
	return &Session{
		ID:      "s" + strconv.FormatInt(e.lastSession.Add(1), 10),
		Info:    info,
		engine:  e,
		backend: backend,
		status:  Status{State: Starting},
	}
}
