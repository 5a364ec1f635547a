import * as vscode from 'vscode';
import type { Endpoint } from '../server/endpoint';

/** Shows whether the window listens, and how many agents are connected. A click runs `command`. */
export function showStatus(endpoint: Endpoint, command: string): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right);
  item.name = 'MCP Debugger Bridge';
  item.command = command;
  endpoint.onStatus.listen((status) => {
    if ('offBecause' in status) {
      item.text = '$(debug-disconnect) MCP off';
      item.tooltip = `MCP Debugger Bridge is not listening. ${status.offBecause}`;
    } else {
      item.text = `$(plug) MCP :${status.port} · ${status.clients} ${status.clients === 1 ? 'agent' : 'agents'}`;
      item.tooltip = `MCP Debugger Bridge is listening on port ${status.port}. Click to see what agents asked.`;
    }
    item.show();
  });
  return item;
}
