package tools

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxMessageBytes = 16 << 20
	// endBytes is how much of each end of a refused message is searched for its id.
	endBytes = 256
)

// Clients write a request's id before its params, or last.
var (
	idFirst = regexp.MustCompile(`^\s*\{[^{\[]*?"id"\s*:\s*(-?\d+|"[^"\\]*")`)
	idLast  = regexp.MustCompile(`[,{]\s*"id"\s*:\s*(-?\d+|"[^"\\]*")[^{}\[\]]*\}\s*$`)
)

// Stdio is MCP's stdio transport, but it refuses a message that is malformed or too large.
// The SDK's own would disconnect, and so end every headless session.
func Stdio(in io.ReadCloser, out io.Writer) mcp.Transport {
	writer := &sharedWriter{out: out}
	return &mcp.IOTransport{Reader: &lineFilter{Closer: in, in: bufio.NewReader(in), out: writer}, Writer: writer, MaxLineLength: -1}
}

// sharedWriter keeps our refusals from landing inside the SDK's messages.
type sharedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *sharedWriter) Write(message []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(message)
}

func (*sharedWriter) Close() error { return nil }

// lineFilter passes on the lines that the SDK can take, and answers the others itself.
type lineFilter struct {
	io.Closer
	in     *bufio.Reader
	out    io.Writer
	unread []byte
}

func (l *lineFilter) Read(into []byte) (count int, err error) {
	for len(l.unread) == 0 {
		if l.unread, err = l.nextLine(); err != nil && len(l.unread) == 0 {
			return 0, err
		}
	}
	count = copy(into, l.unread)
	if l.unread = l.unread[count:]; len(l.unread) == 0 {
		l.unread = nil
	}
	return count, nil
}

// nextLine returns nothing for a line that it refused.
func (l *lineFilter) nextLine() (line []byte, err error) {
	var head []byte
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = l.in.ReadSlice('\n')
		if line = append(line, part...); head == nil && len(line) > maxMessageBytes {
			head = bytes.Clone(line[:endBytes])
		}
		if head != nil {
			line = bytes.Clone(line[max(0, len(line)-endBytes):])
		}
	}
	switch message := bytes.TrimSpace(line); {
	case head != nil:
		l.refuse(head, line, jsonrpc.CodeInvalidRequest, "the message is over the limit of 16 MiB; send less, and give a large input as stdinFile")
	case len(message) == 0:
	case !json.Valid(message):
		l.refuse(message, message, jsonrpc.CodeParseError, "the line is not JSON; send one whole message on each line")
	default:
		return l.accepted(message), err
	}
	return nil, err
}

// accepted returns the JSON-RPC messages in a line, each on its own. The SDK disconnects at a batch
// from protocol 2025-06-18 on, and before that never answers one that holds a notification.
func (l *lineFilter) accepted(line []byte) (lines []byte) {
	var batch []json.RawMessage
	if line[0] != '[' || json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		batch = []json.RawMessage{line}
	}
	for _, message := range batch {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			l.refuse(message, message, jsonrpc.CodeInvalidRequest, "the message is not JSON-RPC 2.0; check its jsonrpc, id and method")
		} else {
			lines = append(append(lines, message...), '\n')
		}
	}
	return lines
}

// refuse answers a message by the id at one of its ends. MCP has no null id, so an unknown one is left out.
func (l *lineFilter) refuse(head, tail []byte, code int, why string) {
	id := cmp.Or(idField(idFirst, head), idField(idLast, tail))
	_, _ = fmt.Fprintf(l.out, `{"jsonrpc":"2.0",%s"error":{"code":%d,"message":%q}}`+"\n", id, code, why) // the SDK notices a client that is gone
}

func idField(pattern *regexp.Regexp, text []byte) string {
	if match := pattern.FindSubmatch(text); match != nil && json.Valid(match[1]) {
		return `"id":` + string(match[1]) + ","
	}
	return ""
}
