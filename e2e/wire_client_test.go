package e2e

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

const (
	bridgeChannel = "MCP Debugger Bridge"
	wirePatience  = time.Minute
)

// A wireMessage is a JSON object, kept untyped so that a test sees every field.
type wireMessage = map[string]any

// A wireClient is a plain WebSocket client. It shares no code with the sidecar.
type wireClient struct {
	t      *testing.T
	conn   *websocket.Conn
	events []wireMessage // read while waiting for a response
}

// dialWindow connects as the window's own file says.
func dialWindow(t *testing.T, person *harness.Person) *wireClient {
	t.Helper()
	file := person.WindowFile()
	header := http.Header{}
	if file.Token != "" {
		header.Set("Authorization", "Bearer "+file.Token)
	}
	client, status := tryDial(t, file.URL, websocket.DialOptions{HTTPHeader: header})
	if client == nil {
		t.Fatalf("the handshake was refused with status %d", status)
	}
	return client
}

// tryDial returns the handshake's HTTP status, and a client if it was admitted.
func tryDial(t *testing.T, url string, options websocket.DialOptions) (*wireClient, int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), wirePatience)
	defer cancel()
	conn, response, err := websocket.Dial(ctx, url, &options) //nolint:bodyclose // Dial closes it.
	if response == nil {
		t.Fatalf("connecting to the window: %v", err)
	}
	if err != nil {
		return nil, response.StatusCode
	}
	conn.SetReadLimit(protocol.MaxMessageBytes)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return &wireClient{t: t, conn: conn}, response.StatusCode
}

func (c *wireClient) write(kind websocket.MessageType, data []byte) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), wirePatience)
	defer cancel()
	if err := c.conn.Write(ctx, kind, data); err != nil {
		c.t.Fatalf("sending: %v", err)
	}
}

func (c *wireClient) send(message any) {
	c.t.Helper()
	data, err := json.Marshal(message)
	if err != nil {
		c.t.Fatal(err)
	}
	c.write(websocket.MessageText, data)
}

func (c *wireClient) tryRead() (wireMessage, error) {
	ctx, cancel := context.WithTimeout(c.t.Context(), wirePatience)
	defer cancel()
	_, data, err := c.conn.Read(ctx)
	if err != nil {
		return nil, err
	}
	var message wireMessage
	err = json.Unmarshal(data, &message)
	return message, err
}

func (c *wireClient) read() wireMessage {
	c.t.Helper()
	message, err := c.tryRead()
	if err != nil {
		c.t.Fatalf("waiting for a message: %v", err)
	}
	return message
}

func (c *wireClient) response() wireMessage {
	c.t.Helper()
	for {
		message := c.read()
		if message["type"] == protocol.TypeResponse {
			return message
		}
		c.events = append(c.events, message)
	}
}

func (c *wireClient) event() wireMessage {
	c.t.Helper()
	if len(c.events) == 0 {
		return c.read()
	}
	event := c.events[0]
	c.events = c.events[1:]
	return event
}

// awaitSession skips events until one shows a session that satisfies wanted.
func (c *wireClient) awaitSession(wanted func(protocol.Session) bool) protocol.Session {
	c.t.Helper()
	for {
		if event := c.event(); event["event"] == protocol.EventSessionChanged {
			if session := wireAs[protocol.SessionChangedEvent](c.t, event).Session; wanted(session) {
				return session
			}
		}
	}
}

// ask sends a request with the id 1, and returns its response.
func (c *wireClient) ask(command string, fields wireMessage) wireMessage {
	c.t.Helper()
	request := wireMessage{"type": protocol.TypeRequest, "command": command, "id": 1}
	maps.Copy(request, fields)
	c.send(request)
	return c.response()
}

func (c *wireClient) ok(command string, fields wireMessage) wireMessage {
	c.t.Helper()
	response := c.ask(command, fields)
	if response["success"] != true {
		c.t.Fatalf("%s %v failed: %v", command, fields, response)
	}
	return response
}

func (c *wireClient) refused(code protocol.Code, command string, fields wireMessage) {
	c.t.Helper()
	wantWireError(c.t, c.ask(command, fields), code)
}

func (c *wireClient) hello() protocol.HelloResult {
	c.t.Helper()
	return wireAs[protocol.HelloResult](c.t, c.ok(protocol.CommandHello, wireMessage{"protocolVersion": protocol.Version}))
}

func (c *wireClient) state() protocol.GetStateResult {
	c.t.Helper()
	return wireAs[protocol.GetStateResult](c.t, c.ok(protocol.CommandGetState, nil))
}

func (c *wireClient) stack() []protocol.StackFrame {
	c.t.Helper()
	return wireAs[protocol.GetStackTraceResult](c.t, c.ok(protocol.CommandGetStackTrace, nil)).StackFrames
}

// locals returns the values in the current frame's first scope, by name.
func (c *wireClient) locals() map[string]string {
	c.t.Helper()
	scope := wireAs[protocol.GetScopesResult](c.t, c.ok(protocol.CommandGetScopes, nil)).Scopes[0]
	response := c.ok(protocol.CommandGetVariables, wireMessage{"variablesReference": scope.VariablesReference})
	values := map[string]string{}
	for _, variable := range wireAs[protocol.GetVariablesResult](c.t, response).Variables {
		values[variable.Name] = variable.Value
	}
	return values
}

// wantNoEvents checks that nothing came unasked. A round trip flushes what was under way.
func (c *wireClient) wantNoEvents() {
	c.t.Helper()
	c.state()
	if len(c.events) > 0 {
		c.t.Errorf("unexpected events: %v", c.events)
	}
}

func (c *wireClient) wantClose(want websocket.StatusCode) {
	c.t.Helper()
	if message, err := c.tryRead(); websocket.CloseStatus(err) != want {
		c.t.Errorf("got %v and error %v, want a close with %v", message, err, want)
	}
}

func wantWireError(t *testing.T, response wireMessage, code protocol.Code) {
	t.Helper()
	if got := wireAs[protocol.Response](t, response); got.Success || got.Code != code || got.Error == "" {
		t.Errorf("got %v, want an error with the code %s", response, code)
	}
}

func wireAs[T any](t *testing.T, value any) T {
	t.Helper()
	var typed T
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &typed)
	}
	if err != nil {
		t.Fatalf("reading %v as %T: %v", value, typed, err)
	}
	return typed
}

// debugToMark has the person press F9 on a mark of the fixture, and then F5.
func debugToMark(t *testing.T, person *harness.Person, fixture, mark string) harness.Location {
	t.Helper()
	program := harness.MustCompile(t, person.Folder, fixture)
	at := program.MustMark(t, mark)
	person.SetBreakpoint(at)
	person.Debug(harness.LLDB(program.Path))
	return at
}
