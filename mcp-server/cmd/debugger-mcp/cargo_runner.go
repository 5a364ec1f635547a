package main

import (
	"github.com/spf13/cobra"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

// cargoRunnerCommand is run by Cargo, and never by a user.
func cargoRunnerCommand() *cobra.Command {
	return &cobra.Command{
		Use:                launch.CargoRunner + " PROGRAM [ARGUMENT...]",
		Hidden:             true,
		DisableFlagParsing: true,
		Args:               cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return launch.ReportCargoStart(cmd.OutOrStdout(), args)
		},
	}
}
