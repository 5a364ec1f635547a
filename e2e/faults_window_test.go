package e2e

import (
	"bytes"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// cuttingProxy stands before a window, and drops the connection once it has passed on a request that holds the text.
func cuttingProxy(t *testing.T, person *harness.Person, text string) (url string) {
	file := person.WindowFile()
	pass := func(ctx context.Context, from, to *websocket.Conn, last func([]byte) bool) {
		defer from.CloseNow() //nolint:errcheck // the fault itself
		for {
			kind, data, err := from.Read(ctx)
			if err != nil || to.Write(ctx, kind, data) != nil || last(data) {
				return
			}
		}
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		window, _, err := websocket.Dial(t.Context(), file.URL+"/?token="+file.Token, nil) //nolint:bodyclose // Dial closes it.
		if err != nil {
			t.Error(err)
			return
		}
		window.SetReadLimit(-1)
		sidecar, err := websocket.Accept(w, r, nil)
		if err != nil {
			t.Error(err)
			return
		}
		go pass(t.Context(), window, sidecar, func([]byte) bool { return false })
		pass(t.Context(), sidecar, window, func(data []byte) bool { return bytes.Contains(data, []byte(text)) })
		_ = window.Close(websocket.StatusGoingAway, "")
	}))
	t.Cleanup(proxy.Close)
	return strings.Replace(proxy.URL, "http", "ws", 1)
}

func TestFaultsOfTheWindow(t *testing.T) {
	temporary, awaitEmpty := ownTemporary(t)
	s := inEditor.begin(t, temporary)
	s.build("count.c")
	cut := harness.MustStartAgent(t, harness.AgentOptions{Dir: s.folder, Env: []string{"DEBUGGERMCP_URL=" + cuttingProxy(t, s.person, `"next"`)}})
	cut.OK("start_debugging", args{"fileFullPath": s.program.Path, "breakpoints": []string{s.at("body")}})
	mustSay(t, cut.Fails("step_over", nil), "connection", "debugger_getState")
	// The step was made, and only once.
	awaitState(t, cut, "stopped")
	if line := stateOf(t, cut).Location.Line; line != s.program.MustMark(t, "body").Line+1 {
		t.Errorf("the program is at line %d", line)
	}
	mustSay(t, cut.OK("continue_execution", nil), "Exited with code 0") // the start's breakpoint went with the connection

	waited, family := s.asleep()
	s.person.Reload()
	mustFail(t, <-waited, "ended")
	awaitGone(t, family)
	awaitEmpty()
	mustSay(t, s.OK("restart_debugging", args{"timeoutSeconds": 0}), "(editor")
	s.OK("stop_debugging", nil)

	s.person = s.person.NewWindow()
	s.folder, s.TestAgent = s.person.Folder, s.person.Agent()
	waited, family = s.asleep()
	s.person.Close()
	mustFail(t, <-waited, "ended")
	awaitGone(t, family)
}

func TestFaultsOfAFrozenWindowCostOneWait(t *testing.T) {
	t.Parallel()
	// As with a suspended extension host, a connection opens and nothing answers.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	var dials atomic.Int32
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			dials.Add(1)
			context.AfterFunc(t.Context(), func() { _ = connection.Close() })
		}
	}()
	s := onLLDBDAP.begin(t, func(o *harness.AgentOptions) { o.Env = append(o.Env, "DEBUGGERMCP_URL=ws://"+listener.Addr().String()) })
	start := args{"fileFullPath": s.build("cart.c")}
	mustSay(t, s.Fails("start_debugging", start), "not answering", `where="headless"`)
	start["where"] = "headless"
	s.OK("start_debugging", start)
	mustSay(t, s.OK("continue_execution", nil), "Exited")
	mustSay(t, s.OK("get_output", nil), "Cart v1")
	if n := dials.Load(); n > 2 { // one is for the Agents view, which no call waits for
		t.Errorf("the window was dialled, and waited for, %d times", n)
	}
}
