package e2e

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// An httpSidecar is the binary under --http, with what it announced.
type httpSidecar struct {
	url, token string
	cmd        *exec.Cmd
	// stop sends SIGTERM, and fails unless the exit is clean.
	stop func() error

	mu  sync.Mutex
	log strings.Builder
}

// headlessOptions are for a sidecar that debugs with CodeLLDB.
func headlessOptions(t *testing.T) harness.AgentOptions {
	t.Helper()
	adapter, err := harness.CodeLLDB.Path()
	if err != nil {
		t.Fatal(err)
	}
	return harness.AgentOptions{Home: t.TempDir(), Dir: harness.MustWorkspace(t), Env: []string{"DEBUGGERMCP_ADAPTER=" + adapter}}
}

func startHTTPSidecar(t *testing.T, options harness.AgentOptions) *httpSidecar {
	t.Helper()
	options.Flags = []string{"--http", "0"}
	cmd, err := options.Command(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	s := &httpSidecar{cmd: cmd}
	cmd.Stderr = s
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	s.stop = sync.OnceValue(func() error {
		defer time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		return cmp.Or(cmd.Process.Signal(syscall.SIGTERM), cmd.Wait())
	})
	t.Cleanup(func() {
		if err := s.stop(); err != nil {
			t.Errorf("the sidecar did not exit cleanly: %v", err)
		}
	})
	announced := s.awaitLog(t, "Authorization")
	s.url, s.token = capture(t, announced, `(http://127\.0\.0\.1:\d+/mcp)\n`), capture(t, announced, `Bearer (\S+)\n`)
	return s
}

func (s *httpSidecar) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(p)
}

func (s *httpSidecar) awaitLog(t *testing.T, text string) (log string) {
	t.Helper()
	harness.MustAwait(t, text+" in the log", func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		if log = s.log.String(); !strings.Contains(log, text) {
			return fmt.Errorf("it has: %s", log)
		}
		return nil
	})
	return log
}

func (s *httpSidecar) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+s.token)
	return http.DefaultTransport.RoundTrip(request)
}

func TestHTTPCarriesEventsAndCancellation(t *testing.T) {
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(version, func(t *testing.T) { checkHTTPEvents(t, version) })
	}
}

func checkHTTPEvents(t *testing.T, version string) {
	t.Parallel()
	options := headlessOptions(t)
	options.Env = append(options.Env, "DEBUGGERMCP_LOG=debug")
	program := harness.MustCompile(t, options.Dir, "spin.c")
	sidecar := startHTTPSidecar(t, options)
	updated, update := context.WithCancel(t.Context())
	untilProgress, progress := context.WithCancel(t.Context())
	defer update()
	defer progress()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ResourceUpdatedHandler:      func(context.Context, *mcp.ResourceUpdatedNotificationRequest) { update() },
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { progress() },
	})
	transport := &mcp.StreamableClientTransport{Endpoint: sidecar.url, HTTPClient: &http.Client{Transport: sidecar}}
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if agreed := session.InitializeResult().ProtocolVersion; agreed != version {
		t.Errorf("they agreed on %s", agreed)
	}
	if err := session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "debugger://state"}); err != nil {
		t.Fatal(err)
	}
	reply, err := (&harness.Agent{Session: session}).Call(t.Context(), "start_debugging", args{"fileFullPath": program.Path})
	if err != nil {
		t.Fatal(err)
	}
	mustSay(t, reply.Text, "#0 main")
	harness.MustAwait(t, "an update of the state", func() error {
		if updated.Err() == nil {
			return errNotYet
		}
		return nil
	})

	call := &mcp.CallToolParams{Name: "continue_execution", Arguments: args{"timeoutSeconds": 45}}
	call.SetProgressToken("wait")
	if _, err := session.CallTool(untilProgress, call); err == nil {
		t.Fatal("the call ran to its end with no progress")
	}
	took, err := time.ParseDuration(capture(t, sidecar.awaitLog(t, "tool=continue_execution"), `tool=continue_execution took=(\S+)`))
	if err != nil || took > 30*time.Second {
		t.Errorf("the cancelled call went on for %s (%v)", took, err)
	}

	family := descendants(sidecar.cmd.Process.Pid)
	named(t, family, "spin")
	if err := sidecar.stop(); err != nil {
		t.Fatal(err)
	}
	awaitGone(t, family)
}

func TestHTTPAdmitsOnlyLocalHoldersOfTheToken(t *testing.T) {
	sidecar := startHTTPSidecar(t, harness.AgentOptions{Home: t.TempDir(), Env: []string{"DEBUGGERMCP_TOKEN=chosen-by-me"}})
	mustNotSay(t, sidecar.awaitLog(t, "$DEBUGGERMCP_TOKEN"), "chosen-by-me")
	const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
	for _, c := range []struct {
		method, header, value string
		status                int
	}{
		{http.MethodPost, "User-Agent", "test", http.StatusOK},
		{http.MethodPost, "Authorization", "", http.StatusUnauthorized},
		{http.MethodPost, "Authorization", "Bearer wrong", http.StatusUnauthorized},
		{http.MethodPost, "Origin", "https://example.com", http.StatusForbidden},
		{http.MethodGet, "Origin", "null", http.StatusForbidden},
		{http.MethodPost, "Host", "example.com", http.StatusForbidden},
	} {
		request, err := http.NewRequestWithContext(t.Context(), c.method, sidecar.url, strings.NewReader(initialize))
		if err != nil {
			t.Fatal(err)
		}
		request.Header = http.Header{
			"Authorization": {"Bearer chosen-by-me"}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		}
		request.Header.Set(c.header, c.value)
		request.Host = request.Header.Get("Host")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if response.StatusCode != c.status {
			t.Errorf("%+v: got %s: %s", c, response.Status, body)
		}
	}

	taken := capture(t, sidecar.url, `//(.*)/`)
	for address, want := range map[string]string{"0.0.0.0:0": "loopback", "": "such as", "65536": "such as", taken: "choose another port"} {
		output, err := runSidecar(t, harness.AgentOptions{Home: t.TempDir(), Flags: []string{"--http", address}})
		if err == nil || !strings.Contains(output, want) {
			t.Errorf("--http %q printed %q (%v)", address, output, err)
		}
	}
}
