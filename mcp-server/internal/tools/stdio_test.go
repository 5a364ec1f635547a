package tools

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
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
