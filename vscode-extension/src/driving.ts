import type { Scope } from './scope';
import { Signal } from './signal';

/** Whether an agent is driving, for the status bar. */
export class Driving {
  readonly onChanged = new Signal();
  /** What each connected client drives. `undefined` is the window: it changed breakpoints. */
  private readonly clients = new Map<string, Set<Scope | undefined>>();

  get isAgentDriving(): boolean {
    return [...this.clients.values()].some((scopes) => scopes.size > 0);
  }

  connected(clientId: string): void {
    this.clients.set(clientId, new Set());
  }

  disconnected(clientId: string): void {
    this.change(() => this.clients.delete(clientId));
  }

  clientActed(clientId: string, scope?: Scope): void {
    this.change(() => this.clients.get(clientId)?.add(scope));
  }

  personTookOver(): void {
    this.change(() => this.clients.forEach((scopes) => scopes.clear()));
  }

  ended(scope: Scope): void {
    this.change(() => {
      for (const scopes of this.clients.values()) {
        scopes.delete(scope);
        scopes.delete(undefined);
      }
    });
  }

  private change(apply: () => unknown): void {
    const before = this.isAgentDriving;
    apply();
    if (this.isAgentDriving !== before) this.onChanged.fire();
  }
}
