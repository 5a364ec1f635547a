// Plays the editor's own agent: it reaches MCP servers only through VS Code. The other end is editoragent.go.
const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: delay } = require('node:timers/promises');
const vscode = require('vscode');

const POLL_MS = 200;

// VS Code puts a prefix for the server before each tool's name.
const mcpTools = () => vscode.lm.tools.map(({ name }) => name).filter((name) => name.startsWith('mcp_'));

const startServers = () => vscode.commands.executeCommand('workbench.mcp.startServer', '*', { waitForLiveTools: true });

// VS Code collects a provider's servers, and then tells extensions of their tools,
// each after a delay and with no event. The caller limits this wait.
async function awaitTool(tool) {
  for (;;) {
    await startServers();
    const name = mcpTools().find((candidate) => candidate.endsWith(`_${tool}`));
    if (name) return name;
    await delay(POLL_MS);
  }
}

async function serve({ tool, input }) {
  if (!tool) return startServers().then(() => mcpTools().join('\n'));
  const { content } = await vscode.lm.invokeTool(await awaitTool(tool), { input, toolInvocationToken: undefined });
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
