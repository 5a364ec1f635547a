import * as vscode from 'vscode';
import type { Breakpoint } from '../protocol.gen';
import type { WindowState } from '../windowState';

/** Keeps the window's state in step with the Breakpoints view. */
export function trackBreakpoints(window: WindowState): vscode.Disposable {
  const refresh = (): void => window.setBreakpoints(vscode.debug.breakpoints.map(describe));
  const subscription = vscode.debug.onDidChangeBreakpoints(refresh);
  refresh();
  return subscription;
}

function describe(breakpoint: vscode.Breakpoint): Breakpoint {
  return {
    id: breakpoint.id,
    ...placeOf(breakpoint),
    enabled: breakpoint.enabled,
    condition: breakpoint.condition || undefined,
    hitCondition: breakpoint.hitCondition || undefined,
    logMessage: breakpoint.logMessage || undefined,
  };
}

function placeOf(breakpoint: vscode.Breakpoint): Partial<Breakpoint> {
  if (breakpoint instanceof vscode.SourceBreakpoint) {
    const { uri, range } = breakpoint.location;
    return { path: uri.scheme === 'file' ? uri.fsPath : uri.toString(), line: range.start.line + 1 };
  }
  if (breakpoint instanceof vscode.FunctionBreakpoint) return { function: breakpoint.functionName };
  // The stable API lists data breakpoints, but has no type for them.
  const { label, dataId } = breakpoint as { label?: string; dataId?: string };
  return { data: label ?? dataId };
}
