// Package headless is the backend for sessions with no editor: it runs a debug
// adapter as a child process, and owns all that it starts.
package headless

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/textproto"
	"strconv"
	"strings"
	"sync"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// maxMessageBytes is far past any real message. go-dap's own framing stops at 4 MiB, which is not.
const maxMessageBytes = 64 << 20

var errAdapterGone = errors.New("the debug adapter exited during this call; call restart_debugging or start_debugging")

// message is any DAP message. go-dap's decoder refuses events and commands that it does not know.
type message struct {
	Seq        int             `json:"seq"`
	Type       string          `json:"type"`
	Command    string          `json:"command,omitempty"`
	Arguments  any             `json:"arguments,omitempty"`
	Event      string          `json:"event,omitempty"`
	RequestSeq int             `json:"request_seq,omitempty"`
	Success    *bool           `json:"success,omitempty"`
	Message    string          `json:"message,omitempty"`
	Body       json.RawMessage `json:"body,omitempty"`
}

func readMessage(reader *bufio.Reader) (message, error) {
	length := -1
	for {
		line, err := reader.ReadSlice('\n') // fails on a line longer than the buffer
		if err != nil {
			return message{}, err
		}
		header := textproto.TrimString(string(line))
		name, value, isHeader := strings.Cut(header, ":")
		if header == "" && length >= 0 {
			break
		} else if header != "" && !isHeader {
			return message{}, fmt.Errorf("it sent %.60q, which is not DAP", header)
		}
		if strings.EqualFold(name, "Content-Length") {
			if length, err = strconv.Atoi(textproto.TrimString(value)); err != nil || length < 0 || length > maxMessageBytes {
				return message{}, fmt.Errorf("it sent %.60q, which is not a usable length", header)
			}
		}
	}
	data := make([]byte, length)
	if _, err := io.ReadFull(reader, data); err != nil {
		return message{}, err
	}
	var m message
	if err := json.Unmarshal(data, &m); err != nil {
		return message{}, fmt.Errorf("it sent a message that is not DAP: %w", err)
	}
	return m, nil
}

// client matches responses to requests. One goroutine reads and one writes, so
// that a caller never blocks on a frozen adapter, and the adapter never on us.
type client struct {
	outbox chan []byte
	// closed is closed when reading ends, after failure is set.
	closed  chan struct{}
	failure error

	mu      sync.Mutex
	lastSeq int
	pending map[int]func(body json.RawMessage, err error)
}

// outboxSize is more requests than are ever in flight to an adapter that still reads.
const outboxSize = 256

func newClient() *client {
	return &client{outbox: make(chan []byte, outboxSize), closed: make(chan struct{}), pending: map[int]func(json.RawMessage, error){}}
}

// run returns when the adapter closes its output, or breaks the protocol. onEvent must not block.
func (c *client) run(from io.Reader, to io.Writer, onEvent func(name string, body json.RawMessage)) {
	defer close(c.closed)
	go func() {
		for {
			select {
			case data := <-c.outbox:
				_, _ = to.Write(data) // the reader notices an adapter that is gone
			case <-c.closed:
				return
			}
		}
	}()
	for reader := bufio.NewReaderSize(from, 32<<10); ; {
		var m message
		if m, c.failure = readMessage(reader); c.failure != nil {
			return
		}
		switch m.Type {
		case "event":
			onEvent(m.Event, m.Body)
		case "response":
			if deliver := c.take(m.RequestSeq); deliver != nil {
				deliver(m.Body, m.refusal())
			}
		case "request":
			_ = c.post(message{Type: "response", Command: m.Command, RequestSeq: m.Seq, Success: new(false), Message: "not supported"}, nil)
		}
	}
}

func (m message) refusal() error {
	if m.Success != nil && *m.Success {
		return nil
	}
	var body struct{ Error dap.ErrorMessage }
	_ = json.Unmarshal(m.Body, &body) // the body is optional
	var placeholders []string
	for name, value := range body.Error.Variables {
		placeholders = append(placeholders, "{"+name+"}", value)
	}
	return &inspect.AdapterError{Message: cmp.Or(strings.NewReplacer(placeholders...).Replace(body.Error.Format), m.Message, "it gave no reason")}
}

func (c *client) take(seq int) func(json.RawMessage, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	deliver := c.pending[seq]
	delete(c.pending, seq)
	return deliver
}

func (c *client) post(m message, deliver func(json.RawMessage, error)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastSeq++
	m.Seq = c.lastSeq
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	select {
	case c.outbox <- fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(data), data):
	default:
		return errors.New("the debug adapter has stopped reading; use restart_debugging")
	}
	if deliver != nil {
		c.pending[m.Seq] = deliver
	}
	slog.Debug("DAP request", "seq", m.Seq, "command", m.Command)
	return nil
}

// A call is a request that has been sent.
type call struct {
	client *client
	done   chan answer
}

type answer struct {
	body json.RawMessage
	err  error
}

// send does not wait. The reader runs inOrder, if given, before it takes the next
// event, and does so even if nobody waits any longer. It also runs if the request cannot be sent.
func (c *client) send(command string, arguments any, inOrder func(body json.RawMessage, err error)) call {
	sent := call{c, make(chan answer, 1)}
	deliver := func(body json.RawMessage, err error) {
		if inOrder != nil {
			inOrder(body, err)
		}
		sent.done <- answer{body, err}
	}
	if err := c.post(message{Type: "request", Command: command, Arguments: arguments}, deliver); err != nil {
		go deliver(nil, err) // the caller may hold a lock that inOrder takes
	}
	return sent
}

// wait decodes the response's body into body, if that is not nil.
func (c call) wait(ctx context.Context, body any) error {
	var got answer
	select {
	case got = <-c.done:
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-c.client.closed:
		select {
		case got = <-c.done:
		default:
			return errAdapterGone
		}
	}
	if got.err != nil || body == nil || len(got.body) == 0 {
		return got.err
	}
	return json.Unmarshal(got.body, body)
}
