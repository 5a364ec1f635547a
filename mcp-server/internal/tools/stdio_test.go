package tools

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestABadMessageIsRefusedAndTheNextIsRead(t *testing.T) {
	params := `"params":{"id":1,"text":"` + strings.Repeat("x", maxMessageBytes) + `","more":{"id":2}}`
	const tooLarge = `"error":{"code":-32600,"message":"the message is over the limit of 16 MiB`
	for message, refusal := range map[string]string{
		`{"jsonrpc":"2.0","id":7,"method":"tools/call",` + params + `}`:      `"id":7,` + tooLarge,
		`{"method":"tools/call",` + params + `,"id": "a","jsonrpc":"2.0"}`:   `"id":"a",` + tooLarge,
		`{"jsonrpc":"2.0","method":"notifications/progress",` + params + `}`: tooLarge,
		`{"jsonrpc":"2.0","id":99,"method":"ping"x}`:                         `"id":99,"error":{"code":-32700,`,
		"\nhello":                  `"error":{"code":-32700,`,
		`{"id":3,"method":"ping"}`: `"id":3,"error":{"code":-32600,`,
		`[[]]`:                     `"error":{"code":-32600,`,
		`[null]`:                   `"error":{"code":-32600,`,
		`[]`:                       `"error":{"code":-32600,`,
	} {
		var out bytes.Buffer
		in := strings.NewReader(message + "\r\n" + `{"jsonrpc":"2.0","id":8,"method":"ping"}`)
		connection, _ := Stdio(io.NopCloser(in), &out).Connect(t.Context())
		next, err := connection.Read(t.Context())
		if request, _ := next.(*jsonrpc.Request); err != nil || request.Method != "ping" {
			t.Errorf("the message after it is %+v, %v", next, err)
		}
		if _, err := connection.Read(t.Context()); !errors.Is(err, io.EOF) {
			t.Errorf("the stream ends with %v", err)
		}
		if want := `{"jsonrpc":"2.0",` + refusal; !strings.HasPrefix(out.String(), want) {
			t.Errorf("got  %s\nwant %s", &out, want)
		}
	}
}

func TestABatchIsAnsweredAndEndsNothing(t *testing.T) {
	for _, version := range []string{"2025-03-26", "2025-06-18"} {
		synctest.Test(t, func(t *testing.T) {
			in, client := io.Pipe()
			var out bytes.Buffer
			server, err := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), Stdio(in, &out), nil)
			if err != nil {
				t.Fatal(err)
			}
			defer server.Close()
			for _, line := range []string{
				`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"` + version + `"}}`,
				`[{"jsonrpc":"2.0","method":"notifications/initialized"}, {"jsonrpc":"2.0","id":2,"method":"ping"}]`,
			} {
				_, _ = io.WriteString(client, line+"\n") // a server that has gone fails the check below
				synctest.Wait()
			}
			if !strings.Contains(out.String(), `"id":2,"result"`) {
				t.Errorf("on %s the answers are %s", version, &out)
			}
		})
	}
}
