import { noSession, sessionEnded, unknownSession } from '../errors';
import { Signal } from '../signal';
import type { WireEvent } from '../windowState';
import { type SessionHandle, TrackedSession } from './session';

const ENDED_SESSIONS_KEPT = 8;

/** The window's debug sessions, oldest first, and which one a request means. */
export class SessionRegistry {
  readonly onEvent = new Signal<[WireEvent]>();
  readonly onActiveChanged = new Signal<[string | undefined]>();
  private readonly sessions = new Map<string, TrackedSession>();
  private selectedId: string | undefined;
  private announcedId: string | undefined;

  get all(): TrackedSession[] {
    return [...this.sessions.values()];
  }

  /** The session selected in the editor. VS Code selects late, so the newest live one stands in. */
  get active(): TrackedSession | undefined {
    const live = this.all.filter((session) => session.isLive);
    return live.find((session) => session.handle.id === this.selectedId) ?? live.at(-1);
  }

  find(id: string): TrackedSession | undefined {
    return this.sessions.get(id);
  }

  /** The live session that a request names, or else the active one. */
  require(id: string | undefined): TrackedSession {
    const session = id ? this.find(id) : this.active;
    if (!session) throw id ? unknownSession(id) : noSession();
    if (!session.isLive) throw sessionEnded(session.handle.name);
    return session;
  }

  begin(handle: SessionHandle): TrackedSession {
    // Restart can bring a new adapter under the old id, and stop numbers must not repeat.
    const session = new TrackedSession(handle, this.find(handle.id)?.snapshot.stop);
    this.sessions.delete(handle.id);
    this.forgetOldSessions();
    this.sessions.set(handle.id, session);
    session.onEvent.listen((event) => {
      if (this.find(handle.id) === session) this.publish(event);
    });
    this.publish({ event: 'sessionChanged', session: session.snapshot });
    return session;
  }

  select(id: string | undefined): void {
    this.selectedId = id;
    this.announceActive();
  }

  private publish(event: WireEvent): void {
    this.onEvent.fire(event);
    this.announceActive();
  }

  private announceActive(): void {
    const id = this.active?.handle.id;
    if (id === this.announcedId) return;
    this.announcedId = id;
    this.onActiveChanged.fire(id);
  }

  private forgetOldSessions(): void {
    const ended = this.all.filter((session) => !session.isLive);
    for (const session of ended.slice(0, -ENDED_SESSIONS_KEPT)) this.sessions.delete(session.handle.id);
  }
}
