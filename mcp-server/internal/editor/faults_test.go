package editor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"go.uber.org/goleak"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// A faultyWindow is a window with one stopped session, whose next move is the test's.
type faultyWindow struct {
	t       *testing.T
	address Address
	sockets chan *websocket.Conn

	// These belong to the newest connection.
	transport net.Conn
	socket    *websocket.Conn
	window    *Window
	session   *debugger.Session
}

// newFaultyWindow fails the test if a goroutine outlives it.
func newFaultyWindow(t *testing.T) *faultyWindow {
	t.Setenv("HOME", t.TempDir())
	earlier := goleak.IgnoreCurrent()
	t.Cleanup(func() { goleak.VerifyNone(t, earlier) })
	f := &faultyWindow{t: t, sockets: make(chan *websocket.Conn, 1)}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			t.Error(err)
		}
		f.sockets <- socket
	}))
	server.Config.ConnState = func(transport net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			f.transport = transport
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	f.address.URL = "ws" + strings.TrimPrefix(server.URL, "http")
	return f
}

// open returns with hello unanswered.
func (f *faultyWindow) open() {
	window := Open(f.address, debugger.NewEngine(), Listener{Session: func(_ *Window, session *debugger.Session) { f.session = session }})
	socket := <-f.sockets
	f.window, f.socket = window, socket
	f.t.Cleanup(func() {
		window.Close()
		_ = socket.CloseNow()
	})
}

func (f *faultyWindow) connect() {
	f.open()
	f.answer(f.receive(protocol.CommandHello), `"clientId":"c1","sessions":[{"id":"a","debugType":"lldb","state":"stopped","stop":1}]`)
	f.answer(f.receive(protocol.CommandGetOutput), `"output":[]`)
	<-f.window.ready
	f.want(f.window.Await(f.t.Context()), nil)
}

func (f *faultyWindow) receive(command string) (request map[string]any) {
	f.t.Helper()
	_, data, err := f.socket.Read(f.t.Context())
	f.want(err, nil)
	f.want(json.Unmarshal(data, &request), nil)
	if request["command"] != command {
		f.t.Fatalf("got %s, want %s", data, command)
	}
	return request
}

func (f *faultyWindow) answer(request map[string]any, fields string) {
	f.send(fmt.Sprintf(`{"type":"response","id":%v,"success":true,%s}`, request["id"], fields))
}

func (f *faultyWindow) send(message string) {
	f.want(f.socket.Write(f.t.Context(), websocket.MessageText, []byte(message)), nil)
}

func (f *faultyWindow) sendRaw(bytes string) {
	_, err := f.transport.Write([]byte(bytes))
	f.want(err, nil)
}

// command leaves a call in flight.
func (f *faultyWindow) command(ctx context.Context, text string) <-chan error {
	failed, b := make(chan error, 1), f.session.Backend().(*backend)
	go func() {
		_, err := b.Command(ctx, inspect.AnyStop, inspect.Command{Text: text})
		failed <- err
	}()
	return failed
}

func (f *faultyWindow) wantWorking() {
	f.t.Helper()
	failed := f.command(f.t.Context(), "version")
	f.answer(f.receive(protocol.CommandExecuteLldbCommand), `"result":""`)
	f.want(<-failed, nil)
}

func (f *faultyWindow) want(got, want error) {
	f.t.Helper()
	if !errors.Is(got, want) {
		f.t.Fatalf("got the error %v, want %v", got, want)
	}
}

// halfAFrame announces a text of 100 bytes.
const halfAFrame = "\x81\x64{\"type\":"

func TestABrokenConnectionEndsTheCallAndTheSession(t *testing.T) {
	for name, fault := range map[string]func(*faultyWindow){
		"dropped":              func(f *faultyWindow) { _ = f.transport.Close() },
		"dropped in a message": func(f *faultyWindow) { f.sendRaw(halfAFrame); _ = f.transport.Close() },
		"not a frame":          func(f *faultyWindow) { f.sendRaw("\xff\x00garbage") },
		"closed by us":         func(f *faultyWindow) { f.window.Close() },
		"closed in a message":  func(f *faultyWindow) { f.sendRaw(halfAFrame); f.window.Close() },
		"over the limit": func(f *faultyWindow) {
			_ = f.socket.Write(f.t.Context(), websocket.MessageText, make([]byte, protocol.MaxMessageBytes+2)) // we may hang up first
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFaultyWindow(t)
			f.connect()
			failed := f.command(t.Context(), "version")
			f.receive(protocol.CommandExecuteLldbCommand)
			fault(f)
			if ended, ok := errors.AsType[*debugger.EndedError](<-failed); !ok || ended.Status.Lost != connectionLost {
				t.Errorf("the call should say that the connection was lost: %v", ended)
			}
			<-f.window.done // nobody closes a window that was lost
			f.connect()
			f.wantWorking()
		})
	}
}

func TestACancelledCallSparesTheConnection(t *testing.T) {
	f := newFaultyWindow(t)
	f.connect()
	ctx, cancel := context.WithCancel(t.Context())
	failed := f.command(ctx, "version")
	request := f.receive(protocol.CommandExecuteLldbCommand)
	f.send("garbage")
	f.send(fmt.Sprintf(`{"type":"response","id":%v,"success":tr`, request["id"]))
	cancel()
	f.want(<-failed, context.Canceled)
	f.answer(request, `"result":"too late"`)
	f.wantWorking()
}

func TestAWindowThatStopsReadingHoldsNoCall(t *testing.T) {
	f := newFaultyWindow(t)
	f.connect()
	ctx, cancel := context.WithCancel(t.Context())
	stuck := f.command(ctx, strings.Repeat("x", protocol.MaxMessageBytes/2)) // more than the kernel buffers
	_, _, err := f.socket.Reader(t.Context())
	f.want(err, nil)
	behind := f.command(ctx, "version")
	cancel()
	f.want(<-stuck, context.Canceled)
	f.want(<-behind, context.Canceled)
}

func TestAWindowThatNeverGreetsCanBeClosed(t *testing.T) {
	f := newFaultyWindow(t)
	f.open()
	f.receive(protocol.CommandHello)
	f.window.Close()
	if f.window.Await(t.Context()) == nil || f.window.Connected() {
		t.Error("the window counts as connected")
	}
}

func TestAStartThatWasGivenUpIsCancelled(t *testing.T) {
	f := newFaultyWindow(t)
	f.connect()
	ctx, cancel := context.WithCancel(t.Context())
	failed := make(chan error)
	go func() {
		_, err := f.window.Start(ctx, debugger.Info{Profile: f.session.Profile}, Launch{}, nil)
		failed <- err
	}()
	start := f.receive(protocol.CommandStartSession)
	cancel()
	f.want(<-failed, context.Canceled)
	if stop := f.receive(protocol.CommandStopSession); stop["startId"] != start["startId"] {
		t.Errorf("%v does not cancel %v", stop, start)
	}
}

func TestACleanUpGoesWithItsOwnCommand(t *testing.T) {
	f := newFaultyWindow(t)
	f.connect()
	for range 2 { // the window's refusal of one takes nothing from the next
		failed := make(chan error, 1)
		go func() {
			_, err := f.session.Backend().Command(t.Context(), 1, inspect.Command{Text: "hide", AtDisconnect: "release"})
			failed <- err
		}()
		request := f.receive(protocol.CommandExecuteLldbCommand)
		if request["atDisconnect"] != "release" {
			t.Errorf("the request is %v", request)
		}
		f.send(fmt.Sprintf(`{"type":"response","id":%v,"success":false,"code":%q}`, request["id"], protocol.CodeStale))
		f.want(<-failed, inspect.ErrMovedOn)
	}
}
