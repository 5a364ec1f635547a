package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/doctor"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions"
)

func doctorCommand(config *sessions.Config) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check that debugging works here, and say how to fix what does not",
		Long: "Lists the debug adapters and VS Code windows that it finds, and debugs a tiny program on each\n" +
			"LLDB adapter. Each failure comes with its remedy, and makes the exit code 1.",
		Example: "  debugger-mcp doctor\n  DEBUGGERMCP_ADAPTER=lldb-dap-22 debugger-mcp doctor",
		Args:    cobra.NoArgs,

		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setUpLogging(cmp.Or(os.Getenv("DEBUGGERMCP_LOG"), "warn")) // routine lines would break up the list
			return doctor.Run(cmd.Context(), cmd.OutOrStdout(), *config)
		},
	}
}
