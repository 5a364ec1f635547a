// Command debugger-mcp is an MCP server that lets an agent use a debugger.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/tools"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A write to a client that has gone would end us with no clean-up. Children would inherit signal.Ignore.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	code := execute(ctx, rootCommand())
	stop()
	os.Exit(code)
}

func rootCommand() *cobra.Command {
	var config sessions.Config
	var httpAddress string
	root := &cobra.Command{
		Use:           "debugger-mcp",
		Short:         "A debugger for AI agents, served over MCP",
		Long:          "With no command, debugger-mcp serves MCP on standard input and output.",
		Version:       version,
		Example:       rootExamples,
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			setUpLogging(os.Getenv("DEBUGGERMCP_LOG"))
			config.URL, config.Adapter = os.Getenv("DEBUGGERMCP_URL"), os.Getenv("DEBUGGERMCP_ADAPTER")
			config.Workspace, err = filepath.Abs(cmp.Or(config.Workspace, os.Getenv("CLAUDE_PROJECT_DIR"), "."))
			return cmp.Or(err, indebugger.CheckGates())
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A call passes from goroutine to goroutine, and waking a thread for each costs more than their work.
			runtime.GOMAXPROCS(1)
			config.Watchdog, config.Supervisor, config.ShowsWork = watchdogCommandLine(), supervisorCommandLine, true
			if cmd.Flags().Changed("http") {
				return serveHTTP(cmd, config, httpAddress)
			}
			return serve(cmd.Context(), config)
		},
	}
	root.PersistentFlags().StringVar(&config.Workspace, "workspace", "",
		"the project's `folder` (default: $CLAUDE_PROJECT_DIR, else the working directory)")
	_ = root.MarkPersistentFlagDirname("workspace") // it fails only for an unknown flag
	root.AddCommand(doctorCommand(&config))
	root.AddCommand(&cobra.Command{
		Use:     "url",
		Short:   "Print the WebSocket address of the workspace's VS Code window, with its token",
		Example: `  websocat "$(debugger-mcp url)"`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			address, err := config.FindWindow(cmd.Context())
			if err != nil {
				return err
			}
			if !address.Matched {
				cmd.PrintErrf("This is the only VS Code window, which has %s open.\n", address.Title())
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), address.URLWithToken())
			return err
		},
	})
	root.Flags().BoolVar(&config.ShowSecrets, "show-secrets", false, "do not mask passwords and credentials in replies")
	root.Flags().StringVar(&httpAddress, "http", "",
		"serve Streamable HTTP at this loopback `address`, such as 7400, with the token in $DEBUGGERMCP_TOKEN or a new one")
	root.AddCommand(setupCommand(&config), watchdogCommand(), supervisorCommand(), cargoRunnerCommand(), terminalCommand())
	return root
}

// setUpLogging sends the log to stderr, since stdout belongs to MCP.
func setUpLogging(name string) {
	var level slog.Level
	err := level.UnmarshalText([]byte(cmp.Or(name, "info")))
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level})))
	if err != nil {
		slog.Warn("DEBUGGERMCP_LOG must be debug, info, warn or error; using info", "value", name)
	}
}

func serve(ctx context.Context, config sessions.Config) error {
	manager := sessions.NewManager(config)
	defer manager.Close()
	hintInTerminal()
	slog.Info("serving MCP on stdio", "version", version, "workspace", config.Workspace)
	life, end := context.WithCancel(ctx)
	defer end()
	err := tools.NewServer(life, manager, version).Run(ctx, tools.Stdio(os.Stdin, os.Stdout))
	if ctx.Err() != nil || errors.Is(err, io.EOF) || errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}
