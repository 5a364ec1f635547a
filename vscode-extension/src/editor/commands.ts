import * as vscode from 'vscode';
import type { Access } from '../protocol.gen';
import { SETTINGS_SECTION } from '../settings';
import { GIVE_FULL_ACCESS, OFFER_FULL_ACCESS, RESTRICT_TO_INSPECT, SHOW_LOG } from '../status';

const RESTORE = 'Restore Full Access';
export const OPEN_LOG = 'Show Log';

/** The commands of the palette and the status bar. */
export function registerCommands(log: vscode.OutputChannel): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.commands.registerCommand(SHOW_LOG, () => log.show()),
    vscode.commands.registerCommand(RESTRICT_TO_INSPECT, () => setAccess('inspect')),
    vscode.commands.registerCommand(GIVE_FULL_ACCESS, () => setAccess('full')),
    vscode.commands.registerCommand(OFFER_FULL_ACCESS, async () => {
      const question = 'Let agents start and resume programs, set breakpoints and run code?';
      const choice = await vscode.window.showInformationMessage(question, RESTORE, OPEN_LOG);
      if (choice === RESTORE) await setAccess('full');
      if (choice === OPEN_LOG) log.show();
    }),
  );
}

async function setAccess(access: Access): Promise<void> {
  await vscode.workspace.getConfiguration(SETTINGS_SECTION).update('access', access, vscode.ConfigurationTarget.Global);
}
