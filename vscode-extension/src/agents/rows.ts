// What the Agents view lists, apart from how VS Code draws it.
import { basename } from 'node:path';
import type { ListedBreakpoint } from '../host';
import type { AgentSession, Place, PointKind } from '../protocol.gen';
import type { WindowState } from '../windowState';
import type { Call } from './history';
import { realPath } from './paths';
import { asLine } from './text';

/** Stands for whoever left a breakpoint before the window recorded names. */
const UNKNOWN_AGENT = 'An agent';

export interface PointRow {
  kind: 'point';
  id: string;
  agent: string;
  pointKind: PointKind;
  text: string;
  place?: Place;
  enabled: boolean;
  setEnabled(enabled: boolean): void;
  remove(): void;
}

export interface SessionRow {
  kind: 'session';
  id: string;
  agent: string;
  session: AgentSession;
  end(): void;
}

export interface CallRow {
  kind: 'call';
  id: string;
  agent: string;
  call: Call;
  cancel(): void;
}

export interface AgentRow {
  kind: 'agent';
  id: string;
  name: string;
  isConnected: boolean;
  rows: Row[];
}

/** The calls that have ended. They change most often, so they are drawn apart from the rest. */
export interface HistoryRow {
  kind: 'history';
  id: string;
  rows: Row[];
}

export type Row = AgentRow | HistoryRow | PointRow | SessionRow | CallRow | { kind: 'unreadableOutput'; id: string };

export function rowsOf(window: WindowState): Row[] {
  const names = window.roster.all.flatMap(({ name }) => name ?? []);
  const agents = new Map<string, AgentRow>();
  const rowOf = (name: string): AgentRow => {
    const row = agents.get(name) ?? { kind: 'agent', id: `agent ${name}`, name, isConnected: names.includes(name), rows: [] };
    agents.set(name, row);
    return row;
  };
  names.forEach(rowOf);
  const calls = callRows(window);
  const isRunning = ({ call }: CallRow): boolean => call.state === 'running';
  for (const row of [...calls.filter(isRunning), ...sessionRows(window), ...pointRows(window)]) rowOf(row.agent).rows.push(row);
  for (const name of new Set(calls.map(({ agent }) => agent))) {
    const rows = calls.filter((row) => row.agent === name && !isRunning(row));
    if (rows.length > 0) rowOf(name).rows.push({ kind: 'history', id: `history ${name}`, rows });
  }
  // The row offers the Debug Console, which a program's output does not reach on Windows.
  const isUnreadable = process.platform !== 'win32' && window.sessions.all.some((session) => session.isLive && session.handle.debugType === 'lldb' && session.snapshot.outputInTerminal);
  return [...(isUnreadable && names.length > 0 ? [{ kind: 'unreadableOutput' as const, id: 'unreadable output' }] : []), ...agents.values()];
}

export function childrenOf(row: Row): Row[] {
  return 'rows' in row ? row.rows : [];
}

/**
 * Returns the ids of the rows to draw again, or `undefined` for all of them. VS Code ignores a click on a row
 * while it draws that again, so as few as possible are.
 */
export function changedRows(before: Row[], after: Row[]): string[] | undefined {
  if (before.length !== after.length || before.some(({ id }, index) => id !== after[index]?.id)) return undefined;
  const ownLook = (row: Row): string => JSON.stringify({ ...row, rows: undefined });
  return after.flatMap((row, index) => {
    const old = before[index] ?? row;
    return (ownLook(old) === ownLook(row) ? changedRows(childrenOf(old), childrenOf(row)) : undefined) ?? [row.id];
  });
}

export function pointRows({ breakpoints, roster }: WindowState): PointRow[] {
  // A sidecar sets one under each spelling of a path that has a symbolic link.
  const twins = new Map<string, typeof breakpoints.agents>();
  for (const entry of breakpoints.agents) {
    const { id, path, line } = entry.breakpoint;
    const key = path === undefined ? id : `${line} ${realPath(path)}`;
    twins.set(key, [...(twins.get(key) ?? []), entry]);
  }
  const listed = [...twins.values()].flatMap((entries) =>
    entries.slice(0, 1).map(({ breakpoint, by = UNKNOWN_AGENT, shownLine }): PointRow => ({
      kind: 'point',
      id: `breakpoint ${breakpoint.id}`,
      agent: by,
      pointKind: breakpoint.logMessage ? 'logpoint' : 'breakpoint',
      text: asLine(describe(breakpoint)),
      place: breakpoint.path !== undefined && shownLine !== undefined ? { path: breakpoint.path, line: shownLine } : undefined,
      enabled: entries.some((twin) => twin.breakpoint.enabled),
      setEnabled: (wanted) => entries.forEach((twin) => breakpoints.switchForPerson(twin.breakpoint.id, wanted)),
      remove: () => entries.forEach((twin) => breakpoints.removeForPerson(twin.breakpoint.id)),
    })),
  );
  const reported = roster.all.flatMap(({ clientId, name = UNKNOWN_AGENT, points }) =>
    points.map(({ id, kind, text, place, enabled }, index): PointRow => ({
      kind: 'point',
      id: `point ${clientId} ${index} ${id}`,
      agent: name,
      pointKind: kind,
      text,
      place,
      enabled,
      setEnabled: (wanted) => roster.ask(clientId, wanted ? 'enablePoint' : 'disablePoint', id),
      remove: () => roster.ask(clientId, 'removePoint', id),
    })),
  );
  return [...listed, ...reported];
}

/** In the words that a sidecar has for its own. */
function describe({ path, line, function: name, condition, hitCondition, logMessage }: ListedBreakpoint): string {
  const place = name ?? `${basename(path ?? '')}:${line ?? 0}`;
  return [logMessage ? `Logpoint at ${place}: ${logMessage}` : `Breakpoint at ${place}`, condition && `if ${condition}`, hitCondition && `on hit ${hitCondition}`]
    .filter(Boolean)
    .join(' ');
}

function sessionRows({ roster }: WindowState): SessionRow[] {
  return roster.all.flatMap(({ clientId, name = UNKNOWN_AGENT, sessions }) =>
    sessions.map((session, index): SessionRow => ({
      kind: 'session',
      id: `session ${clientId} ${index}`,
      agent: name,
      session,
      end: () => roster.ask(clientId, 'endSession', session.id),
    })),
  );
}

function callRows({ history, roster }: WindowState): CallRow[] {
  return history.calls.reverse().map((call) => ({
    kind: 'call',
    id: `call ${call.state} ${call.key}`,
    agent: call.agent,
    call,
    cancel: () => roster.ask(call.clientId, 'cancelCall', String(call.call)),
  }));
}
