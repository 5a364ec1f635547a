import { type AgentSession, MAX_BREAKPOINTS, type PersonAskedEvent, type Point, type ReportAgentParams } from '../protocol.gen';
import { Signal } from '../signal';
import { asLine } from './text';

const MAX_SESSIONS = 32;

/** One connection. An agent may have two: one drives, and the other reports. */
export interface Member {
  readonly clientId: string;
  agentId?: string;
  name?: string;
  sessions: AgentSession[];
  points: Point[];
}

/** Who is connected, and what each has said that it has outside the window's own lists. */
export class Roster {
  readonly onChanged = new Signal();
  readonly onAsked = new Signal<[clientId: string, PersonAskedEvent]>();
  private readonly members = new Map<string, Member>();

  get all(): Member[] {
    return [...this.members.values()];
  }

  get agentCount(): number {
    return new Set(this.all.map(({ agentId, clientId }) => agentId ?? clientId)).size;
  }

  find(clientId: string): Member | undefined {
    return this.members.get(clientId);
  }

  connected(clientId: string): void {
    this.members.set(clientId, { clientId, sessions: [], points: [] });
    this.onChanged.fire();
  }

  disconnected(clientId: string): void {
    this.members.delete(clientId);
    this.onChanged.fire();
  }

  describe(clientId: string, { agentId, name, sessions = [], points = [] }: Partial<ReportAgentParams>): void {
    if (!this.members.has(clientId)) return;
    this.members.set(clientId, {
      clientId,
      agentId: agentId ? asLine(agentId) : undefined,
      name: name ? asLine(name) : undefined,
      sessions: sessions.slice(0, MAX_SESSIONS).map(({ id, text, state, isSecondRun }) => ({ id: asLine(id), text: asLine(text), state, isSecondRun })),
      points: points.slice(0, MAX_BREAKPOINTS).map((point) => ({ ...point, text: asLine(point.text) })),
    });
    this.onChanged.fire();
  }

  ask(clientId: string, wish: PersonAskedEvent['wish'], id: string): void {
    this.onAsked.fire(clientId, { wish, id });
  }

  removePointsInEditor(): void {
    for (const { clientId, points } of this.all) {
      for (const { id } of points.filter(({ inEditor }) => inEditor)) this.ask(clientId, 'removePoint', id);
    }
  }
}
