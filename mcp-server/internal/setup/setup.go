// Package setup registers the server with an MCP client, and installs the skill.
package setup

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// serverName is the name of our entry among a client's servers.
const serverName = "debugger"

// A Request says what to set up or remove.
type Request struct {
	Client     string
	Executable string // absolute, as clients start servers with a PATH of their own
	Workspace  string // absolute
	Folders    Folders
	User       bool // for all of the user's projects
	// PinWorkspace ties the entry to Workspace even where it need not be.
	PinWorkspace bool
	Remove       bool
}

// A Plan is all that a request would do. Making one writes nothing.
type Plan struct {
	Changes []Change
	Notes   []string
	Next    string // what the user does once the changes are made
}

// A format edits one kind of settings file. Its text has no byte order mark.
type format interface {
	// command returns the program and arguments of the entry. One that is not a program has none.
	command(text string) (argv []string, found bool, err error)
	// set adds the entry, or changes its program and arguments and nothing else.
	set(text string, argv []string) (string, error)
	// remove takes out an entry that is there, and returns "" if the file held nothing else.
	remove(text string) (string, error)
	// blank is a file with no settings.
	blank() string
}

// NewPlan works out the changes for a request.
func NewPlan(request Request) (*Plan, error) {
	c, err := findClient(request.Client, request.Folders)
	if err != nil {
		return nil, err
	}
	if !request.User && c.project.configs == nil {
		return nil, fmt.Errorf("%s has no settings per project; add --user, and --workspace FOLDER to tie the server to one project", c.name)
	}
	if info, err := os.Stat(request.Workspace); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; give the project's folder in --workspace", request.Workspace)
	}
	plan := &Plan{Next: c.next}
	if err := plan.addServer(c, request); err != nil {
		return nil, err
	}
	return plan, plan.addSkill(c, request)
}

func (p *Plan) addServer(c client, request Request) error {
	config, err := c.readConfig(request)
	if err != nil {
		return err
	}
	text, err := c.edit(config.text, request)
	if err != nil {
		return fmt.Errorf("%s was left untouched: %w", config.path, err)
	}
	if text == "" && text != config.text && config.isLink() {
		text = c.format.blank()
	}
	p.change(config, text, request)
	if request.User && !request.PinWorkspace && !request.Remove && !c.startsInProject {
		p.Notes = append(p.Notes, c.name+" may start the server outside your project, so its agent should give absolute paths. "+
			"To tie the server to one project, add --workspace FOLDER.")
	}
	return nil
}

func (p *Plan) change(f file, text string, request Request) {
	if text != f.text {
		p.Changes = append(p.Changes, Change{f, text, []string{request.Workspace, request.Folders.Home}})
	}
}

// readConfig prefers the file that has our entry already, where a client reads several.
func (c client) readConfig(request Request) (chosen file, err error) {
	for _, path := range c.place(request).configs {
		f, err := readFile(path)
		if err != nil {
			return file{}, err
		}
		if _, found, _ := c.format.command(f.text); found {
			return f, nil
		}
		if !chosen.exists {
			chosen = f
		}
	}
	return chosen, nil
}

func (c client) edit(text string, request Request) (string, error) {
	old, found, err := c.format.command(text)
	switch {
	case err != nil:
		return "", fmt.Errorf("%w; correct that, then run setup again", err)
	case found && !startsUs(old, request.Executable):
		return "", fmt.Errorf("it has a server named %q that does not start debugger-mcp; rename or delete that entry, then run setup again", serverName)
	case request.Remove && found:
		return c.format.remove(text)
	case request.Remove:
		return text, nil
	}
	argv := []string{request.Executable}
	if found {
		argv = append(argv, old[1:]...)
	}
	hasWorkspace := slices.ContainsFunc(argv, isWorkspaceFlag)
	if request.PinWorkspace && (request.User || hasWorkspace) || !request.User && !c.startsInProject {
		argv = withWorkspace(argv, request.Workspace)
	}
	if slices.Equal(argv, old) {
		return text, nil
	}
	return c.format.set(text, argv)
}

func startsUs(argv []string, executable string) bool {
	if len(argv) == 0 {
		return false
	}
	// A file in a shared project may come from another system.
	name := argv[0][strings.LastIndexAny(argv[0], `/\`)+1:]
	return argv[0] == executable || strings.HasPrefix(name, "debugger-mcp")
}

const workspaceFlag = "--workspace"

func isWorkspaceFlag(argument string) bool {
	return argument == workspaceFlag || strings.HasPrefix(argument, workspaceFlag+"=")
}

// withWorkspace keeps the other flags, which are the user's, in their order.
func withWorkspace(argv []string, workspace string) []string {
	i := slices.IndexFunc(argv, isWorkspaceFlag)
	if i < 0 {
		return append(argv, workspaceFlag, workspace)
	}
	end := i + 1
	if argv[i] == workspaceFlag {
		end = min(i+2, len(argv))
	}
	return slices.Replace(argv, i, end, workspaceFlag, workspace)
}
