package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

var withEditorAgent = harness.Settings{"chat.disableAIFeatures": false}

func TestInstalledVSIXServesTheEditorsOwnAgent(t *testing.T) {
	person := harness.MustStartEditor(t, harness.EditorOptions{Settings: withEditorAgent})
	start := buildConfigExample(t, person.Folder)
	mustFindConfigBug(t, person.CallEditorTool("start_debugging", start), "editor")
	person.AwaitOutput(bridgeChannel, " asked script ")
	mustNotSay(t, person.OutputChannel(bridgeChannel), `\"op\"`)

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

func TestInstalledVSIXWaitsForTrustAndOffersCodeLLDBOnce(t *testing.T) {
	const offer = "needs the CodeLLDB extension"
	person := harness.MustStartEditor(t, harness.EditorOptions{Settings: withEditorAgent, WorkspaceTrust: true, NoCodeLLDB: true})
	person.AwaitText(harness.StatusBar, "MCP off")
	if tools := person.EditorTools(); tools != "" {
		t.Fatalf("an untrusted workspace has tools:\n%s", tools)
	}
	person.Trust()
	person.AwaitText(harness.Notifications, offer)
	person.Click(".notification-toast .monaco-button", "Install CodeLLDB")
	person.AwaitText(harness.Notifications, "Could not install CodeLLDB") // this editor has no marketplace
	mustSay(t, person.CallEditorTool("debugger_getState", harness.Args{}), `"state":"none"`)

	person.Reload()
	person.RunCommand("MCP Debugger Bridge: Copy WebSocket Address") // runs only once activation is over
	person.AwaitText(harness.Notifications, "Copied the address")
	mustNotSay(t, strings.Join(person.Texts(harness.Notifications), "\n"), offer)
}
