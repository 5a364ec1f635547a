package main

import (
	"crypto/rand"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/httpserver"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/tools"
)

const tokenVariable = "DEBUGGERMCP_TOKEN"

func serveHTTP(cmd *cobra.Command, config sessions.Config, address string) error {
	listener, err := httpserver.Listen(address)
	if err != nil {
		return err
	}
	token := strings.TrimSpace(os.Getenv(tokenVariable))
	shown := "$" + tokenVariable
	if token == "" {
		token = rand.Text()
		shown = token
	}
	// Debugged programs inherit our environment, and may print it.
	if err := os.Unsetenv(tokenVariable); err != nil {
		return err
	}
	manager := sessions.NewManager(config)
	defer manager.Close()
	cmd.PrintErrf("Serving MCP at %s\nAuthorization: Bearer %s\n", httpserver.URL(listener), shown)
	return httpserver.Serve(cmd.Context(), listener, token, tools.NewServer(cmd.Context(), manager, version))
}
