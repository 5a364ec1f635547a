package main

import (
	"github.com/spf13/cobra"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/supervisor"
)

const supervisorName = "supervisor"

// supervisorCommand is run by the server, and never by a user.
func supervisorCommand() *cobra.Command {
	return &cobra.Command{
		Use:    supervisorName,
		Hidden: true,
		Args:   cobra.NoArgs,
		Run:    func(cmd *cobra.Command, _ []string) { supervisor.Run(cmd.InOrStdin(), cmd.OutOrStdout()) },
	}
}

// supervisorCommandLine names this very binary, even once an upgrade has replaced its file. Only Linux has a supervisor.
var supervisorCommandLine = []string{"/proc/self/exe", supervisorName}
