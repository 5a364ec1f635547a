const vscode = require('vscode');
const { reportProgress } = require('./progress');
const { serveSteps } = require('./steps');
const { serveToolCalls } = require('./tools');

exports.activate = (context) => {
  context.subscriptions.push(serveToolCalls(process.env.HARNESS_PROGRESS), ...reportProgress(process.env.HARNESS_PROGRESS));
  if (!context.extension.packageJSON.contributes.debuggers) return; // EditorOptions.NoCodeLLDB
  context.subscriptions.push(
    serveSteps(context.subscriptions),
    vscode.debug.registerDebugAdapterDescriptorFactory('lldb', {
      // Without --port the adapter speaks DAP on stdin and stdout.
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(process.env.CODELLDB),
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory('cppdbg', {
      createDebugAdapterDescriptor: ({ configuration }) => new vscode.DebugAdapterExecutable(configuration.adapter),
    }),
  );
};
