package setup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// A place is where a client keeps its servers and skills, in one scope.
type place struct {
	// configs are the names that the file may have. The first that exists is used, else the last.
	configs []string
	skills  string // empty if the client reads none from disk
}

func at(config, skills string) place { return place{[]string{config}, skills} }

type client struct {
	name    string
	format  format
	project place // relative to the workspace; zero if the client has no such scope
	user    place
	// startsInProject is set if the server can tell the project without --workspace.
	startsInProject bool
	next            string // what the user does after setup
}

// Folders are the user's own, under which clients keep their settings.
type Folders struct {
	Home   string
	Config string // as from os.UserConfigDir
}

func clients(f Folders) []client {
	join := filepath.Join
	common := jsonFormat{section: "mcpServers"}
	xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), join(f.Home, ".config"))
	claude := os.Getenv("CLAUDE_CONFIG_DIR")
	codex := cmp.Or(os.Getenv("CODEX_HOME"), join(f.Home, ".codex"))
	vscode := join(f.Config, "Code", "User")
	zed := cmp.Or(map[string]string{"darwin": join(f.Home, ".config", "zed"), "windows": join(f.Config, "Zed")}[runtime.GOOS], join(xdg, "zed"))
	return []client{{
		name: "claude-code", format: common, startsInProject: true,
		project: at(".mcp.json", ".claude/skills"),
		user:    at(join(cmp.Or(claude, f.Home), ".claude.json"), join(cmp.Or(claude, join(f.Home, ".claude")), "skills")),
		next:    "Start Claude Code, trust the folder and approve the server if it asks. Then `claude mcp list` checks the connection.",
	}, {
		name: "claude-desktop", format: common,
		user: at(join(f.Config, "Claude", "claude_desktop_config.json"), ""),
		next: "Quit Claude Desktop and start it again.",
	}, {
		name: "vscode", format: jsonFormat{section: "servers", kind: "stdio"}, startsInProject: true,
		project: at(".vscode/mcp.json", ".agents/skills"),
		user:    at(join(vscode, "mcp.json"), join(f.Home, ".copilot", "skills")),
		next:    `In VS Code, run "MCP: List Servers" and start it.`,
	}, {
		name: "cursor", format: common,
		project: at(".cursor/mcp.json", ".cursor/skills"),
		user:    at(join(f.Home, ".cursor", "mcp.json"), join(f.Home, ".cursor", "skills")),
		next:    "Turn the server on in Cursor's MCP settings.",
	}, {
		name: "codex", format: tomlFormat{},
		project: at(".codex/config.toml", ".agents/skills"),
		user:    at(join(codex, "config.toml"), join(codex, "skills")),
		next:    "Start Codex. It reads a project's servers only once you trust the folder.",
	}, {
		name: "opencode", format: jsonFormat{section: "mcp", kind: "local", commandIsList: true},
		project: place{[]string{"opencode.jsonc", "opencode.json"}, ".agents/skills"},
		user:    place{[]string{join(xdg, "opencode", "opencode.jsonc"), join(xdg, "opencode", "opencode.json")}, join(xdg, "opencode", "skills")},
		next:    "Start OpenCode. `opencode mcp list` checks the connection.",
	}, {
		name: "cline", format: common,
		user: at(join(f.Home, ".cline", "data", "settings", "cline_mcp_settings.json"), join(f.Home, ".cline", "skills")),
		next: "Start Cline again.",
	}, {
		name: "roo", format: common, startsInProject: true,
		project: at(".roo/mcp.json", ".roo/skills"),
		user:    at(join(vscode, "globalStorage", "rooveterinaryinc.roo-cline", "settings", "mcp_settings.json"), join(f.Home, ".roo", "skills")),
		next:    "Look for the server in Roo's MCP view.",
	}, {
		name: "gemini", format: common, startsInProject: true,
		project: at(".gemini/settings.json", ".gemini/skills"),
		user:    at(join(f.Home, ".gemini", "settings.json"), join(f.Home, ".gemini", "skills")),
		next:    "Start Gemini CLI, which runs servers only in a folder that you trust. `gemini mcp list` checks the connection.",
	}, {
		name: "zed", format: jsonFormat{section: "context_servers"},
		project: at(".zed/settings.json", ""),
		user:    at(join(zed, "settings.json"), ""),
		next:    "Look for the server in the settings of Zed's agent panel.",
	}}
}

// ClientNames lists the clients that can be set up.
func ClientNames() (names []string) {
	for _, c := range clients(Folders{}) {
		names = append(names, c.name)
	}
	return names
}

func findClient(name string, folders Folders) (client, error) {
	for _, c := range clients(folders) {
		if c.name == name {
			return c, nil
		}
	}
	return client{}, fmt.Errorf("%q is not a client that setup knows; choose one of %s", name, strings.Join(ClientNames(), ", "))
}

// place returns the client's absolute paths in the scope that is asked for.
func (c client) place(request Request) place {
	if request.User {
		return c.user
	}
	var p place
	for _, config := range c.project.configs {
		p.configs = append(p.configs, filepath.Join(request.Workspace, config))
	}
	if c.project.skills != "" {
		p.skills = filepath.Join(request.Workspace, c.project.skills)
	}
	return p
}
