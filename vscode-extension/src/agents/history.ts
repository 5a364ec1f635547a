import { type Finding, MAX_FINDINGS, type ReportCallParams } from '../protocol.gen';
import { Signal } from '../signal';
import type { Member } from './roster';
import { asLine, asPage } from './text';

export const KEPT_CALLS = 200;

export interface Call extends Omit<ReportCallParams, 'findings'> {
  /** The same after its agent has connected again. */
  key: string;
  clientId: string;
}

export interface Note extends Finding {
  agent: string;
  foundAt: number;
}

/** The agents' last calls, and what those found in the source. */
export class History {
  readonly onChanged = new Signal();
  readonly onEnded = new Signal<[Call]>();
  private readonly callsByKey = new Map<string, Call>();
  private readonly notesByPlace = new Map<string, Note>();

  /** Oldest first. */
  get calls(): Call[] {
    return [...this.callsByKey.values()];
  }

  get notes(): Note[] {
    return [...this.notesByPlace.values()];
  }

  find(key: string): Call | undefined {
    return this.callsByKey.get(key);
  }

  record({ clientId, agentId }: Pick<Member, 'clientId' | 'agentId'>, report: ReportCallParams): void {
    const { call: number, state, place, findings = [] } = report;
    const agent = asLine(report.agent);
    const call = { key: `${agentId ?? clientId}/${number}`, clientId, call: number, agent, state, place, text: asLine(report.text), reply: asPage(report.reply ?? '') };
    this.callsByKey.set(call.key, call);
    for (const { path, line, text, detail = '', topic } of findings.slice(0, MAX_FINDINGS)) {
      const note = { path, line, agent, text: asLine(text), detail: asPage(detail), topic: topic && asLine(topic), foundAt: Date.now() };
      this.dropNotes((old) => (old.path === path && old.line === line) || (!!note.topic && old.topic === note.topic));
      this.notesByPlace.set(`${line} ${path}`, note);
    }
    keepLast(this.callsByKey, KEPT_CALLS);
    keepLast(this.notesByPlace, MAX_FINDINGS);
    if (state !== 'running') this.onEnded.fire(call);
    this.onChanged.fire();
  }

  disconnected(clientId: string): void {
    for (const call of this.calls.filter((call) => call.clientId === clientId && call.state === 'running')) {
      this.callsByKey.set(call.key, { ...call, state: 'failed', text: `${call.text}: the agent disconnected` });
    }
    this.onChanged.fire();
  }

  /** A note is about a line as it was. */
  fileEdited(path: string, editedAt = Infinity): void {
    if (this.dropNotes((note) => note.path === path && note.foundAt < editedAt)) this.onChanged.fire();
  }

  private dropNotes(isOutdated: (note: Note) => boolean): boolean {
    const outdated = [...this.notesByPlace].filter(([, note]) => isOutdated(note));
    for (const [key] of outdated) this.notesByPlace.delete(key);
    return outdated.length > 0;
  }

  clear(): void {
    for (const { key } of this.calls.filter(({ state }) => state !== 'running')) this.callsByKey.delete(key);
    this.notesByPlace.clear();
    this.onChanged.fire();
  }
}

function keepLast(map: Map<string, unknown>, count: number): void {
  for (const key of [...map.keys()].slice(0, -count)) map.delete(key);
}
