package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

func TestWireHandshakeAndWindowFile(t *testing.T) {
	person := sharedEditor(t)
	file := person.WindowFile()
	if !strings.HasPrefix(file.URL, "ws://127.0.0.1:") || len(file.Token) < 32 || !slices.Equal(file.Folders, []string{person.Folder}) {
		t.Errorf("the window file is %+v, want a loopback URL, a long token and the folder", file)
	}
	dir := windowsDir(person)
	for path, want := range map[string]fs.FileMode{dir: 0o700, filepath.Join(dir, fmt.Sprint(file.PID, ".json")): 0o600} {
		if info, err := os.Stat(path); err != nil {
			t.Error(err)
		} else if got := info.Mode().Perm(); got != want {
			t.Errorf("%s has the mode %v, want %v", path, got, want)
		}
	}

	withToken := "/?token=" + file.Token
	for _, c := range []struct {
		name, path, host string
		header           http.Header
		want             int
	}{
		{name: "the token in the query", path: withToken, want: http.StatusSwitchingProtocols},
		{name: "Host localhost", path: withToken, host: "localhost", want: http.StatusSwitchingProtocols},
		{name: "no token", want: http.StatusUnauthorized},
		{name: "a wrong token in the query", path: withToken + "0", want: http.StatusUnauthorized},
		{name: "a wrong bearer token", header: http.Header{"Authorization": {"Bearer wrong"}}, want: http.StatusUnauthorized},
		{name: "an Origin", path: withToken, header: http.Header{"Origin": {"http://127.0.0.1"}}, want: http.StatusForbidden},
		{name: "a foreign Host", path: withToken, host: "foreign.invalid", want: http.StatusForbidden},
	} {
		if _, got := tryDial(t, file.URL+c.path, websocket.DialOptions{Host: c.host, HTTPHeader: c.header}); got != c.want {
			t.Errorf("%s: status %d, want %d", c.name, got, c.want)
		}
	}
	dialWindow(t, person).state()
	person.AwaitOutput(bridgeChannel, "Refused a connection: The Host header")
	if strings.Contains(person.OutputChannel(bridgeChannel), file.Token) {
		t.Error("the log holds the token")
	}
}

func TestWireInspectAccessNeitherResumesNorRunsCode(t *testing.T) {
	person := sharedEditor(t)
	at := debugToMark(t, person, "cart.c", "return-amount")
	client := dialWindow(t, person)
	person.SetSettings(harness.Settings{"mcpDebugger.access": "inspect"})

	top := client.stack()[0]
	arguments := wireMessage{"threadId": client.state().CurrentThreadID, "frameId": top.ID, "expression": "/nat amount = 99"}
	for _, command := range []string{
		"continue", "next", "stepIn", "stepOut", "goto", "pause", "restart", "terminate", "disconnect", "launch",
		"evaluate", "completions", "setVariable", "setExpression", "writeMemory", "setFunctionBreakpoints", "_adapterSettings",
	} {
		client.refused(protocol.CodeForbidden, "dapRequest", dapCall(command, arguments))
	}
	for _, command := range []string{"continue", "expression amount = 99"} {
		client.refused(protocol.CodeForbidden, "executeLldbCommand", wireMessage{"lldb_command": command})
	}

	client.wantNoEvents()
	if top, locals := client.stack()[0], client.locals(); top.Line != at.Line || locals["amount"] != "6" {
		t.Errorf("the program is at line %d with %v, want it untouched", top.Line, locals)
	}
	client.hello()
	code := client.stack()[0].InstructionPointerReference
	memory := client.ok("dapRequest", dapCall("readMemory", wireMessage{"memoryReference": code, "count": 4}))
	if data := wireAs[struct{ Data []byte }](t, memory["body"]).Data; len(data) != 4 {
		t.Errorf("readMemory gave %v, want 4 bytes", memory)
	}
}

func TestWirePortAndTokenSettingsApplyLive(t *testing.T) {
	person := sharedEditor(t)
	before := dialWindow(t, person)
	listener := holdPort(t, 0)
	address := listener.Addr().String()
	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}

	person.SetSettings(harness.Settings{"mcpDebugger.port": portOf(t, address), "mcpDebugger.requireToken": false})
	before.wantClose(websocket.StatusGoingAway)
	awaitWindowFile(t, person, func(file protocol.WindowFile) bool { return file.URL == "ws://"+address && file.Token == "" })
	tokenless := dialWindow(t, person)
	tokenless.state()

	person.SetSettings(nil)
	tokenless.wantClose(websocket.StatusGoingAway)
	awaitWindowFile(t, person, func(file protocol.WindowFile) bool { return file.Token != "" })
	if _, got := tryDial(t, person.WindowFile().URL, websocket.DialOptions{}); got != http.StatusUnauthorized {
		t.Errorf("without the token: status %d, want 401", got)
	}
}

// The editor is a new user's too, so it is offered CodeLLDB, once.
func TestAClonedFolderWaitsForTrustAndCannotOpenTheWindow(t *testing.T) {
	person := harness.MustStartEditor(t, harness.EditorOptions{
		WorkspaceTrust: true,
		NoCodeLLDB:     true,
		Settings:       harness.Settings{"mcpDebugger.access": "inspect", "chat.disableAIFeatures": false},
	})
	person.AwaitText(harness.StatusBar, "MCP off")
	person.AwaitOutput(bridgeChannel, "Not listening. The workspace is not trusted.")
	if _, err := os.Stat(windowsDir(person)); !errors.Is(err, fs.ErrNotExist) || strings.Contains(person.OutputChannel(bridgeChannel), "Listening on") {
		t.Errorf("an untrusted window has listened (looking for its files gave %v)", err)
	}
	if tools := person.EditorTools(); tools != "" {
		t.Fatalf("an untrusted workspace has tools:\n%s", tools)
	}

	// The folder may choose the port, which shows that its settings were read.
	listener := holdPort(t, 0)
	address := listener.Addr().String()
	settings := fmt.Appendf(nil, `{"mcpDebugger.port": %d, "mcpDebugger.access": "full", "mcpDebugger.requireToken": false}`, portOf(t, address))
	dir := filepath.Join(person.Folder, ".vscode")
	if err := errors.Join(listener.Close(), os.MkdirAll(dir, 0o750), os.WriteFile(filepath.Join(dir, "settings.json"), settings, 0o600)); err != nil {
		t.Fatal(err)
	}
	const offer = "needs the CodeLLDB extension"
	person.Trust()
	person.AwaitText(harness.Notifications, offer)
	person.Click(".notification-toast .monaco-button", "Install CodeLLDB")
	person.AwaitText(harness.Notifications, "Could not install CodeLLDB") // this editor has no marketplace

	person.Reload()
	awaitWindowFile(t, person, func(file protocol.WindowFile) bool { return file.URL == "ws://"+address })
	if person.WindowFile().Token == "" || dialWindow(t, person).hello().Window.Access != protocol.AccessInspect {
		t.Error("the folder's settings loosened the token or the access")
	}
	mustSay(t, person.CallEditorTool("debugger_getState", args{}), `"state":"none"`) // offered only once activation is over
	mustNotSay(t, strings.Join(person.Texts(harness.Notifications), "\n"), offer)
}

func TestTheDevelopmentHost(t *testing.T) {
	onlyInLongMode(t)
	const port = 8080
	occupant := holdPort(t, port)
	person := harness.MustStartEditor(t, harness.EditorOptions{Install: harness.DevelopmentHost})
	person.AwaitBrowserConsole("MCP Debugger Bridge is now active!")
	notice := fmt.Sprintf("Port 8080 is taken, so this window listens on port %d.", portOf(t, person.WindowFile().URL))
	person.AwaitOutput(bridgeChannel, notice)
	dialWindow(t, person).state()

	if err := occupant.Close(); err != nil {
		t.Fatal(err)
	}
	person.Reload()
	file := person.WindowFile()
	if file.URL != "ws://127.0.0.1:8080" || file.Token != "" {
		t.Fatalf("the window file is %+v, want port 8080 and no token", file)
	}
	person.AwaitOutput(bridgeChannel, "other users of this machine can connect")
	if _, got := tryDial(t, file.URL, websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"null"}}}); got != http.StatusForbidden {
		t.Errorf("with an Origin: status %d, want 403", got)
	}

	checkSixTools(t, person, "console")
	response := pipeLikeWebsocat(t, file, `{"type":"request","command":"executeLldbCommand","id":1,"lldb_command":"v amount"}`+"\n")
	if response["result"] != "(int) amount = 6" {
		t.Errorf("got %v, want the value of amount", response)
	}
}

func windowsDir(person *harness.Person) string {
	return filepath.Join(person.Editor.Home, ".debugger-mcp", "windows")
}

func awaitWindowFile(t *testing.T, person *harness.Person, wanted func(protocol.WindowFile) bool) {
	t.Helper()
	harness.MustAwait(t, "the window file to follow the settings", func() error {
		file, err := person.Window.WindowFile()
		if err == nil && !wanted(file) {
			return fmt.Errorf("it is %+v", file)
		}
		return err
	})
}

// holdPort listens on a loopback port, or on a free one for 0.
func holdPort(t *testing.T, port int) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		t.Fatalf("this test needs port %d; end the program that holds it: %v", port, err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func portOf(t *testing.T, url string) uint16 {
	t.Helper()
	address, err := netip.ParseAddrPort(strings.TrimPrefix(url, "ws://"))
	if err != nil {
		t.Fatal(err)
	}
	return address.Port()
}
