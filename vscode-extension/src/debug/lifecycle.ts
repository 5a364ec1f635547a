import { setImmediate } from 'node:timers/promises';
import type { BreakpointStore } from '../breakpoints/store';
import * as errors from '../errors';
import type { Launcher } from '../host';
import type { StartFailedEvent, StartSessionParams } from '../protocol.gen';
import { startScope } from '../scope';
import { Signal } from '../signal';
import { type Configuration, keepCargo, keepLanguages, mask, restoreEnvironment, splitStartId, unmask, unmerge } from './configuration';
import type { SessionRegistry } from './registry';
import type { TrackedSession } from './session';

/** When an adapter cannot be run, VS Code says nothing until the person has dismissed its dialog. */
export const ADAPTER_START_TIMEOUT_MS = 20_000;
export const STOP_TIMEOUT_MS = 5000;
const FINISHED_STARTS_KEPT = 64;

interface Start {
  readonly id: string;
  readonly clientId: string;
  /** From `launching` on, VS Code has the final configuration and the launch cannot be cancelled. */
  phase: 'preparing' | 'launching' | 'started' | 'failed';
  clientDisconnected?: boolean;
  /** What VS Code was given, if that is an earlier session's configuration. */
  resolved?: Configuration;
}

/** Starts and stops sessions for clients. Each start ends in a session or in `onFailed`. */
export class Lifecycle {
  readonly onStarted = new Signal<[startId: string, clientId: string]>();
  readonly onFailed = new Signal<[StartFailedEvent]>();
  private readonly onFinished = new Signal();
  private readonly starts = new Map<string, Start>();

  constructor(
    private readonly launcher: Launcher,
    private readonly sessions: SessionRegistry,
    private readonly breakpoints: BreakpointStore,
  ) {
    sessions.onBegin.listen((session) => this.sessionBegan(session));
  }

  start(params: StartSessionParams, clientId: string): void {
    const { startId, configuration } = params;
    const problem = problemWith(configuration) ?? (startId === '' || this.starts.has(startId) ? 'startId must be new, and not empty' : undefined);
    if (problem) throw errors.badField('startSession', problem);
    this.forgetOldStarts();
    const start: Start = { id: startId, clientId, phase: 'preparing' };
    this.starts.set(startId, start);
    this.onStarted.fire(startId, clientId);
    this.run(start, params).catch((error: unknown) => this.fail(start, errors.messageOf(error)));
  }

  /** Sees a configuration after the debugger's own extension, and before its variables are substituted. */
  prepare(configuration: Configuration): Configuration {
    const resolved = this.starts.get(splitStartId(unmask(configuration)).startId ?? '')?.resolved;
    return keepCargo(resolved ? unmerge(configuration, resolved) : configuration);
  }

  /** Resolves a configuration just before VS Code launches it. `undefined` cancels the launch without a dialog. */
  resolve(substituted: Configuration): Configuration | undefined {
    if (splitStartId(substituted).startId === undefined) return keepLanguages(substituted);
    const configuration = unmask(substituted);
    const start = this.starts.get(splitStartId(configuration).startId ?? '');
    if (!start || start.phase === 'failed') return undefined;
    if (start.phase === 'preparing') {
      start.phase = 'launching';
      void this.waitUntilFinished(start).then(() => this.fail(start, errors.adapterStartTimedOut(ADAPTER_START_TIMEOUT_MS)));
    }
    return keepLanguages(configuration);
  }

  /** VS Code ended a session. If no adapter ever ran for it, nothing else reports that the start failed. */
  sessionTerminated(startId: string): void {
    const start = this.starts.get(startId);
    if (start) this.fail(start, errors.START_DECLINED);
  }

  async cancel(startId: string, clientId: string): Promise<void> {
    const start = this.starts.get(startId);
    if (start?.phase === 'launching') await this.waitUntilFinished(start);
    if (start) this.fail(start, errors.START_CANCELLED);
    const session = this.sessions.all.find(({ handle }) => handle.startId === startId);
    if (session) await this.stop(session, clientId);
    else if (!start) throw errors.unknownStart(startId);
  }

  async stop(session: TrackedSession, clientId: string): Promise<void> {
    // As with the Stop button, the first press asks the program to end and the second forces it.
    for (let press = 0; press < 2 && session.isLive; press++) {
      session.expectStopBy(clientId);
      // VS Code refuses only a session that it no longer has.
      session.handle.stop().then(undefined, () => session.end());
      await session.onEnded.until(() => !session.isLive, STOP_TIMEOUT_MS);
    }
    if (session.isLive) throw errors.didNotStop(session.handle.name);
  }

  clientDisconnected(clientId: string): void {
    for (const start of this.starts.values()) start.clientDisconnected ||= start.clientId === clientId;
  }

  private async run(start: Start, { configuration, folder, breakpoints = [], replaces, substitute, resolved }: StartSessionParams): Promise<void> {
    await setImmediate(); // The response goes first.
    const debugType = String(configuration.type);
    if (!this.launcher.hasDebugger(debugType)) throw new Error(errors.noDebugger(debugType));
    const replaced = replaces ? this.sessions.find(replaces) : undefined;
    if (replaced && isPending(start)) await this.stop(replaced, start.clientId);
    if (isPending(start) && !start.clientDisconnected) await this.breakpoints.add(breakpoints, start.clientId, startScope(start.id));
    if (!isPending(start)) return;
    const isPersons = substitute || resolved; // It runs as under F5.
    const masked = mask({ name: 'Agent', ...(isPersons ? configuration : restoreEnvironment(configuration, process.env)) }, start.id, substitute);
    if (resolved) start.resolved = masked;
    await this.launcher.start(folder, masked);
    this.fail(start, errors.START_DECLINED); // Does nothing if the session has begun.
  }

  private sessionBegan(session: TrackedSession): void {
    const start = this.starts.get(session.handle.startId ?? '');
    if (start?.phase === 'failed') {
      // The client was told that there is no session. If this one will not stop, the person sees it.
      setImmediate().then(() => this.stop(session, start.clientId)).catch(() => undefined);
    } else if (start) {
      start.phase = 'started';
      this.onFinished.fire();
    }
  }

  private fail(start: Start, error: string): void {
    if (!isPending(start)) return;
    start.phase = 'failed';
    this.onFailed.fire({ startId: start.id, error });
    this.onFinished.fire();
  }

  private waitUntilFinished(start: Start): Promise<boolean> {
    return this.onFinished.until(() => !isPending(start), ADAPTER_START_TIMEOUT_MS);
  }

  private forgetOldStarts(): void {
    const finished = [...this.starts.values()].filter((start) => !isPending(start));
    for (const { id } of finished.slice(0, -FINISHED_STARTS_KEPT)) this.starts.delete(id);
  }
}

function isPending({ phase }: Start): boolean {
  return phase === 'preparing' || phase === 'launching';
}

// VS Code would answer these with a dialog or a picker, and tell the client nothing.
function problemWith({ type, request, name }: Configuration): string | undefined {
  if (typeof type !== 'string' || type === '') return 'configuration.type must name a debug type, such as "lldb"';
  if (request !== 'launch' && request !== 'attach') return 'configuration.request must be "launch" or "attach"';
  return name === undefined || typeof name === 'string' ? undefined : 'configuration.name must be text';
}
