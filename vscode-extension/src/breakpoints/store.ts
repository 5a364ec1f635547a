import type { DebugProtocol } from '@vscode/debugprotocol';
import { isDeepStrictEqual } from 'node:util';
import type { SessionRegistry } from '../debug/registry';
import type { TrackedSession } from '../debug/session';
import { breakpointsTooLarge, tooManyBreakpoints } from '../errors';
import type { BreakpointsView, ListedBreakpoint, Storage, WantedBreakpoint } from '../host';
import { type Breakpoint, type BreakpointsChangedEvent, MAX_BREAKPOINTS, MAX_MESSAGE_BYTES, type NewBreakpoint } from '../protocol.gen';
import type { Scope } from '../scope';
import { Signal } from '../signal';
import { SessionBindings } from './bindings';
import { haveSameRule, placeOf, settingsOf } from './identity';
import { type Claim, type Lease, Ownership } from './ownership';
import { onRemoveAll } from './removeAll';
import { readScripted, type Script } from './scripted';
import { Spelling } from './spelling';

/** How long a change waits for the adapters. A busy adapter gets the change later. */
export const ADAPTER_ANSWER_TIMEOUT_MS = 5000;
/** The whole list goes in one message, and its bindings need room too. */
const MAX_LIST_BYTES = MAX_MESSAGE_BYTES / 2;

interface Addition {
  wanted: WantedBreakpoint;
  /** Absent for the person's. */
  terms?: Omit<Claim, 'settings'>;
  script?: Script;
}

/** Takes the rule out of a condition that a sidecar has spelled. */
function asWritten(addition: Addition): Addition {
  const scripted = readScripted(addition.wanted);
  return scripted ? { ...addition, wanted: { ...addition.wanted, ...scripted.rule }, script: scripted.script } : addition;
}

/** The window's breakpoints, with whose each is and how it bound. Clients can change only agents' ones. */
export class BreakpointStore {
  readonly onChanged = new Signal<[BreakpointsChangedEvent]>();
  readonly onChangedByClient = new Signal<[clientId: string, scope: Scope | undefined]>();
  readonly onAllRemoved = new Signal();
  private readonly onUpdated = new Signal();
  private readonly ownership: Ownership;
  private readonly spelling: Spelling;
  /** By session id: the live sessions, and the last that ended. */
  private readonly bindings = new Map<string, SessionBindings>();
  private listed = new Map<string, ListedBreakpoint>();
  /** The line that VS Code last gave for an entry of `listed`. */
  private readonly reportedLines = new WeakMap<ListedBreakpoint, number | undefined>();
  private published: Breakpoint[] = [];
  /** VS Code reports our own change while we are still making it. */
  private isChangingView = false;

  constructor(
    private readonly view: BreakpointsView,
    storage: Storage,
    private readonly sessions: SessionRegistry,
    private readonly nameOf: (clientId: string) => string | undefined,
  ) {
    this.ownership = new Ownership(storage);
    this.spelling = new Spelling(storage);
    sessions.onBegin.listen((session) => this.trackSession(session));
    sessions.onEnded.listen((session) => this.keepAsLastEnded(session));
  }

  get list(): Breakpoint[] {
    return this.published;
  }

  /** The agents' ones, as they were written, each with its agent's name and the line of its dot. */
  get agents(): { breakpoint: ListedBreakpoint; by?: string; shownLine?: number }[] {
    return [...this.listed.values()].flatMap((breakpoint) => {
      const claim = this.ownership.of(breakpoint.id);
      const [shownLine = breakpoint.line] = [...this.bindings.values()].flatMap((bindings) => bindings.boundLine(breakpoint) || []);
      return claim ? { breakpoint, by: claim.by, shownLine } : [];
    });
  }

  /** Adds a client's breakpoints. With a scope they are temporary. */
  async add(wanted: NewBreakpoint[], clientId: string, scope?: Scope): Promise<void> {
    const byPlace = new Map(wanted.map((breakpoint) => [placeOf(breakpoint), breakpoint]));
    const atSamePlace = [...this.listed.values()].filter((breakpoint) => byPlace.has(placeOf(breakpoint)));
    for (const breakpoint of atSamePlace) {
      const claim = this.ownership.of(breakpoint.id);
      if (!claim || (scope && !claim.lease)) byPlace.delete(placeOf(breakpoint));
    }
    const added = [...byPlace.values()];
    if (added.length === 0) return;
    const replaced = atSamePlace.filter((breakpoint) => byPlace.has(placeOf(breakpoint)));
    this.checkLimits(added, replaced);
    this.onChangedByClient.fire(clientId, scope);
    const terms = { lease: scope && { clientId, scope }, by: this.nameOf(clientId) };
    const additions = added.map((breakpoint) => asWritten({ wanted: breakpoint, terms: { ...terms, note: breakpoint.note } }));
    await this.waitForAdapters(this.change(replaced, additions), replaced);
  }

  async remove(ids: string[], clientId: string): Promise<void> {
    const named = new Set(ids);
    const removed = [...this.listed.values()].filter(({ id }) => named.has(id) && this.ownership.of(id));
    if (removed.length === 0) return;
    this.onChangedByClient.fire(clientId, undefined);
    await this.waitForAdapters(this.change(removed, []), removed);
  }

  /** VS Code lets an extension tick a breakpoint only by replacing it. */
  switchForPerson(id: string, enabled: boolean): void {
    const old = this.listed.get(id);
    if (old) this.change([old], [this.copyOf({ ...old, enabled })], true);
  }

  removeForPerson(id: string): void {
    const old = this.listed.get(id);
    if (old) this.change([old], [], true);
  }

  private copyOf(breakpoint: ListedBreakpoint): Addition {
    return asWritten({ wanted: breakpoint, terms: this.ownership.of(breakpoint.id), script: this.spelling.scriptOf(breakpoint.id) });
  }

  removeTemporary(hasEnded: (lease: Lease) => boolean): void {
    const removed = [...this.listed.values()].filter(({ id }) => {
      const lease = this.ownership.of(id)?.lease;
      return lease && hasEnded(lease);
    });
    if (removed.length > 0) this.change(removed, []);
  }

  /** Reads VS Code's list again. Any change that this store did not make is the person's. */
  viewChanged(): void {
    if (this.isChangingView) return;
    const before = this.listed;
    const staleIds: string[] = [];
    let byPerson = false;
    this.listed = new Map();
    for (const now of this.view.list()) {
      const old = before.get(now.id);
      before.delete(now.id);
      if (!old && !this.ownership.restore(now)) {
        staleIds.push(now.id);
        continue;
      }
      const wasEdited = old !== undefined && settingsOf(old) !== settingsOf(now);
      if (wasEdited && !haveSameRule(settingsOf(old), settingsOf(now))) this.ownership.disown(now.id);
      byPerson ||= wasEdited || (!old && !this.ownership.of(now.id));
      this.listed.set(now.id, old ? this.atRequestedLine(now, old) : now);
    }
    for (const gone of before.values()) {
      this.ownership.disown(gone.id);
      this.forget(gone.id);
      // VS Code itself drops data breakpoints when the last session ends.
      byPerson ||= gone.data === undefined || this.sessions.active !== undefined;
    }
    this.spelling.change([...before.keys(), ...staleIds], []);
    if (staleIds.length > 0) this.changeView(() => this.view.remove(staleIds));
    // The first release stored the spelled conditions.
    const spelled = [...this.listed.values()].filter((breakpoint) => readScripted(breakpoint));
    this.change(spelled, spelled.map((breakpoint) => this.copyOf(breakpoint)), byPerson);
  }

  // With any change, VS Code reports where the adapter bound a breakpoint in place of where it was set.
  private atRequestedLine(now: ListedBreakpoint, old: ListedBreakpoint): ListedBreakpoint {
    if (old.path === undefined) return now;
    const isBoundLine = [...this.bindings.values()].some((bindings) => bindings.boundLine(old) === now.line);
    const isUnchanged = now.line === (this.reportedLines.get(old) ?? old.line);
    const requested = { ...now, path: old.path, line: isBoundLine || isUnchanged ? old.line : now.line };
    this.reportedLines.set(requested, now.line);
    return requested;
  }

  private checkLimits(added: NewBreakpoint[], replaced: ListedBreakpoint[]): void {
    const gone = new Set(replaced.map(({ id }) => id));
    const after = [...this.published.filter(({ id }) => !gone.has(id)), ...added];
    if (after.length > MAX_BREAKPOINTS) throw tooManyBreakpoints();
    if (Buffer.byteLength(JSON.stringify(after)) > MAX_LIST_BYTES) throw breakpointsTooLarge();
  }

  /** Returns the added breakpoints. */
  private change(removed: ListedBreakpoint[], added: Addition[], byPerson = false): ListedBreakpoint[] {
    for (const { id } of removed) {
      this.ownership.markRemoved(id);
      this.forget(id);
    }
    // The old one goes first, so that the adapter is never sent two on one line.
    if (removed.length > 0) this.changeView(() => this.view.remove(removed.map(({ id }) => id)));
    const ids = added.length > 0 ? this.changeView(() => this.view.add(added.map(({ wanted }) => wanted))) : [];
    const additions = new Map(ids.map((id, index) => [id, added[index]]));
    const created = ids.length > 0 ? this.view.list().filter(({ id }) => additions.has(id)) : [];
    const scripts: [string, Script][] = [];
    for (const breakpoint of created) {
      const { terms, script } = additions.get(breakpoint.id) ?? {};
      this.listed.set(breakpoint.id, breakpoint);
      if (terms) this.ownership.claim(breakpoint, terms);
      if (script) scripts.push([breakpoint.id, script]);
    }
    this.spelling.change(removed.map(({ id }) => id), scripts);
    this.ownership.save();
    this.publish(byPerson);
    return created;
  }

  private changeView<Result>(change: () => Result): Result {
    this.isChangingView = true;
    try {
      return change();
    } finally {
      this.isChangingView = false;
    }
  }

  private async waitForAdapters(added: ListedBreakpoint[], removed: ListedBreakpoint[]): Promise<void> {
    await this.onUpdated.until(() => {
      const stillWanted = added.filter(({ id }) => this.listed.get(id)?.enabled);
      return [...this.bindings.values()].every((bindings) => bindings.hasAnswered(stillWanted, removed));
    }, ADAPTER_ANSWER_TIMEOUT_MS);
  }

  private forget(id: string): void {
    this.listed.delete(id);
    for (const bindings of this.bindings.values()) bindings.forget(id);
  }

  private trackSession(session: TrackedSession): void {
    const bindings = new SessionBindings(session, () => [...this.listed.values()]);
    this.bindings.set(session.handle.id, bindings);
    session.onMessage.listen((message) => {
      if (bindings.observe(message)) this.publish();
      if (message.type === 'request' && session.handle.debugType === 'lldb') this.spelling.apply(message as DebugProtocol.Request, this.listed.values());
    });
    onRemoveAll(session, () => this.listed.size === 0, () => this.onAllRemoved.fire());
  }

  private keepAsLastEnded(ended: TrackedSession): void {
    for (const [id, { session }] of this.bindings) {
      if (!session.isLive && session !== ended) this.bindings.delete(id);
    }
    this.publish();
  }

  private publish(byPerson = false): void {
    const breakpoints = [...this.listed.values()].map((breakpoint) => this.describe(breakpoint));
    if (!isDeepStrictEqual(breakpoints, this.published)) {
      this.published = breakpoints;
      this.onChanged.fire({ breakpoints, ...(byPerson && { byPerson }) });
    }
    this.onUpdated.fire();
  }

  private describe(breakpoint: ListedBreakpoint): Breakpoint {
    const claim = this.ownership.of(breakpoint.id);
    const bindings = [...this.bindings.values()].flatMap((session) => session.of(breakpoint.id) ?? []);
    // An agent reads back what it sent.
    const condition = claim && this.spelling.conditionOf(breakpoint);
    return {
      ...breakpoint,
      ...(condition && { condition, hitCondition: undefined }),
      owner: claim ? 'agent' : 'person',
      note: claim?.note,
      temporary: claim?.lease && true,
      bindings: bindings.length > 0 ? bindings : undefined,
    };
  }
}
