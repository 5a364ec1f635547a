// The Agents view. Labels and tooltips are plain strings, which VS Code never reads as Markdown.
import * as vscode from 'vscode';
import type { Call } from '../agents/history';
import { type CallRow, changedRows, childrenOf, type Row, rowsOf } from '../agents/rows';
import type { Place, PointKind } from '../protocol.gen';
import { USE_DEBUG_CONSOLE } from '../status';
import type { WindowState } from '../windowState';
import { batched } from './batched';

/** As in package.json. */
const VIEW = 'mcpDebugger.agents';
const OPEN_REPLY = 'mcpDebugger.openReply';
const REPLY_SCHEME = 'mcp-debugger-reply';

type Look = Omit<vscode.TreeItem, 'id'>;

const POINT_ICONS: Record<PointKind, string> = {
  breakpoint: 'debug-breakpoint',
  logpoint: 'debug-breakpoint-log',
  watchpoint: 'debug-breakpoint-data',
  trace: 'pulse',
};

export function showAgents(window: WindowState): vscode.Disposable {
  let roots: Row[] = [];
  let rows = new Map<string, Row>();
  const changed = new vscode.EventEmitter<string[] | undefined>();
  // The elements are the rows' ids, as VS Code keeps those that it has been given.
  const view = vscode.window.createTreeView<string>(VIEW, {
    manageCheckboxStateManually: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (id) => (id === undefined ? roots : [rows.get(id) ?? []].flat().flatMap(childrenOf)).map((row) => row.id),
      getTreeItem: (id) => {
        const row = rows.get(id);
        return Object.assign(new vscode.TreeItem(''), row && itemOf(row), { id });
      },
    },
  });
  window.onAgentsChanged.listen(
    batched(() => {
      const before = roots;
      roots = rowsOf(window);
      rows = new Map(roots.flatMap(withDescendants).map((row) => [row.id, row]));
      const ids = changedRows(before, roots);
      if (ids?.length !== 0) changed.fire(ids);
    }),
  );
  window.onAgentsChanged.fire();
  const onRow = (command: string, act: (row: Row) => unknown): vscode.Disposable =>
    vscode.commands.registerCommand(command, (id: string) => {
      const row = rows.get(id);
      return row && act(row);
    });
  return vscode.Disposable.from(
    view,
    changed,
    view.onDidChangeCheckboxState(({ items }) => {
      for (const [id, state] of items) {
        const row = rows.get(id);
        if (row?.kind === 'point') row.setEnabled(state === vscode.TreeItemCheckboxState.Checked);
      }
    }),
    vscode.workspace.registerTextDocumentContentProvider(REPLY_SCHEME, {
      provideTextDocumentContent: ({ query }) => window.history.find(query)?.reply ?? 'This reply is no longer kept.',
    }),
    onRow(OPEN_REPLY, (row) => row.kind === 'call' && openReply(row.call)),
    onRow('mcpDebugger.cancelCall', (row) => row.kind === 'call' && row.cancel()),
    onRow('mcpDebugger.removePoint', (row) => row.kind === 'point' && row.remove()),
    onRow('mcpDebugger.endSession', (row) => row.kind === 'session' && row.end()),
    vscode.commands.registerCommand('mcpDebugger.clearHistory', () => window.history.clear()),
  );
}

function withDescendants(row: Row): Row[] {
  return [row, ...childrenOf(row).flatMap(withDescendants)];
}

async function openReply({ call, key }: Call): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.from({ scheme: REPLY_SCHEME, path: `Reply ${call}.txt`, query: key }));
}

function itemOf(row: Row): Look {
  switch (row.kind) {
    case 'agent':
      return {
        label: row.name,
        description: row.isConnected ? undefined : 'not connected',
        iconPath: new vscode.ThemeIcon('hubot'),
        collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      };
    case 'history':
      return { label: 'Calls', collapsibleState: vscode.TreeItemCollapsibleState.Expanded };
    case 'point':
      return {
        label: row.text,
        tooltip: row.text,
        contextValue: 'point',
        iconPath: icon(POINT_ICONS[row.pointKind], row.enabled ? 'debugIcon.breakpointForeground' : 'debugIcon.breakpointDisabledForeground'),
        checkboxState: row.enabled ? vscode.TreeItemCheckboxState.Checked : vscode.TreeItemCheckboxState.Unchecked,
        command: row.place && goTo(row.place),
      };
    case 'session':
      return {
        label: row.session.text,
        description: row.session.state === 'stopped' ? 'paused' : row.session.state,
        tooltip: `${row.session.text}. It runs outside VS Code${row.session.isSecondRun ? ", and repeats the program's side effects" : ''}.`,
        contextValue: 'session',
        iconPath: new vscode.ThemeIcon(row.session.isSecondRun ? 'debug-rerun' : 'bug'),
      };
    case 'call':
      return callItem(row);
    case 'unreadableOutput':
      return {
        label: 'Let agents read the next run’s output',
        tooltip: 'Agents cannot read this terminal. Click to send programs’ output to the Debug Console in this workspace.',
        iconPath: icon('warning', 'list.warningForeground'),
        command: { title: 'Use the Debug Console', command: USE_DEBUG_CONSOLE },
      };
  }
}

function callItem(row: CallRow): Look {
  const { text, state, place } = row.call;
  const opening = place ? goTo(place) : { title: 'Open Reply', command: OPEN_REPLY, arguments: [row.id] };
  return { label: text, tooltip: text, contextValue: state === 'running' ? 'runningCall' : 'call', iconPath: callIcon(row.call), command: state === 'running' ? undefined : opening };
}

function callIcon({ state }: Call): vscode.ThemeIcon {
  if (state === 'running') return new vscode.ThemeIcon('loading~spin');
  return state === 'failed' ? icon('error', 'list.errorForeground') : icon('check', 'descriptionForeground');
}

function icon(name: string, colour: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, new vscode.ThemeColor(colour));
}

function goTo({ path, line }: Place): vscode.Command {
  const start = new vscode.Position(Math.max(line, 1) - 1, 0);
  return { title: 'Go to Line', command: 'vscode.open', arguments: [vscode.Uri.file(path), { selection: new vscode.Range(start, start) }] };
}
