package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/setup"
)

func setupCommand(config *sessions.Config) *cobra.Command {
	var request setup.Request
	var onlyPrint bool
	names := strings.Join(setup.ClientNames(), ", ")
	command := &cobra.Command{
		Use:   "setup CLIENT",
		Short: "Register this server with an agent, and install its skill",
		Long: "Setup adds this server to a client's settings as \"debugger\", and installs the debug-live skill.\n" +
			"Your comments and other servers stay, and a second run changes nothing.\n\nClients: " + names,
		Example: `  debugger-mcp setup claude-code                  # for the project in this folder
  debugger-mcp setup codex --user                 # for all your projects
  debugger-mcp setup cursor --workspace ~/src/app --print
  debugger-mcp setup claude-code --remove`,
		ValidArgs: setup.ClientNames(),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || !slices.Contains(setup.ClientNames(), args[0]) {
				return fmt.Errorf("setup takes one of these clients: %s", names)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Client, request.Workspace, request.PinWorkspace = args[0], config.Workspace, cmd.Flags().Changed("workspace")
			var errs [3]error
			request.Executable, errs[0] = os.Executable()
			request.Folders.Home, errs[1] = home.Dir()
			request.Folders.Config, errs[2] = home.ConfigDir()
			if err := errors.Join(errs[:]...); err != nil {
				return err
			}
			return runSetup(cmd.OutOrStdout(), request, onlyPrint)
		},
	}
	command.Flags().BoolVar(&request.User, "user", false, "set up for all your projects, not only this one")
	command.Flags().BoolVar(&onlyPrint, "print", false, "show the change, and write nothing")
	command.Flags().BoolVar(&request.Remove, "remove", false, "take the server and the skill out again")
	return command
}

func runSetup(out io.Writer, request setup.Request, onlyPrint bool) error {
	plan, err := setup.NewPlan(request)
	if err != nil {
		return err
	}
	for _, change := range plan.Changes {
		if onlyPrint {
			fmt.Fprintf(out, "Would %s %s\n", change.Verb(), change.Path())
			if filepath.Ext(change.Path()) != ".md" { // the skill's text would bury the settings
				fmt.Fprint(out, change.Diff())
			}
			continue
		}
		if err := change.Apply(); err != nil {
			return err
		}
		fmt.Fprintf(out, "%sd %s\n", strings.ToUpper(change.Verb()[:1])+change.Verb()[1:], change.Path())
	}
	scope := "in " + request.Workspace
	if request.User {
		scope = "for your user"
	}
	switch {
	case len(plan.Changes) == 0 && request.Remove:
		fmt.Fprintf(out, "Nothing to remove: %s is not set up %s.\n", request.Client, scope)
	case len(plan.Changes) == 0:
		fmt.Fprintf(out, "Nothing to change: %s is already set up %s.\n", request.Client, scope)
	case !onlyPrint && !request.Remove:
		plan.Notes = append(plan.Notes, plan.Next)
	}
	for _, note := range plan.Notes {
		fmt.Fprintln(out, note)
	}
	return nil
}
