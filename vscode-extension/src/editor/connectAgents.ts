// The palette's commands that connect an agent other than the editor's own.
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { messageOf } from '../errors';
import type { Log } from '../log';
import type { Endpoint } from '../server/endpoint';
import { bundledSidecar, installStableCopy } from '../sidecar/binary';
import { type Client, CLIENTS, runSetup, type Scope } from '../sidecar/setup';
import { SET_UP_AGENT, SHOW_LOG } from '../status';
import { OPEN_LOG } from './commands';

export function registerConnectCommands(extensionPath: string, endpoint: Endpoint, log: Log): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.commands.registerCommand(SET_UP_AGENT, () => setUpAgent(extensionPath, log)),
    vscode.commands.registerCommand('mcpDebugger.copyAddress', () => copyAddress(endpoint)),
  );
}

async function setUpAgent(extensionPath: string, log: Log): Promise<void> {
  if (!vscode.workspace.isTrusted) {
    void vscode.window.showErrorMessage('The workspace is not trusted. Trust it, then set up the agent.');
    return;
  }
  const client = await vscode.window.showQuickPick(CLIENTS, { placeHolder: 'Which agent should get the debugger?' });
  const scope = client && (await pickScope(client));
  if (!client || !scope) return;
  try {
    const sidecar = await installStableCopy(await bundledSidecar(extensionPath), homedir());
    log.info(await runSetup(sidecar, client, scope));
    void offerLog(vscode.window.showInformationMessage(`${client.label} is set up. Restart it to load the tools.`, OPEN_LOG));
  } catch (error) {
    const message = `Could not set up ${client.label}: ${messageOf(error)}`;
    log.error(message);
    void offerLog(vscode.window.showErrorMessage(message, OPEN_LOG));
  }
}

function pickScope(client: Client): Thenable<Scope | undefined> {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  const projects = client.isUserOnly ? [] : folders.map((folder) => ({ label: 'This project', description: folder, folder }));
  const user = { label: 'All my projects', folder: undefined };
  return vscode.window.showQuickPick([...projects, user], { placeHolder: `Where should ${client.label} have it?` });
}

async function copyAddress({ urlWithToken }: Endpoint): Promise<void> {
  if (urlWithToken === undefined) {
    void offerLog(vscode.window.showErrorMessage('This window is not listening, so it has no address. The log says why.', OPEN_LOG));
    return;
  }
  await vscode.env.clipboard.writeText(urlWithToken);
  void vscode.window.showInformationMessage('Copied the address. Whoever has it can run code as you, until this window reloads.');
}

async function offerLog(choice: Thenable<string | undefined>): Promise<void> {
  if ((await choice) === OPEN_LOG) await vscode.commands.executeCommand(SHOW_LOG);
}
