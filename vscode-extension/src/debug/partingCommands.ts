import { ORIGIN } from './dap';
import type { TrackedSession } from './session';

/** The LLDB command that each client wants run in each session if it drops, to undo what only it knows of. */
export class PartingCommands {
  private readonly commands = new WeakMap<TrackedSession, Map<string, string>>();

  set(session: TrackedSession, clientId: string, command: string): void {
    this.commands.set(session, new Map(this.commands.get(session)).set(clientId, command));
  }

  run(session: TrackedSession, clientId: string): void {
    const expression = this.commands.get(session)?.get(clientId);
    this.commands.get(session)?.delete(clientId);
    if (expression === undefined || !session.isLive) return;
    // No one is left to hear of a failure.
    session.handle.request('evaluate', { expression, context: '_command', [ORIGIN]: clientId }).then(undefined, () => undefined);
  }
}
