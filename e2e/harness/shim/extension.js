const vscode = require('vscode');
const { reportProgress } = require('./progress');

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory('lldb', {
      // Without --port the adapter speaks DAP on stdin and stdout.
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(process.env.CODELLDB),
    }),
    ...reportProgress(process.env.HARNESS_PROGRESS),
  );
};
