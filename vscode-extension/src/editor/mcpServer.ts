// Offers the bundled sidecar to the editor's own agent.
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { messageOf } from '../errors';
import type { Log } from '../log';
import type { Endpoint } from '../server/endpoint';
import { bundledSidecar, refreshStableCopy } from '../sidecar/binary';

/** As in package.json. */
const PROVIDER = 'mcpDebugger.sidecar';
/** VS Code makes the tools' prefix from it, so it is short. */
const LABEL = 'debugger';

export async function provideMcpServer(context: vscode.ExtensionContext, endpoint: Endpoint, log: Log): Promise<void> {
  let sidecar: string;
  try {
    sidecar = await bundledSidecar(context.extensionPath);
  } catch (error) {
    log.warn(`The editor's own agent gets no tools: ${messageOf(error)}.`);
    return;
  }
  refreshStableCopy(sidecar, homedir()).catch((error: unknown) => {
    log.warn(`Other agents keep the older debugger-mcp: ${messageOf(error)}. Close them, then reload the window.`);
  });

  const { version } = context.extension.packageJSON as { version: string };
  // Nothing listens in an untrusted workspace, so nothing is offered there.
  const definitions = (): vscode.McpStdioServerDefinition[] => {
    if (endpoint.url === undefined) return [];
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
    return [new vscode.McpStdioServerDefinition(LABEL, sidecar, ['--workspace', folder], { DEBUGGERMCP_URL: endpoint.url }, version)];
  };

  const changed = new vscode.EventEmitter<void>();
  let offered = JSON.stringify(definitions());
  endpoint.onStatus.listen(() => {
    const before = offered;
    offered = JSON.stringify(definitions());
    if (offered !== before) changed.fire();
  });
  context.subscriptions.push(
    changed,
    vscode.lm.registerMcpServerDefinitionProvider(PROVIDER, {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: definitions,
      // VS Code stores definitions on disk and across reloads, so the token is added only at each start.
      resolveMcpServerDefinition: () => {
        const [current] = definitions();
        if (current) current.env = { DEBUGGERMCP_URL: endpoint.urlWithToken ?? null };
        return current;
      },
    }),
  );
}
