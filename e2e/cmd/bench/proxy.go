package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// holdBack delays each response, so that requests sent together are all out before the first is answered.
const holdBack = 100 * time.Millisecond

// A proxy stands between one sidecar and a window, and counts round trips in series.
type proxy struct {
	url     string
	verbose bool

	mu sync.Mutex
	// depths has each request's place in the series, by id: one more than the deepest answered before it.
	depths   map[string]int
	answered int
}

func (l *lab) startProxy(window string) *proxy {
	p := &proxy{verbose: l.verbose, depths: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		options := &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": r.Header["Authorization"]}}
		editor, _, err := websocket.Dial(l.ctx, window, options) //nolint:bodyclose // the library owns the body
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer editor.CloseNow() //nolint:errcheck // nothing is left to tell
		if sidecar, err := websocket.Accept(w, r, nil); err == nil {
			go p.relay(l.ctx, editor, sidecar)
			p.relay(l.ctx, sidecar, editor)
		}
	}))
	l.atEnd(func() error { server.Close(); return nil })
	p.url = "ws" + strings.TrimPrefix(server.URL, "http")
	return p
}

func (p *proxy) relay(ctx context.Context, from, to *websocket.Conn) {
	defer to.CloseNow() //nolint:errcheck // nothing is left to tell
	from.SetReadLimit(protocol.MaxMessageBytes)
	for {
		kind, data, err := from.Read(ctx)
		if err != nil {
			return
		}
		p.note(data)
		if to.Write(ctx, kind, data) != nil {
			return
		}
	}
}

func (p *proxy) note(data []byte) {
	var message struct {
		Type string
		ID   json.RawMessage
	}
	_ = json.Unmarshal(data, &message) // the other end refuses what is malformed
	if message.Type == protocol.TypeResponse {
		time.Sleep(holdBack)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch message.Type {
	case protocol.TypeRequest:
		p.depths[string(message.ID)] = p.answered + 1
		if p.verbose {
			fmt.Fprintf(os.Stderr, "round trip %d: %.300s\n", p.answered+1, data)
		}
	case protocol.TypeResponse:
		p.answered = max(p.answered, p.depths[string(message.ID)])
	}
}

// takeDepth returns how many round trips in series have ended since it was last called.
func (p *proxy) takeDepth() (depth int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	depth, p.answered = p.answered, 0
	clear(p.depths)
	return depth
}
