// Where the output of the person's own CodeLLDB sessions goes, so that agents can read it.
import * as vscode from 'vscode';
import type { SessionRegistry } from '../debug/registry';
import { TerminalCopy } from '../debug/terminalCopy';
import { messageOf } from '../errors';
import type { Log } from '../log';
import { SETTINGS_SECTION } from '../settings';
import { bundledSidecar } from '../sidecar/binary';
import { USE_DEBUG_CONSOLE } from '../status';

const SETTING = 'programOutput';

export function shareProgramOutput(extensionPath: string, sessions: SessionRegistry, log: Log): vscode.Disposable {
  const settings = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration(SETTINGS_SECTION);
  let relay: string | undefined;
  // It needs a pseudo-terminal. Without it, the Agents view offers the Debug Console.
  const relayFound = process.platform === 'win32' ? Promise.resolve() : bundledSidecar(extensionPath).then((path) => void (relay = path), () => undefined);
  sessions.onBegin.listen((session) => {
    session.onTerminal.listen((request) => {
      if (relay === undefined || settings().get(SETTING) !== 'terminal' || settings().inspect(SETTING)?.globalValue === 'private') return;
      try {
        session.terminalCopy = TerminalCopy.of(request, relay, (output) => session.handleOutput({ category: 'stdout', output }));
      } catch (error) {
        log.warn(`Agents cannot read this run's output: ${messageOf(error)}`);
      }
    });
    session.onEnded.listen(() => session.terminalCopy?.stopListening());
  });
  return vscode.Disposable.from(
    vscode.debug.registerDebugConfigurationProvider('lldb', {
      async resolveDebugConfigurationWithSubstitutedVariables(_folder, configuration) {
        await relayFound;
        return configuration.request === 'launch' && settings().get(SETTING) === 'debugConsole' ? { ...configuration, terminal: 'console' } : configuration;
      },
    }),
    vscode.commands.registerCommand(USE_DEBUG_CONSOLE, async () => {
      const scope = vscode.workspace.workspaceFolders ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global;
      await settings().update(SETTING, 'debugConsole', scope);
      void vscode.window.showInformationMessage('From the next run, programs write to the Debug Console, where agents can read them. The setting mcpDebugger.programOutput undoes this.');
    }),
  );
}
