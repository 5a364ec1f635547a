package harness

import (
	"encoding/json"
	"errors"
	"os"
)

// EditorTools starts the MCP servers that VS Code knows of, and returns its
// names for their tools, one a line. It needs chat.disableAIFeatures to be false.
func (p *Person) EditorTools() string {
	p.t.Helper()
	return p.CallEditorTool("", nil)
}

// CallEditorTool calls a tool as the editor's own agent does, and allows the call when VS Code asks.
func (p *Person) CallEditorTool(tool string, args Args) string {
	p.t.Helper()
	file := p.editor.path("progress", "tool")
	check(p.t, os.RemoveAll(file+".reply"))
	check(p.t, writeJSON(file+".request", Args{"tool": tool, "input": patiently(tool, args)}))
	p.RunCommand("Harness: Call Tool")
	var reply Reply
	check(p.t, Await(p.tab, "VS Code to list and call "+tool, func() error {
		if dialogs := p.Texts(".monaco-dialog-box"); len(dialogs) > 0 {
			return errors.Join(errors.New(dialogs[0]), p.click(".monaco-dialog-box .monaco-button", "Yes"))
		}
		data, err := os.ReadFile(file + ".reply")
		if err != nil {
			return err
		}
		return json.Unmarshal(data, &reply)
	}))
	if reply.IsError {
		p.t.Fatalf("calling %q through VS Code: %s", tool, reply.Text)
	}
	return reply.Text
}
