// Wires the bridge to VS Code. Only this file and editor/ import the API, so the rest is tested without it.
import * as vscode from 'vscode';
import { showAgents } from './editor/agentsView';
import { breakpointsView, trackBreakpoints } from './editor/breakpoints';
import { launcher, resolveStarts } from './editor/launcher';
import { registerCommands } from './editor/commands';
import { registerConnectCommands } from './editor/connectAgents';
import { provideMcpServer } from './editor/mcpServer';
import { offerCodeLldb } from './editor/offerCodeLldb';
import { shareProgramOutput } from './editor/programOutput';
import { showSourceNotes } from './editor/sourceNotes';
import { showStatus } from './editor/statusBar';
import { trackSessions } from './editor/tracker';
import { Endpoint, type EndpointConfig } from './server/endpoint';
import { defaultWindowsDirectory } from './server/windowFile';
import { resolveSettings, SETTINGS_SECTION } from './settings';
import { WindowState } from './windowState';

const NAME = 'MCP Debugger Bridge';

let activeEndpoint: Endpoint | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const window = new WindowState({ breakpointsView, launcher, storage: context.workspaceState });
  // First, because a session that starts before the tracker is registered is never seen.
  context.subscriptions.push(trackSessions(window.sessions));

  const log = vscode.window.createOutputChannel(NAME, { log: true });
  const endpoint = new Endpoint(window, defaultWindowsDirectory(), log);
  activeEndpoint = endpoint;
  endpoint.onProblem.listen((message) => void vscode.window.showWarningMessage(`${NAME}: ${message}`));
  const configure = (): Promise<void> => endpoint.configure(readConfig(context));

  context.subscriptions.push(
    log,
    trackBreakpoints(window.breakpoints),
    resolveStarts(window.lifecycle),
    showStatus(endpoint, window),
    showAgents(window),
    showSourceNotes(window),
    shareProgramOutput(context.extensionPath, window.sessions, log),
    registerCommands(log),
    registerConnectCommands(context.extensionPath, endpoint, log),
    vscode.workspace.onDidGrantWorkspaceTrust(configure),
    vscode.workspace.onDidGrantWorkspaceTrust(() => offerCodeLldb(context.globalState)),
    vscode.workspace.onDidChangeWorkspaceFolders(configure),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(SETTINGS_SECTION)) await configure();
    }),
  );
  await configure();
  await provideMcpServer(context, endpoint, log);
  void offerCodeLldb(context.globalState);
  console.log(`${NAME} is now active!`);
}

export async function deactivate(): Promise<void> {
  await activeEndpoint?.close();
}

function readConfig(context: vscode.ExtensionContext): EndpointConfig {
  const section = vscode.workspace.getConfiguration(SETTINGS_SECTION);
  const folders = vscode.workspace.workspaceFolders ?? [];
  return {
    ...resolveSettings((name) => section.get(name), context.extensionMode === vscode.ExtensionMode.Development),
    folders: folders.filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => uri.fsPath),
    isTrusted: vscode.workspace.isTrusted,
  };
}
