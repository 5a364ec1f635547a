import { isDeepStrictEqual } from 'node:util';
import { History } from './agents/history';
import { Roster } from './agents/roster';
import { BreakpointStore } from './breakpoints/store';
import { PERSON, writerOf } from './debug/dap';
import { Lifecycle } from './debug/lifecycle';
import { DisconnectCommands } from './debug/disconnectCommands';
import { SessionRegistry } from './debug/registry';
import { Driving } from './driving';
import type { Host } from './host';
import type { Access, Window } from './protocol.gen';
import { type Scope, sessionScope, startScope } from './scope';
import { Signal } from './signal';
import type { WireEvent } from './wireEvent';

/** All that clients can know of this window, wired together. Each change comes out as an event. */
export class WindowState {
  readonly sessions = new SessionRegistry();
  readonly driving = new Driving();
  readonly disconnectCommands = new DisconnectCommands();
  readonly roster = new Roster();
  readonly history = new History();
  /** Anything that the Agents view or the notes in the source show. */
  readonly onAgentsChanged = new Signal();
  readonly breakpoints: BreakpointStore;
  readonly lifecycle: Lifecycle;
  readonly onEvent = new Signal<[WireEvent]>();
  private window: Window = { folders: [], access: 'inspect' };

  constructor({ breakpointsView, launcher, storage }: Host) {
    this.breakpoints = new BreakpointStore(breakpointsView, storage, this.sessions, (clientId) => this.roster.find(clientId)?.name);
    this.lifecycle = new Lifecycle(launcher, this.sessions, this.breakpoints);

    this.sessions.onEvent.listen((event) => this.onEvent.fire(event));
    this.sessions.onActiveChanged.listen((activeSessionId) => this.update({ activeSessionId }));
    this.sessions.onBegin.listen(({ moves, handle, onMessage, onTerminal }) => {
      onTerminal.listen(() => this.onAgentsChanged.fire());
      onMessage.listen((message) => {
        const by = writerOf(message);
        if (by !== undefined) this.driving.clientActed(by, sessionScope(handle.id));
      });
      moves.onDriven.listen((by) => {
        if (by === PERSON) this.driving.personTookOver();
        else this.driving.clientActed(by, sessionScope(handle.id));
      });
    });
    this.sessions.onEnded.listen(({ handle }) => {
      this.release(sessionScope(handle.id));
      if (handle.startId !== undefined) this.release(startScope(handle.startId));
    });

    this.breakpoints.onChanged.listen((change) => this.onEvent.fire({ event: 'breakpointsChanged', ...change }));
    this.breakpoints.onChangedByClient.listen((clientId, scope) => this.driving.clientActed(clientId, scope));
    this.breakpoints.onAllRemoved.listen(() => this.roster.removePointsInEditor());

    for (const signal of [this.roster.onChanged, this.history.onChanged, this.breakpoints.onChanged, this.sessions.onEnded]) {
      signal.listen(() => this.onAgentsChanged.fire());
    }

    this.lifecycle.onStarted.listen((startId, clientId) => this.driving.clientActed(clientId, startScope(startId)));
    this.lifecycle.onFailed.listen((failure) => {
      this.release(startScope(failure.startId));
      this.onEvent.fire({ event: 'startFailed', ...failure });
    });
  }

  get snapshot(): Window {
    return this.window;
  }

  configure(folders: string[], access: Access): void {
    if (access === 'inspect') {
      this.driving.personTookOver();
      for (const { clientId } of this.roster.all) this.removeHidden(clientId);
    }
    this.update({ folders, access });
  }

  clientConnected(clientId: string): void {
    this.driving.connected(clientId);
    this.roster.connected(clientId);
  }

  clientDisconnected(clientId: string): void {
    this.driving.disconnected(clientId);
    this.lifecycle.clientDisconnected(clientId);
    this.breakpoints.removeTemporary((lease) => lease.clientId === clientId);
    this.roster.disconnected(clientId);
    this.history.disconnected(clientId);
    this.removeHidden(clientId);
  }

  private removeHidden(clientId: string): void {
    for (const session of this.sessions.all) this.disconnectCommands.run(session, clientId);
  }

  private release(scope: Scope): void {
    this.driving.ended(scope);
    this.breakpoints.removeTemporary((lease) => lease.scope === scope);
  }

  private update(change: Partial<Window>): void {
    const window = { ...this.window, ...change };
    if (isDeepStrictEqual(window, this.window)) return;
    this.window = window;
    this.onEvent.fire({ event: 'windowChanged', window });
  }
}
