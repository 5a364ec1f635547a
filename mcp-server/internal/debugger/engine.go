package debugger

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Engine holds what the sessions of one sidecar share: the wanted breakpoints, and the numbers that are never reused.
type Engine struct {
	// Changed fires when any session starts, stops, resumes or ends.
	Changed     Signal
	Breakpoints breakpoints.Set

	// name tells what this sidecar leaves in a shared session from another's.
	name                              string
	lastSession, lastProcess, lastEnd atomic.Int64
	agent                             atomic.Pointer[string]

	mu       sync.Mutex
	lastRef  int
	refs     map[int]*reference
	recorded []int // references to recorded text, oldest first
}

// NewEngine returns an engine with no sessions.
func NewEngine() *Engine {
	return &Engine{name: rand.Text()[:8], refs: map[int]*reference{}}
}

// Name tells this sidecar from others.
func (e *Engine) Name() string { return e.name }

// SetAgent records the name of the MCP client that was heard from last.
func (e *Engine) SetAgent(name string) { e.agent.Store(&name) }

// Agent returns that name, or the sidecar's own.
func (e *Engine) Agent() string { return cmp.Or(*cmp.Or(e.agent.Load(), new("")), "debugger-mcp") }

// NewID returns the id for a new session.
func (e *Engine) NewID() string { return "s" + strconv.FormatInt(e.lastSession.Add(1), 10) }

// NewSession returns a session in the state Starting.
func (e *Engine) NewSession(info Info, backend Backend) *Session {
	s := &Session{
		Info: info, Scope: breakpoints.Scope{Session: cmp.Or(info.Repeats, info.ID), Process: int(e.lastProcess.Add(1))},
		engine: e, backend: backend, output: cmp.Or(info.earlierOutput, &outputLog{}),
		ended: make(chan struct{}), turn: NewLock(), control: NewLock(),
		status: Status{State: Starting}, run: &run{by: theStart}, stop: &stopRecord{}, followed: !info.Shared,
		reconciled: e.Breakpoints.Version(), agent: agentView{news: slices.Clone(info.Notes)},
	}
	s.debuggee = &inspect.Debuggee{
		Connection: backend, Session: s, Profile: info.Profile, Program: info.Program, Dir: info.Dir, Shared: info.Shared, Owner: e.name + "/",
		StubLost: s.loseStub,
	}
	return s
}
