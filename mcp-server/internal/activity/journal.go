// Package activity keeps the Agents view of the workspace's windows current, and carries out what the person asks there.
package activity

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

const (
	// keptCalls is the history that a window gets when it opens or reloads.
	keptCalls = 100
	// quickCall is how long a call runs before it shows. Drawing its row would slow a step, which passes through the window.
	quickCall = 500 * time.Millisecond
)

// ErrCancelled is the cause of a call that the person ended.
var ErrCancelled = errors.New("the person cancelled this call in VS Code; the program may still be running, which debugger_getState tells; ask them before you repeat it")

// A Journal holds a sidecar's last calls. It is safe for concurrent use.
type Journal struct {
	sessions *sessions.Manager
	writer   report.Writer
	changed  debugger.Signal

	mu      sync.Mutex
	entries []*Entry // oldest first
	count   int
}

// An Entry is one call. Its journal's mutex guards it.
type Entry struct {
	journal *Journal
	params  protocol.ReportCallParams
	cancel  context.CancelCauseFunc
	began   time.Time
	ended   time.Time
}

// NewJournal returns an empty one.
func NewJournal(manager *sessions.Manager, writer report.Writer) *Journal {
	return &Journal{sessions: manager, writer: writer}
}

// Introduce names the agent, before its first call.
func (j *Journal) Introduce(agent string) {
	j.sessions.Engine.SetAgent(agent)
	j.changed.Fire()
}

// Begin notes a call that is in progress, which cancel ends.
func (j *Journal) Begin(doing string, cancel context.CancelCauseFunc) *Entry {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.count++
	entry := &Entry{journal: j, cancel: cancel, began: time.Now()}
	entry.params = protocol.ReportCallParams{Call: j.count, Agent: j.sessions.Engine.Agent(), State: protocol.CallRunning, Text: j.writer.Line(doing)}
	if j.entries = append(j.entries, entry); len(j.entries) > keptCalls {
		if oldest := slices.IndexFunc(j.entries, func(e *Entry) bool { return e.params.State != protocol.CallRunning }); oldest >= 0 {
			j.entries = slices.Delete(j.entries, oldest, oldest+1)
		}
	}
	time.AfterFunc(quickCall, j.changed.Fire)
	return entry
}

// End gives the call its result. The reply is as the agent got it.
func (e *Entry) End(gist report.Gist, reply string, failed bool) {
	j := e.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	e.ended = time.Now()
	call := &e.params
	if call.State, call.Text, call.Reply, call.Place = protocol.CallDone, j.writer.Line(gist.Text), reply, placeOf(gist.Path, gist.Line); failed {
		call.State = protocol.CallFailed
	}
	for _, finding := range gist.Findings {
		if place := placeOf(finding.Path, finding.Line); place != nil {
			call.Findings = append(call.Findings, protocol.Finding{
				Place: *place, Text: j.writer.Line(finding.Text), Detail: j.writer.Masked(finding.Detail), Topic: j.writer.Line(finding.Topic),
			})
		}
	}
	j.changed.Fire()
}

func placeOf(path string, line int) *protocol.Place {
	if path == "" || line < 1 {
		return nil
	}
	return &protocol.Place{Path: path, Line: line}
}

func (j *Journal) calls() []protocol.ReportCallParams {
	j.mu.Lock()
	defer j.mu.Unlock()
	var calls []protocol.ReportCallParams
	for _, entry := range j.entries {
		if entry.params.State != protocol.CallRunning || time.Since(entry.began) >= quickCall {
			calls = append(calls, entry.params)
		}
	}
	return calls
}

// dropOutdatedFindings spares a window that opens or reloads the notes on files that have changed since.
func (j *Journal) dropOutdatedFindings() {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, entry := range j.entries {
		entry.params.Findings = slices.DeleteFunc(slices.Clone(entry.params.Findings), func(finding protocol.Finding) bool {
			file, err := os.Stat(finding.Path)
			return err != nil || file.ModTime().After(entry.ended)
		})
	}
}

func (j *Journal) cancel(number int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, entry := range j.entries {
		if entry.params.Call == number {
			entry.cancel(ErrCancelled)
		}
	}
}
