package tools

import (
	"bufio"
	"bytes"
	"cmp"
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

// Stdio is MCP's stdio transport, but it refuses a message that is too large.
// The SDK's own would disconnect, and so end every headless session.
func Stdio(in io.ReadCloser, out io.Writer) mcp.Transport {
	writer := &sharedWriter{out: out}
	return &mcp.IOTransport{Reader: &lineLimiter{Closer: in, in: bufio.NewReader(in), out: writer}, Writer: writer, MaxLineLength: -1}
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

// lineLimiter passes on the lines that are within the limit, and answers the others itself.
type lineLimiter struct {
	io.Closer
	in     *bufio.Reader
	out    io.Writer
	unread []byte
}

func (l *lineLimiter) Read(into []byte) (count int, err error) {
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
func (l *lineLimiter) nextLine() (line []byte, err error) {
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
	if head == nil {
		return line, err
	}
	_, _ = fmt.Fprintf(l.out, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", // the SDK notices a client that is gone
		cmp.Or(idIn(idFirst, head), idIn(idLast, line), "null"), jsonrpc.CodeInvalidRequest,
		"the message is over the limit of 16 MiB; send less, and give a large input as stdinFile")
	return nil, err
}

func idIn(pattern *regexp.Regexp, text []byte) string {
	if match := pattern.FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return ""
}
