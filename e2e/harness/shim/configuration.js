// Changes a launch configuration as CodeLLDB's extension does, for the settings in package.json.
const { execFile } = require('node:child_process');
const { promisify } = require('node:util');
const vscode = require('vscode');

const MERGED_LISTS = ['initCommands', 'preRunCommands', 'postRunCommands', 'sourceLanguages'];

function adapterSettings(folder) {
  const settings = vscode.workspace.getConfiguration('lldb', folder);
  return { showDisassembly: settings.get('showDisassembly'), consoleMode: settings.get('consoleMode') };
}

// It takes only commands that build one executable, and that do not run it.
async function build(folder, cargo) {
  const args = [...(cargo.args ?? cargo), '--message-format=json'];
  const { stdout } = await promisify(execFile)('cargo', args, { cwd: cargo.cwd ?? folder.uri.fsPath });
  const messages = stdout.trim().split('\n');
  return messages.map((line) => JSON.parse(line).executable).findLast(Boolean);
}

exports.configurationProvider = {
  resolveDebugConfiguration(folder, configuration) {
    const defaults = vscode.workspace.getConfiguration('lldb.launch', folder);
    for (const key of MERGED_LISTS) {
      if (defaults.get(key).length > 0) configuration[key] = [...(configuration[key] ?? []), ...defaults.get(key)];
    }
    return { relativePathBase: folder?.uri.fsPath, ...configuration, _adapterSettings: adapterSettings(folder) };
  },

  async resolveDebugConfigurationWithSubstitutedVariables(folder, { cargo, ...configuration }) {
    if (!cargo) return configuration;
    return { ...configuration, program: await build(folder, cargo), sourceLanguages: [...(configuration.sourceLanguages ?? []), 'rust'] };
  },
};

exports.passOnSettings = (change) => {
  const session = vscode.debug.activeDebugSession;
  if (session?.type !== 'lldb' || !change.affectsConfiguration('lldb')) return;
  session.customRequest('_adapterSettings', adapterSettings(session.workspaceFolder));
};
