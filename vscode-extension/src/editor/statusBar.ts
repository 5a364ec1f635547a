import * as vscode from 'vscode';
import type { Endpoint, Status } from '../server/endpoint';
import { describeMenu, describeStatus, SHOW_MENU } from '../status';
import type { WindowState } from '../windowState';

/** Shows whether the window listens, how many agents are connected, and whether one is driving. */
export function showStatus(endpoint: Endpoint, window: WindowState): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right);
  item.name = 'MCP Debugger Bridge';
  item.command = SHOW_MENU;
  let status: Status = { offBecause: 'It is starting.' };
  // onStatus also fires after each change of the settings, which covers access.
  endpoint.onStatus.listen((latest) => {
    status = latest;
    refresh();
  });
  const refresh = (): void => {
    const { text, tooltip, isWarning } = describeStatus(status, window.snapshot.access, window.driving.isAgentDriving);
    item.text = text;
    item.tooltip = tooltip;
    item.backgroundColor = isWarning ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.show();
  };
  window.driving.onChanged.listen(refresh);
  return vscode.Disposable.from(
    item,
    vscode.commands.registerCommand(SHOW_MENU, async () => {
      const { heading, items } = describeMenu(status, window.snapshot.access);
      const choice = await vscode.window.showQuickPick(items, { title: 'MCP Debugger Bridge', placeHolder: heading });
      if (choice) await vscode.commands.executeCommand(choice.command);
    }),
  );
}
