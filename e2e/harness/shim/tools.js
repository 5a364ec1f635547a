// Plays the editor's own agent: it reaches MCP servers only through VS Code. The other end is editoragent.go.
const fs = require('node:fs');
const path = require('node:path');
const vscode = require('vscode');

// VS Code puts a prefix for the server before each tool's name.
const mcpTools = () => vscode.lm.tools.map(({ name }) => name).filter((name) => name.startsWith('mcp_'));

async function serve({ tool, input }) {
  await vscode.commands.executeCommand('workbench.mcp.startServer', '*', { waitForLiveTools: true });
  if (!tool) return mcpTools().join('\n');
  const name = mcpTools().find((candidate) => candidate.endsWith(`_${tool}`));
  if (!name) throw new Error(`VS Code has no tool ${tool}, only [${mcpTools().join(', ')}]`);
  const { content } = await vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined });
  return content.map(({ value }) => value).join('');
}

exports.serveToolCalls = (directory) =>
  vscode.commands.registerCommand('harness.callTool', async () => {
    const file = path.join(directory, 'tool');
    const reply = await serve(JSON.parse(fs.readFileSync(`${file}.request`, 'utf8'))).then(
      (text) => ({ text }),
      (error) => ({ text: String(error), isError: true }),
    );
    fs.writeFileSync(`${file}.draft`, JSON.stringify(reply));
    fs.renameSync(`${file}.draft`, `${file}.reply`);
  });
