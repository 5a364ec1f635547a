package editor

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

const fuzzedSession = `{"type":"event","event":"sessionChanged","session":{"id":"a","name":"demo","debugType":"lldb","state":"stopped","stop":1,` +
	`"stopped":{"reason":"step","threadId":7},"lastMove":{"number":1,"command":"next","by":"person"},"configuration":{"stdio":[null,"out"]},"outputInTerminal":true}}`

// Whatever a window sends, the messages after it are still read, and every session ends with the connection.
func FuzzWindowMessages(f *testing.F) {
	for _, messages := range [][]string{
		{fuzzedSession, `{"type":"event","event":"output","sessionId":"a","output":{"category":"stdout","text":"hi","droppedBytes":3}}`},
		{fuzzedSession, strings.Replace(fuzzedSession, `"state":"stopped"`, `"state":"exited","exitCode":1`, 1), fuzzedSession},
		{fuzzedSession, `{"type":"event","event":"windowChanged","window":{"folders":["/p"],"access":"inspect","activeSessionId":"a"}}`},
		{`{"type":"event","event":"breakpointsChanged","byPerson":true,"breakpoints":[{"id":"1","path":"/a.c","line":3,"owner":"agent","note":"{\"when\":1}",` +
			`"bindings":[{"sessionId":"a","verified":true}]}]}`, fuzzedSession},
		{`{"type":"event","event":"startFailed","startId":"x"}`, `{"type":"response","id":1,"success":true}`, `{"type":"response","id":"1"}`},
		{`null`, `[]`, `{`, ``, `{"type":"event","event":"sessionChanged","session":7}`},
	} {
		f.Add(strings.Join(messages, "\n"))
	}
	f.Setenv("HOME", f.TempDir())
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.DiscardHandler))
	scripts := make(chan []string, 1)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { playWindow(w, r, <-scripts) }))
	server.Config.ConnState = func(c net.Conn, _ http.ConnState) { _ = c.(*net.TCPConn).SetLinger(0) } // or a long run uses up the ports
	server.Start()
	defer server.Close()

	f.Fuzz(func(t *testing.T, messages string) {
		const last = "the last session"
		scripts <- append(strings.Split(messages, "\n"), `{"type":"event","event":"sessionChanged","session":{"id":"`+last+`","name":"`+last+`","state":"running"}}`)
		var sessions []*debugger.Session
		heardLast := make(chan struct{})
		var address Address
		address.URL = "ws" + strings.TrimPrefix(server.URL, "http")
		window, err := Connect(t.Context(), address, debugger.NewEngine(), Listener{
			Session: func(_ *Window, session *debugger.Session) {
				if sessions = append(sessions, session); session.Name == last {
					close(heardLast)
				}
			},
			PersonChanged: func(_, _ []breakpoints.Breakpoint) {},
		})
		if err != nil {
			t.Fatal(err)
		}
		select {
		case <-heardLast:
		case <-window.connection.closed:
			t.Error("the connection ended")
		}
		window.Close()
		for _, session := range sessions {
			session.Breakpoints()
			if status := session.Status(); status.State != debugger.Exited {
				t.Errorf("session %s is left %s", session.ID, status.State)
			}
		}
	})
}

// playWindow answers hello, sends the messages, and waits for the other side to close.
func playWindow(w http.ResponseWriter, r *http.Request, messages []string) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer socket.CloseNow() //nolint:errcheck // the other side has gone
	ctx := context.Background()
	_, _, err = socket.Read(ctx)
	for _, message := range append([]string{`{"type":"response","command":"hello","id":1,"success":true,"protocolVersion":1,"clientId":"c1"}`}, messages...) {
		if err == nil {
			err = socket.Write(ctx, websocket.MessageText, []byte(message))
		}
	}
	for err == nil {
		_, _, err = socket.Read(ctx)
	}
}
