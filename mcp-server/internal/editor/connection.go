package editor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

const (
	dialTimeout  = 5 * time.Second
	writeTimeout = 10 * time.Second
)

// ErrUnreachable means that nothing answers at a window's address.
var ErrUnreachable = errors.New("no VS Code window answers")

var errDisconnected = errors.New("the connection to VS Code closed during this call, as it does when the window " +
	"reloads or closes; call debugger_getState to see what is there now")

// connection matches responses to requests on one WebSocket.
// Only readLoop reads, and it calls the handlers in the order of arrival.
type connection struct {
	socket *websocket.Conn
	closed chan struct{}

	mu      sync.Mutex
	lastID  int
	pending map[int]func(data []byte, err error)
	// written is closed once the newest request has been written. Each waits for the one before it.
	written chan struct{}
}

func dial(ctx context.Context, address Address) (*connection, error) {
	options := &websocket.DialOptions{
		HTTPHeader: http.Header{},
		// A proxy from the environment must never see the token.
		HTTPClient: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}},
	}
	if address.Token != "" {
		options.HTTPHeader.Set("Authorization", "Bearer "+address.Token)
	}
	socket, response, err := websocket.Dial(ctx, address.URL, options) //nolint:bodyclose // the library owns the body
	switch {
	case err == nil:
		socket.SetReadLimit(protocol.MaxMessageBytes)
		return &connection{socket: socket, closed: make(chan struct{}), pending: map[int]func([]byte, error){}}, nil
	case response != nil && response.StatusCode == http.StatusUnauthorized:
		return nil, fmt.Errorf("the VS Code window at %s refused the token, which changes when the window reloads; "+
			"unset DEBUGGERMCP_URL, or set it to what `debugger-mcp url` prints without it", address.URL)
	case response != nil:
		return nil, fmt.Errorf("%s refused the connection (%s); use the address that `debugger-mcp url` prints", address.URL, response.Status)
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	default:
		slog.Debug("dial failed", "url", address.URL, "error", err)
		return nil, fmt.Errorf("%w at %s; open VS Code with the MCP Debugger Bridge extension, "+
			"and check DEBUGGERMCP_URL if it is set", ErrUnreachable, address.URL)
	}
}

// Answering drops the windows at whose address nothing listens.
func Answering(ctx context.Context, windows []Address) []Address {
	return slices.DeleteFunc(slices.Clone(windows), func(window Address) bool {
		ctx, cancel := context.WithTimeout(ctx, dialTimeout)
		defer cancel()
		connection, err := dial(ctx, window)
		if err == nil {
			_ = connection.socket.CloseNow()
		}
		return errors.Is(err, ErrUnreachable)
	})
}

func (c *connection) readLoop(life context.Context, onEvent func(name string, data []byte), onClose func()) {
	defer close(c.closed)
	defer onClose()
	defer c.socket.CloseNow() //nolint:errcheck // nothing is left to tell
	for {
		_, data, err := c.socket.Read(life)
		if err != nil {
			slog.Debug("connection to VS Code ended", "error", err)
			return
		}
		var envelope struct {
			protocol.Response
			Event string `json:"event"`
		}
		if err := json.Unmarshal(data, &envelope); err != nil {
			slog.Warn("VS Code sent a malformed message", "error", err)
			continue
		}
		if envelope.Type == protocol.TypeEvent {
			onEvent(envelope.Event, data)
			continue
		}
		id, _ := envelope.ID.(float64)
		if deliver := c.take(int(id)); deliver != nil {
			deliver(data, responseError(envelope.Response))
		}
	}
}

func (c *connection) take(id int) func([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	deliver := c.pending[id]
	delete(c.pending, id)
	return deliver
}

func responseError(response protocol.Response) error {
	switch {
	case response.Success:
		return nil
	case response.Code == protocol.CodeStale:
		return inspect.ErrMovedOn
	case response.Code == protocol.CodeRunning:
		return debugger.ErrRunning
	case response.Code == protocol.CodeForbidden:
		return inspect.ErrInspectOnly
	case response.Code == protocol.CodeAdapter:
		return &inspect.AdapterError{Message: response.Error}
	default:
		return errors.New(response.Error)
	}
}

// call sends one request, whose fields are those of all the given parts. The
// reader calls handle with the response before it goes on to the next event.
// The end of ctx ends only the wait: the request is sent all the same.
func (c *connection) call(ctx context.Context, command string, handle func(data []byte) error, parts ...any) error {
	done := make(chan error, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.pending[id] = func(data []byte, err error) {
		if err == nil {
			err = handle(data)
		}
		done <- err
	}
	c.mu.Unlock()

	err := c.send(append(parts, protocol.Request{Type: protocol.TypeRequest, Command: command, ID: id}))
	if err == nil {
		select {
		case err := <-done:
			return err
		case <-c.closed:
			err = errDisconnected
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	if c.take(id) == nil {
		return <-done // the reader has it, and may be writing to the caller's result
	}
	return err
}

// send does not wait for the write, so that a window which has stopped reading holds up no caller.
func (c *connection) send(parts []any) error {
	fields := map[string]json.RawMessage{}
	for _, part := range parts {
		data, err := json.Marshal(part)
		if err == nil {
			err = json.Unmarshal(data, &fields)
		}
		if err != nil {
			return err
		}
	}
	data, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	if len(data) > protocol.MaxMessageBytes {
		return errors.New("the request is over the limit of 16 MiB for one message to VS Code; send less")
	}
	c.mu.Lock()
	previous, written := c.written, make(chan struct{})
	c.written = written
	c.mu.Unlock()
	go func() {
		defer close(written)
		if previous != nil {
			<-previous
		}
		c.write(data)
	}()
	return nil
}

// write ends the connection if it fails, which is how the callers hear of it.
func (c *connection) write(data []byte) {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	if c.socket.Write(ctx, websocket.MessageText, data) != nil {
		_ = c.socket.CloseNow()
	}
}

// into returns a handler that decodes a response into result.
func into(result any) func([]byte) error {
	return func(data []byte) error {
		if result == nil {
			return nil
		}
		return json.Unmarshal(data, result)
	}
}
