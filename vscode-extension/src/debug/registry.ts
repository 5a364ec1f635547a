import { noSession, sessionEnded, unknownSession } from '../errors';
import { Signal } from '../signal';
import type { WireEvent } from '../wireEvent';
import { type SessionHandle, TrackedSession } from './session';

const ENDED_SESSIONS_KEPT = 8;

/** The window's debug sessions, oldest first, and which one a request means. */
export class SessionRegistry {
  readonly onEvent = new Signal<[WireEvent]>();
  readonly onActiveChanged = new Signal<[string | undefined]>();
  /** A new session, before its first event. */
  readonly onBegin = new Signal<[TrackedSession]>();
  /** A session ended, after the event that says so. */
  readonly onEnded = new Signal<[TrackedSession]>();
  private readonly sessions = new Map<string, TrackedSession>();
  private selectedId: string | undefined;
  private announcedId: string | undefined;

  get all(): TrackedSession[] {
    return [...this.sessions.values()];
  }

  /** The session selected in the editor. VS Code selects late, so until then it is the newest live one. */
  get active(): TrackedSession | undefined {
    const live = this.all.filter((session) => session.isLive);
    return live.find((session) => session.handle.id === this.selectedId) ?? live.at(-1);
  }

  find(id: string): TrackedSession | undefined {
    return this.sessions.get(id);
  }

  /** The session that a request names, even if it has ended, or else the active one. */
  requireKnown(id: string | undefined): TrackedSession {
    const session = id ? this.find(id) : this.active;
    if (!session) throw id ? unknownSession(id) : noSession();
    return session;
  }

  /** Like `requireKnown`, but the session must be live. */
  require(id: string | undefined): TrackedSession {
    const session = this.requireKnown(id);
    if (!session.isLive) throw sessionEnded(session.handle.name);
    return session;
  }

  begin(handle: SessionHandle): TrackedSession {
    const session = new TrackedSession(handle, this.find(handle.id)?.snapshot);
    this.sessions.delete(handle.id);
    this.forgetOldSessions();
    this.sessions.set(handle.id, session);
    session.onEvent.listen((event) => {
      if (this.find(handle.id) === session) this.publish(event);
    });
    session.onEnded.listen(() => {
      if (this.find(handle.id) === session) this.onEnded.fire(session);
    });
    this.onBegin.fire(session);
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
