package report

import (
	"encoding/json"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// State is what debugger_getState is told to describe.
type State struct {
	// Session is nil when there is none, and Problem then says why.
	Session  *debugger.Session
	Status   debugger.Status
	Frame    *inspect.Frame
	Problem  error
	Sessions []*debugger.Session
	Notices  []string
}

type stateJSON struct {
	Notices         []string      `json:"notices,omitempty"`
	State           string        `json:"state"`
	IsStopped       bool          `json:"isStopped"`
	CurrentThreadID *int          `json:"currentThreadId"`
	StopReason      *string       `json:"stopReason"`
	Description     string        `json:"description,omitempty"`
	Location        *locationJSON `json:"location,omitempty"`
	ExitCode        *int          `json:"exitCode,omitempty"`
	Signal          string        `json:"signal,omitempty"`
	Access          string        `json:"access,omitempty"`
	Session         string        `json:"session,omitempty"`
	Sessions        []sessionJSON `json:"sessions"`
	Next            string        `json:"next,omitempty"`
}

type locationJSON struct {
	Frame    int    `json:"frame"`
	Function string `json:"function"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
}

type sessionJSON struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Route   string `json:"route"`
	Adapter string `json:"adapter"`
	State   string `json:"state"`
}

// State writes the state as one JSON object.
func (w Writer) State(state State) string {
	out := stateJSON{Notices: state.Notices, State: "none", Sessions: []sessionJSON{}}
	for _, session := range state.Sessions {
		if status := session.Status(); status.State != debugger.Exited || session == state.Session {
			out.Sessions = append(out.Sessions, sessionJSON{session.ID, session.Name, session.Route, session.Profile.Name, string(status.State)})
		}
	}
	if state.Problem != nil {
		out.Next = state.Problem.Error()
	}
	if status := state.Status; state.Session != nil {
		out.Session, out.State, out.ExitCode = state.Session.ID, string(status.State), status.ExitCode
		out.Signal = status.Signal
		if status.InspectOnly {
			out.Access = "inspect"
		}
		if status.State == debugger.Stopped {
			out.IsStopped, out.CurrentThreadID = true, &status.Outcome.ThreadID
			// Once JSON has escaped a string's quotes, Masked no longer knows it.
			out.StopReason, out.Description = &status.Outcome.Reason, w.Masked(status.Outcome.Description)
		}
	}
	if frame := state.Frame; frame != nil {
		out.CurrentThreadID = &frame.ThreadID
		out.Location = &locationJSON{Frame: frame.Frame, Function: frame.Function, File: w.Path(frame.Path), Line: frame.Line}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(out) // strings and numbers always encode
	return strings.TrimSpace(text.String())
}
