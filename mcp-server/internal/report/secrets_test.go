package report

import (
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

func TestMasked(t *testing.T) {
	// Built from parts, so that no scanner takes this file for a leak.
	aws, github := "AKIA"+strings.Repeat("Q", 16), "ghp_"+strings.Repeat("a1", 18)
	for text, want := range map[string]string{
		`password = "hunter2", user = "bob"`:              `password = <masked, length 7>, user = "bob"`,
		`Locals: password = "abc", n = 1`:                 `Locals: password = <masked, length 3>, n = 1`,
		`Watch: user->apiKey = "abc"`:                     `Watch: user->apiKey = <masked, length 3>`,
		`Output: secret: str = "abc"`:                     `Output: secret: str = <masked, length 3>`,
		`db_password: const char * = "a\"é" [ref 3]`:      `db_password: const char * = <masked, length 3> [ref 3]`,
		`{apiKey = Some("abc"), id = 1}`:                  `{apiKey = Some(<masked, length 3>), id = 1}`,
		`cfg->client_secret = len 5000 "abc"…`:            `cfg->client_secret = <masked, length 5000>`,
		`{"password": "abc", "key": "k"}`:                 `{"password": <masked, length 3>, "key": "k"}`,
		`["API_KEY"]: std::string = "abcd"`:               `["API_KEY"]: std::string = <masked, length 4>`,
		`password: str = 'hunter2'`:                       `password: str = <masked, length 7>`,
		`{'api_key': b'abc', 'key': 'k'}`:                 `{'api_key': <masked, length 3>, 'key': 'k'}`,
		`secret_ = 0x4052a0 -> "abc"`:                     `secret_ = 0x4052a0 -> <masked, length 3>`,
		`s = "id ` + aws + `"`:                            `s = "id <masked, length 20>"`,
		`  token: ` + github:                              `  token: <masked, length 40>`,
		`url = "postgres://bob:pw123@db/x"`:               `url = "postgres://bob:<masked, length 5>@db/x"`,
		`h = "Bearer ` + strings.Repeat("x", 24) + `"`:    `h = "Bearer <masked, length 24>"`,
		`k = "-----BEGIN PRIVATE KEY-----\nMIIEvQ\nAB1="`: `k = "<masked, length 35>\nAB1="`,
	} {
		if got := (Writer{}).Masked(text); got != want {
			t.Errorf("Masked(%s)\n got %s\nwant %s", text, got, want)
		}
		if got := (Writer{ShowSecrets: true}).Masked(text); got != text {
			t.Errorf("with ShowSecrets, %s became %s", text, got)
		}
	}
	for _, text := range []string{
		`key = "apple", token = "IDENT", next_token = "+"`, `password = ""`, `name: secret::Text = "a"`, `password = NULL`, `password_length = 7`,
		`password_file = "/etc/x"`, `secretary = "Ann"`, `pwd = "/home"`, `url = "http://host:8080/a@b"`, `task-queue-of-many-long-running-items`,
	} {
		if got := (Writer{}).Masked(text); got != text {
			t.Errorf("%s is no secret, and became %s", text, got)
		}
	}
	if got := (Writer{}).maskedAs("user->password", `"abc"`); got != "<masked, length 3>" {
		t.Errorf("a table's cell is %s", got)
	}
}

func TestASecretIsMaskedWhereItsReplyHidesTheName(t *testing.T) {
	var w Writer
	session := debugger.NewEngine().NewSession(debugger.Info{Profile: adapter.CodeLLDB}, nil)
	crashed := debugger.Status{State: debugger.Stopped, Outcome: debugger.Outcome{Description: `panic: Login { password: "hunter2" }`}}
	for _, reply := range []string{
		w.State(State{Session: session, Status: crashed}),
		w.Watched(debugger.Watched{Spec: breakpoints.Spec{Target: breakpoints.Target{Data: "password for readWrite"}}, WatchAnswer: indebugger.WatchAnswer{Text: `"hunter2"`}}),
	} {
		if reply = w.Masked(reply); !strings.Contains(reply, "<masked, length 7>") {
			t.Errorf("got %s", reply)
		}
	}
}
