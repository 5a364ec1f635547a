package main

import (
	"github.com/spf13/cobra"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

// terminalCommand is run by the extension in VS Code's debug terminal, and never by a user.
func terminalCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "terminal SOCKET COMMAND...",
		Hidden:             true,
		DisableFlagParsing: true,
		Args:               cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return launch.RelayTerminal(cmd.Context(), args[0], args[1:])
		},
	}
}
