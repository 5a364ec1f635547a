package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func TestInstalledVSIXServesTheEditorsOwnAgent(t *testing.T) {
	person := harness.MustStartEditor(t, harness.EditorOptions{Settings: harness.Settings{"chat.disableAIFeatures": false}})
	start := buildConfigExample(t, person.Folder)
	mustFindConfigBug(t, person.CallEditorTool("start_debugging", start), "editor")
	person.AwaitOutput(bridgeChannel, `": Started `)
	mustNotSay(t, person.OutputChannel(bridgeChannel), "script", "executeLldbCommand")

	// The port and the token are new after a reload.
	person.Reload()
	mustFindConfigBug(t, person.CallEditorTool("start_debugging", start), "editor")
	mustSay(t, person.CallEditorTool("stop_debugging", harness.Args{}), "ended")

	const choice = ".quick-input-list .label-name"
	person.RunCommand("MCP Debugger Bridge: Set Up Another Agent...")
	person.Click(choice, "Claude Code")
	person.Click(choice, "This project")
	person.AwaitText(harness.Notifications, "Claude Code is set up")
	registered, err := os.ReadFile(filepath.Join(person.Folder, ".mcp.json"))
	noError(t, err)
	stable := filepath.Join(person.Editor.Home, ".debugger-mcp", "bin", "debugger-mcp")
	mustSay(t, string(registered), stable)

	person.RunCommand("MCP Debugger Bridge: Copy WebSocket Address")
	person.AwaitText(harness.Notifications, "Copied the address")
	address := runIn(t, person.Folder, []string{"HOME=" + person.Editor.Home, "DEBUGGERMCP_URL="}, stable, "url")
	person.RunCommand("File: New Untitled Text File")
	person.AwaitText(".tabs-container .tab.active", "Untitled")
	noError(t, person.Press("v", chromedp.ModifierCtrl))
	person.AwaitText(".part.editor .view-lines", strings.TrimSpace(address))

	report, _ := runSidecar(t, harness.AgentOptions{Binary: stable, Home: person.Editor.Home, Dir: person.Folder, Flags: []string{"doctor"}})
	mustSay(t, report, "ok    "+person.Folder+" ("+person.WindowFile().URL+")")
}
