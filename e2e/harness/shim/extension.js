const vscode = require('vscode');
const { startAdapter } = require('./adapter');
const { configurationProvider, passOnSettings } = require('./configuration');
const { reportProgress } = require('./progress');
const { serveSteps } = require('./steps');
const { serveToolCalls } = require('./tools');

exports.activate = ({ subscriptions, extension }) => {
  subscriptions.push(
    serveToolCalls(process.env.HARNESS_PROGRESS),
    ...reportProgress(process.env.HARNESS_PROGRESS),
    serveSteps(subscriptions),
    vscode.debug.registerDebugAdapterDescriptorFactory('cppdbg', {
      createDebugAdapterDescriptor: ({ configuration }) => new vscode.DebugAdapterExecutable(configuration.adapter),
    }),
  );
  // The harness takes this type out for the real extension, and for EditorOptions.NoCodeLLDB.
  if (!extension.packageJSON.contributes.debuggers.some(({ type }) => type === 'lldb')) return;
  subscriptions.push(
    vscode.debug.registerDebugConfigurationProvider('lldb', configurationProvider),
    vscode.debug.registerDebugAdapterDescriptorFactory('lldb', { createDebugAdapterDescriptor: startAdapter }),
    vscode.workspace.onDidChangeConfiguration(passOnSettings),
  );
};
