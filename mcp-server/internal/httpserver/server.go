// Package httpserver serves MCP as Streamable HTTP, to this machine's holders of a token.
package httpserver

import (
	"context"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	endpoint = "/mcp"
	// firstStatelessVersion has no handshake, and names itself in every request.
	firstStatelessVersion = "2026-07-28"
	// sessionTimeout frees what a client that vanished left. Debug sessions outlive it.
	sessionTimeout = 24 * time.Hour
)

// Listen opens PORT, :PORT or HOST:PORT, and refuses a host that is not loopback.
func Listen(address string) (net.Listener, error) {
	full := address
	if !strings.Contains(address, ":") {
		full = ":" + address
	}
	if port, ok := strings.CutPrefix(strings.TrimPrefix(full, "localhost"), ":"); ok {
		full = "127.0.0.1:" + port
	}
	parsed, err := netip.ParseAddrPort(full)
	if err != nil || !parsed.Addr().IsLoopback() {
		return nil, fmt.Errorf("--http takes a port on loopback, such as 7400 or 127.0.0.1:7400, not %q; "+
			"to connect from another machine, forward the port with ssh -L", address)
	}
	listener, err := net.Listen("tcp", parsed.String())
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port, or 0 for a free one", err)
	}
	return listener, nil
}

// URL is what a client connects to.
func URL(listener net.Listener) string { return "http://" + listener.Addr().String() + endpoint }

// Serve answers requests until ctx ends, and then drops the connections.
func Serve(ctx context.Context, listener net.Listener, token string, server *mcp.Server) error {
	mux := http.NewServeMux()
	mux.Handle(endpoint, everyVersion(server))
	web := &http.Server{Handler: guard(token, mux), ReadHeaderTimeout: 10 * time.Second}
	// Shutdown would wait for event streams, which never end.
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if err := web.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

// everyVersion joins two handlers. The SDK speaks the newer protocol only without
// sessions, and the older ones need a session for subscriptions and cancellation.
func everyVersion(server *mcp.Server) http.Handler {
	get := func(*http.Request) *mcp.Server { return server }
	stateless := mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	stateful := mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{SessionTimeout: sessionTimeout})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= firstStatelessVersion {
			stateless.ServeHTTP(w, r)
		} else {
			stateful.ServeHTTP(w, r)
		}
	})
}

// guard refuses any Origin, as no page is ours; http.CrossOriginProtection would let a GET by.
// The SDK refuses a foreign Host.
func guard(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		switch {
		case r.Header["Origin"] != nil:
			http.Error(w, "Web pages may not connect: send no Origin header.", http.StatusForbidden)
		case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, `Send "Authorization: Bearer TOKEN", with DEBUGGERMCP_TOKEN or the token that debugger-mcp printed at its start.`, http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
