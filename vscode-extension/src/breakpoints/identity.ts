// The ways in which two breakpoints can be the same, each as a key.
import type { ListedBreakpoint } from '../host';
import type { NewBreakpoint } from '../protocol.gen';

export const FUNCTIONS = 'functions';

/** What one DAP request sets together: a file's breakpoints, or all function breakpoints. */
export function groupOf({ path, function: name }: NewBreakpoint): string {
  // VS Code spells a Windows drive letter both ways.
  if (path !== undefined) return path.replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
  return name === undefined ? 'data' : FUNCTIONS;
}

export function placeOf(breakpoint: NewBreakpoint): string {
  return JSON.stringify([groupOf(breakpoint), breakpoint.line ?? breakpoint.function]);
}

/** What an adapter is sent for a breakpoint, within its group. */
export function requestOf({ line, function: name, condition, hitCondition, logMessage }: NewBreakpoint): string {
  return JSON.stringify([line ?? name, condition || '', hitCondition || '', (line !== undefined && logMessage) || '']);
}

/** What the person can edit. The line is not part of it, because VS Code changes that by itself. */
export function settingsOf({ enabled, function: name, condition, hitCondition, logMessage }: ListedBreakpoint): string {
  return JSON.stringify([enabled, name, condition, hitCondition, logMessage]);
}

/** Whether two results of `settingsOf` differ in no more than the tick. */
export function haveSameRule(one: string, other: string): boolean {
  return one.replace(/^\[\w+/, '') === other.replace(/^\[\w+/, '');
}
