import * as vscode from 'vscode';
import type { BreakpointStore } from '../breakpoints/store';
import type { BreakpointsView, ListedBreakpoint, WantedBreakpoint } from '../host';

export const breakpointsView: BreakpointsView = {
  list: () => vscode.debug.breakpoints.map(describe),

  add(wanted) {
    const breakpoints = wanted.map(create);
    vscode.debug.addBreakpoints(breakpoints);
    return breakpoints.map(({ id }) => id);
  },

  remove(ids) {
    const named = new Set(ids);
    vscode.debug.removeBreakpoints(vscode.debug.breakpoints.filter(({ id }) => named.has(id)));
  },
};

/** Keeps the store in sync with the Breakpoints view. */
export function trackBreakpoints(store: BreakpointStore): vscode.Disposable {
  const subscription = vscode.debug.onDidChangeBreakpoints(() => store.viewChanged());
  store.viewChanged();
  return subscription;
}

function create({ path, line = 1, function: name = '', condition, hitCondition, logMessage, enabled = true }: WantedBreakpoint): vscode.Breakpoint {
  if (path === undefined) return new vscode.FunctionBreakpoint(name, enabled, condition, hitCondition);
  const location = new vscode.Location(vscode.Uri.file(path), new vscode.Position(line - 1, 0));
  return new vscode.SourceBreakpoint(location, enabled, condition, hitCondition, logMessage);
}

function describe(breakpoint: vscode.Breakpoint): ListedBreakpoint {
  return {
    id: breakpoint.id,
    ...placeOf(breakpoint),
    enabled: breakpoint.enabled,
    condition: breakpoint.condition || undefined,
    hitCondition: breakpoint.hitCondition || undefined,
    logMessage: breakpoint.logMessage || undefined,
  };
}

function placeOf(breakpoint: vscode.Breakpoint): Partial<ListedBreakpoint> {
  if (breakpoint instanceof vscode.SourceBreakpoint) {
    const { uri, range } = breakpoint.location;
    return { path: uri.scheme === 'file' ? uri.fsPath : uri.toString(), line: range.start.line + 1 };
  }
  if (breakpoint instanceof vscode.FunctionBreakpoint) return { function: breakpoint.functionName };
  // The stable API lists data breakpoints, but has no type for them.
  const { label, dataId } = breakpoint as { label?: string; dataId?: string };
  return { data: label ?? dataId };
}
