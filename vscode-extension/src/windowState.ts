import { isDeepStrictEqual } from 'node:util';
import { SessionRegistry } from './debug/registry';
import type { Access, Breakpoint, Events, Window } from './protocol.gen';
import { Signal } from './signal';

export type WireEvent = { [Name in keyof Events]: { event: Name } & Events[Name] }[keyof Events];

/** All that clients can know of this window. The editor writes it; each change comes out as an event. */
export class WindowState {
  readonly sessions = new SessionRegistry();
  readonly onEvent = new Signal<[WireEvent]>();
  private window: Window = { folders: [], access: 'inspect' };
  private breakpointList: Breakpoint[] = [];

  constructor() {
    this.sessions.onEvent.listen((event) => this.onEvent.fire(event));
    this.sessions.onActiveChanged.listen((activeSessionId) => this.update({ activeSessionId }));
  }

  get snapshot(): Window {
    return this.window;
  }

  get breakpoints(): Breakpoint[] {
    return this.breakpointList;
  }

  configure(folders: string[], access: Access): void {
    this.update({ folders, access });
  }

  setBreakpoints(breakpoints: Breakpoint[]): void {
    if (isDeepStrictEqual(breakpoints, this.breakpointList)) return;
    this.breakpointList = breakpoints;
    this.onEvent.fire({ event: 'breakpointsChanged', breakpoints });
  }

  private update(change: Partial<Window>): void {
    const window = { ...this.window, ...change };
    if (isDeepStrictEqual(window, this.window)) return;
    this.window = window;
    this.onEvent.fire({ event: 'windowChanged', window });
  }
}
