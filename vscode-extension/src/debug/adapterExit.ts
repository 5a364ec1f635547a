// Does for CodeLLDB's adapter what VS Code does for an adapter whose process it knows.
import type { ChildProcess } from 'node:child_process';
import { PERSON } from './dap';
import type { TrackedSession } from './session';

export const EXIT_TIMEOUT_MS = 5000;

export function causeOf(exitCode: number | undefined): string {
  return exitCode === undefined ? 'it was killed' : `exit code ${exitCode}`;
}

/** Ends the session, here and in VS Code, if its adapter dies. */
export function superviseAdapter(adapter: ChildProcess, session: TrackedSession): void {
  adapter.once('exit', (code) => {
    if (!session.isLive) return;
    session.adapterEnded(causeOf(code ?? undefined));
    if (session.snapshot.error === undefined) return;
    // The first press may only ask the adapter to end the program, and wait for its answer.
    for (let press = 0; press < 2; press++) session.handle.stop().then(undefined, () => undefined);
  });
}

/** A frozen adapter would outlive its session, with the program. One that no client started or stopped is left alone. */
export function endIfStuck(adapter: ChildProcess, session: TrackedSession): void {
  const { startId, lastMove } = session.snapshot;
  if (startId === undefined && (lastMove?.by ?? PERSON) === PERSON) return;
  setTimeout(() => adapter.kill(), EXIT_TIMEOUT_MS).unref(); // Does nothing once it has exited.
}
