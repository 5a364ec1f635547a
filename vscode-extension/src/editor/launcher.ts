import * as vscode from 'vscode';
import { splitStartId } from '../debug/configuration';
import type { Lifecycle } from '../debug/lifecycle';
import type { Launcher } from '../host';

interface Manifest {
  contributes?: { debuggers?: { type?: string }[] };
}

export const launcher: Launcher = {
  hasDebugger: (debugType) =>
    vscode.extensions.all.some(({ packageJSON }) => {
      const debuggers = (packageJSON as Manifest).contributes?.debuggers;
      return Array.isArray(debuggers) && debuggers.some(({ type }) => type === debugType);
    }),

  start(path, configuration) {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const folder = folders.find(({ uri }) => uri.fsPath === path) ?? folders[0];
    return vscode.debug.startDebugging(folder, configuration as vscode.DebugConfiguration, { suppressSaveBeforeStart: true });
  },
};

/** Lets the lifecycle follow its starts through VS Code. */
export function resolveStarts(lifecycle: Lifecycle): vscode.Disposable {
  return vscode.Disposable.from(
    // Providers for '*' run last, at each of the two stages.
    vscode.debug.registerDebugConfigurationProvider('*', {
      resolveDebugConfiguration: (_folder, configuration) => lifecycle.prepare(configuration) as vscode.DebugConfiguration,
      resolveDebugConfigurationWithSubstitutedVariables: (_folder, configuration) =>
        lifecycle.resolve(configuration) as vscode.DebugConfiguration | undefined,
    }),
    vscode.debug.onDidTerminateDebugSession(({ configuration }) => {
      const { startId } = splitStartId(configuration);
      if (startId !== undefined) lifecycle.sessionTerminated(startId);
    }),
  );
}
