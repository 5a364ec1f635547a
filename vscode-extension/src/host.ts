// What the bridge needs from VS Code. editor/ provides it, and the tests fake it.
import type { Breakpoint, NewBreakpoint } from './protocol.gen';

/** A breakpoint as VS Code lists it. */
export type ListedBreakpoint = Omit<Breakpoint, 'note' | 'owner' | 'temporary' | 'bindings'>;

export type WantedBreakpoint = NewBreakpoint & { enabled?: boolean };

/** The Breakpoints view. A change shows in `list` at once, and reaches the adapters later. */
export interface BreakpointsView {
  list(): ListedBreakpoint[];
  /** Returns their ids, in order. */
  add(breakpoints: WantedBreakpoint[]): string[];
  remove(ids: string[]): void;
}

export interface Launcher {
  hasDebugger(debugType: string): boolean;
  /** Resolves to whether a session started. On failure that can wait for the person to dismiss a dialog. */
  start(folder: string | undefined, configuration: Record<string, unknown>): PromiseLike<boolean>;
}

/** Storage that survives a reload of the window. */
export interface Storage {
  get(key: string): unknown;
  update(key: string, value: unknown): unknown;
}

export interface Host {
  breakpointsView: BreakpointsView;
  launcher: Launcher;
  storage: Storage;
}
