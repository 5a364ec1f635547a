// Runs the adapter as CodeLLDB's extension does: it connects back to us, and VS Code sees neither
// its process nor its socket. So nothing is reported when it dies, or sends garbage.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const vscode = require('vscode');

const HEADER = /Content-Length: (\d+)[^]*?\r\n\r\n/;
const HEADER_BYTES = 1024;

function readMessages(socket, deliver) {
  let chunks = [];
  let missing = 0;
  socket.on('data', (chunk) => {
    chunks.push(chunk);
    missing -= chunk.length;
    if (missing > 0) return;
    let unread = Buffer.concat(chunks);
    for (let header; (header = HEADER.exec(unread.toString('latin1', 0, HEADER_BYTES))); ) {
      const start = header.index + header[0].length;
      const end = start + Number(header[1]);
      missing = end - unread.length;
      if (missing > 0) break;
      try {
        deliver(JSON.parse(unread.toString('utf8', start, end)));
      } catch (error) {
        console.log(`A message of the adapter is dropped: ${error}`);
      }
      unread = unread.subarray(end);
    }
    chunks = [unread];
  });
}

function connectionOver(socket) {
  const messages = new vscode.EventEmitter();
  socket.on('error', () => {});
  readMessages(socket, (message) => messages.fire(message));
  return {
    onDidSendMessage: messages.event,
    handleMessage(message) {
      const text = JSON.stringify(message);
      socket.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
    },
    dispose: () => socket.destroy(),
  };
}

exports.startAdapter = async ({ configuration, workspaceFolder }) => {
  const { sourceLanguages } = configuration;
  delete configuration.sourceLanguages;
  const env = { ...process.env, PYTHONPATH: undefined, PYTHONHOME: undefined, ...vscode.workspace.getConfiguration('lldb', workspaceFolder).get('adapterEnv') };
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const args = ['--connect', String(server.address().port), '--settings', JSON.stringify({ sourceLanguages })];
  spawn(process.env.CODELLDB, args, { env, cwd: workspaceFolder?.uri.fsPath, stdio: 'ignore' });
  const [socket] = await once(server, 'connection');
  server.close();
  return new vscode.DebugAdapterInlineImplementation(connectionOver(socket));
};
