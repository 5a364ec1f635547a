// The baseline of a step in the editor: its four requests, sent and timed inside an extension.
// The other end is e2e/cmd/bench/editor.go.
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const readline = require('node:readline');
const vscode = require('vscode');

let threadId;
let onStop = () => {};

function onDidSendMessage({ event, body }) {
  if (event !== 'stopped') return;
  threadId = body.threadId;
  onStop();
}

async function step() {
  const session = vscode.debug.activeDebugSession;
  const began = process.hrtime.bigint();
  await Promise.all([new Promise((resolve) => (onStop = resolve)), session.customRequest('next', { threadId })]);
  const { stackFrames } = await session.customRequest('stackTrace', { threadId, levels: 20 });
  const { scopes } = await session.customRequest('scopes', { frameId: stackFrames[0].id });
  const { variables } = await session.customRequest('variables', { variablesReference: scopes[0].variablesReference });
  return { nanoseconds: Number(process.hrtime.bigint() - began), line: stackFrames[0].line, variables };
}

// Run the command before the session starts. Each line sent to ~/steps.sock is then one step.
exports.serveSteps = (subscriptions) =>
  vscode.commands.registerCommand('harness.serveSteps', () => {
    const server = net.createServer((socket) => {
      readline.createInterface(socket).on('line', async () => {
        socket.write(JSON.stringify(await step().catch((error) => ({ error: String(error) }))));
      });
    });
    subscriptions.push(
      vscode.debug.registerDebugAdapterTrackerFactory('lldb', { createDebugAdapterTracker: () => ({ onDidSendMessage }) }),
      new vscode.Disposable(() => server.close()),
    );
    server.listen(path.join(os.homedir(), 'steps.sock'));
  });
