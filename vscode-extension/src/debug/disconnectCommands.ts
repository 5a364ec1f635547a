import { ORIGIN } from './dap';
import type { TrackedSession } from './session';

/** The LLDB command to run in a session when a client disconnects or loses full access, such as one that removes its hidden breakpoints. */
export class DisconnectCommands {
  private readonly commands = new WeakMap<TrackedSession, Map<string, string>>();

  set(session: TrackedSession, clientId: string, command: string): void {
    this.commands.set(session, new Map(this.commands.get(session)).set(clientId, command));
  }

  run(session: TrackedSession, clientId: string): void {
    const expression = this.commands.get(session)?.get(clientId);
    this.commands.get(session)?.delete(clientId);
    if (expression === undefined || !session.isLive) return;
    // Nobody waits for it, so a failure has nowhere to be reported.
    session.handle.request('evaluate', { expression, context: '_command', [ORIGIN]: clientId }).then(undefined, () => undefined);
  }
}
