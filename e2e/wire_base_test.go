package e2e

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/google/go-cmp/cmp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

func TestWireBaseProtocol(t *testing.T) {
	person := sharedEditor(t)
	early := dialWindow(t, person)
	early.refused(protocol.CodeNoSession, "getStackTrace", nil)
	at := debugToMark(t, person, "cart.c", "return-amount")

	t.Run("a late client sees the stop, in the base fields only", func(t *testing.T) {
		late := dialWindow(t, person)
		response := late.ok("getStackTrace", nil)
		wantFields(t, response, "type", "command", "id", "success", "stackFrames")
		frames := wireAs[[]wireMessage](t, response["stackFrames"])
		for _, frame := range frames { // with the C library's, which have no source
			wantFields(t, frame, "id", "name", "source", "line", "column")
			wantFields(t, wireAs[wireMessage](t, frame["source"]), "path")
		}
		if top := wireAs[protocol.StackFrame](t, frames[0]); top.Name != "line_total" || top.Source.Path != at.File || top.Line != at.Line {
			t.Errorf("the top frame is %+v, want line_total at %v", top, at)
		}
		if state := late.state(); !state.IsStopped || state.StopReason != "breakpoint" {
			t.Errorf("the state is %+v, want a stop at a breakpoint", state)
		}
		late.wantNoEvents()
	})

	t.Run("a request with a newline, followed at once by Close", func(t *testing.T) {
		request := `{"type":"request","command":"executeLldbCommand","id":"a","lldb_command":"frame variable amount"}` + "\n"
		want := wireMessage{"type": "response", "command": "executeLldbCommand", "id": "a", "success": true, "result": "(int) amount = 6"}
		if diff := cmp.Diff(want, pipeLikeWebsocat(t, person.WindowFile(), request)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})

	t.Run("bad messages get errors, and the connection stays open", func(t *testing.T) {
		client := dialWindow(t, person)
		for _, garbage := range []string{
			"", "hello", "{", "null", "[1]", "{}", strings.Repeat("[", 100_000),
			`{"type":"event","command":"getState","id":1}`,
			`{"type":"request","command":"getState"}`,
			`{"type":"request","command":"getState","id":{}}`,
			`{"type":"request","command":"getStackTrace","id":1,"threadId":"main"}`,
		} {
			client.write(websocket.MessageText, []byte(garbage))
			wantWireError(t, client.response(), protocol.CodeMalformed)
		}
		client.write(websocket.MessageBinary, []byte(`{"type":"request","command":"getState","id":1}`))
		wantWireError(t, client.response(), protocol.CodeMalformed)
		client.refused(protocol.CodeUnknownCommand, "dance", nil)
		client.refused(protocol.CodeTooLarge, "executeLldbCommand", wireMessage{"lldb_command": strings.Repeat("x", protocol.MaxCommandBytes+1)})
		client.refused(protocol.CodeAdapter, "executeLldbCommand", wireMessage{"lldb_command": "dance"})
		client.refused(protocol.CodeForbidden, "dapRequest", wireMessage{"dapCommand": "setBreakpoints"})
		client.ok("getStackTrace", wireMessage{"unknownField": true})
	})

	t.Run("an oversized message closes only its own connection", func(t *testing.T) {
		capExtensionHost(t, person)
		client, endless, bystander := dialWindow(t, person), dialWindow(t, person), dialWindow(t, person)
		spaces := bytes.Repeat([]byte(" "), protocol.MaxMessageBytes+1)
		client.write(websocket.MessageText, spaces)
		client.wantClose(websocket.StatusMessageTooBig)

		// A window that waited for a message's end would hold all of this one.
		go func() {
			message, err := endless.conn.Writer(t.Context(), websocket.MessageText)
			for sentMiB := 0; err == nil && sentMiB < 2*memoryCapMiB; sentMiB++ {
				_, err = message.Write(spaces[:1<<20])
			}
		}()
		endless.wantClose(websocket.StatusMessageTooBig)
		bystander.ok("getStackTrace", nil)
	})

	t.Run("dapRequest takes and gives plain paths", func(t *testing.T) {
		client := dialWindow(t, person)
		response := client.ok("dapRequest", dapCall("stackTrace", wireMessage{"threadId": client.state().CurrentThreadID}))
		if got := wireAs[protocol.GetStackTraceResult](t, response["body"]).StackFrames[0].Source.Path; got != at.File {
			t.Errorf("the path is %q, want %q", got, at.File)
		}
		response = client.ok("dapRequest", dapCall("gotoTargets", wireMessage{"source": wireMessage{"path": at.File}, "line": at.Line}))
		if targets := wireAs[map[string][]any](t, response["body"])["targets"]; len(targets) != 1 {
			t.Errorf("the adapter did not recognise the file: %v", response)
		}
	})

	// Two plain clients get the same events, and none for the frame, the breakpoint or the end.
	wantFields(t, early.event(), "type", "event", "reason", "threadId", "description", "allThreadsStopped")
	second := dialWindow(t, person)
	thread := float64(*second.state().CurrentThreadID)
	person.SelectFrame("main")
	person.Continue()
	person.RemoveAllBreakpoints()
	person.Stop()
	for _, client := range []*wireClient{early, second} {
		want := []wireMessage{
			{"type": "event", "event": "debuggerContinued", "threadId": thread, "allThreadsContinued": true},
			{"type": "event", "event": "debuggerStopped", "reason": "breakpoint", "threadId": thread, "description": "", "allThreadsStopped": true},
		}
		if diff := cmp.Diff(want, []wireMessage{client.event(), client.event()}); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
		client.wantNoEvents()
	}
}

func TestWireStatusBarAndLog(t *testing.T) {
	person := sharedEditor(t)
	port := portOf(t, person.WindowFile().URL)
	person.AwaitText(harness.StatusBar, fmt.Sprintf("MCP :%d · 0 agents", port))
	first, second := dialWindow(t, person), dialWindow(t, person)
	person.AwaitText(harness.StatusBar, "· 2 agents")

	firstID, secondID := first.hello().ClientID, second.hello().ClientID
	first.ask("executeLldbCommand", wireMessage{"lldb_command": "bt"})
	second.ask("getScopes", wireMessage{"frameId": 7})
	person.AwaitOutput(bridgeChannel, firstID+` asked executeLldbCommand {"lldb_command":"bt"}`)
	person.AwaitOutput(bridgeChannel, secondID+` asked getScopes {"frameId":7}`)

	if err := second.conn.Close(websocket.StatusNormalClosure, ""); err != nil {
		t.Error(err)
	}
	person.AwaitText(harness.StatusBar, "· 1 agent")
}

func dapCall(command string, arguments wireMessage) wireMessage {
	return wireMessage{"dapCommand": command, "arguments": arguments}
}

func wantFields(t *testing.T, object wireMessage, want ...string) {
	t.Helper()
	if got := slices.Sorted(maps.Keys(object)); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("%v has the fields %v, want %v", object, got, want)
	}
}

// pipeLikeWebsocat sends a text frame and a Close frame in one write, as
// `echo … | websocat` does, and returns the one message before the window's
// Close. It writes the frames itself, because a library stops reading at Close.
func pipeLikeWebsocat(t *testing.T, window protocol.WindowFile, request string) wireMessage {
	t.Helper()
	const textFrame, closeFrame, masked, longestShortFrame = 0x81, 0x88, 0x80, 125
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	host := strings.TrimPrefix(window.URL, "ws://")
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", host)
	check(err)
	defer conn.Close()
	check(conn.SetDeadline(time.Now().Add(wirePatience)))

	_, err = fmt.Fprintf(conn, "GET /?token=%s HTTP/1.1\r\nHost: %s\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"+
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n", window.Token, host)
	check(err)
	reader := bufio.NewReader(conn)
	handshake, err := http.ReadResponse(reader, nil)
	check(err)
	check(handshake.Body.Close())
	if handshake.StatusCode != http.StatusSwitchingProtocols || len(request) > longestShortFrame {
		t.Fatalf("got %s for a request of %d bytes, want an upgrade and one short frame", handshake.Status, len(request))
	}

	zeroMask := make([]byte, 4)
	_, err = conn.Write(slices.Concat([]byte{textFrame, masked | byte(len(request))}, zeroMask, []byte(request), []byte{closeFrame, masked}, zeroMask))
	check(err)
	received, err := io.ReadAll(reader)
	check(err)

	body, closed := bytes.CutSuffix(received, []byte{closeFrame, 0})
	var header struct{ Kind, Length byte }
	headerSize, err := binary.Decode(body, binary.BigEndian, &header)
	if err != nil || !closed || header.Kind != textFrame || int(header.Length) != len(body)-headerSize {
		t.Fatalf("received %q, want one short text frame and then Close", received)
	}
	return wireAs[wireMessage](t, json.RawMessage(body[headerSize:]))
}
