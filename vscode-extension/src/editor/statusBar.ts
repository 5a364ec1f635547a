import * as vscode from 'vscode';
import type { Endpoint, Status } from '../server/endpoint';
import { describeStatus } from '../status';
import type { WindowState } from '../windowState';

/** Shows whether the window listens, how many agents are connected, and whether one is driving. */
export function showStatus(endpoint: Endpoint, window: WindowState): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right);
  item.name = 'MCP Debugger Bridge';
  let status: Status | undefined;
  const refresh = (): void => {
    if (!status) return;
    const { text, tooltip, command, isWarning } = describeStatus(status, window.snapshot.access, window.driving.isAgentDriving);
    item.text = text;
    item.tooltip = tooltip;
    item.command = command;
    item.backgroundColor = isWarning ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.show();
  };
  // onStatus also fires after each change of the settings, which covers access.
  endpoint.onStatus.listen((latest) => {
    status = latest;
    refresh();
  });
  window.driving.onChanged.listen(refresh);
  return item;
}
