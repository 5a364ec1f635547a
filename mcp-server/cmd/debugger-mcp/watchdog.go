package main

import (
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/headless"
)

const watchdogName = "watchdog"

// watchdogCommand is run by the server, and never by a user.
func watchdogCommand() *cobra.Command {
	return &cobra.Command{
		Use:    watchdogName,
		Hidden: true,
		Args:   cobra.NoArgs,
		Run:    func(cmd *cobra.Command, _ []string) { headless.RunWatchdog(cmd.InOrStdin()) },
	}
}

func watchdogCommandLine() []string {
	self, err := os.Executable()
	if err != nil {
		slog.Warn("there will be no watchdog", "error", err)
		return nil
	}
	return []string{self, watchdogName}
}
