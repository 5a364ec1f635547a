import type { DebugProtocol } from '@vscode/debugprotocol';
import { adapterFailed, noSuchFrame, running, sessionEnded, stale } from '../errors';
import type { Focus } from '../protocol.gen';
import { type DapArguments, mayLeaveStop, needsStop, ORIGIN, resumes } from './dap';
import { withPlainPaths } from './paths';
import type { TrackedSession } from './session';

/**
 * The stop that a client is resuming each session from. A request takes some milliseconds to reach
 * the tracker, and a second resume in that gap would act on a stop that its sender never saw.
 */
const resumingFrom = new WeakMap<TrackedSession, number>();

/**
 * Sends the DAP requests of one wire request, and holds them all to one stop: the one that the
 * client named, or else the one at which the first of them needed a stop. Adapters reuse ids, so
 * an answer from any other stop could describe the wrong frame.
 */
export class Relay {
  constructor(
    readonly session: TrackedSession,
    private readonly clientId: string,
    private stop: number | undefined,
  ) {}

  async send<Body = Record<string, unknown>>(command: string, args: DapArguments): Promise<Body> {
    if (needsStop(command, args)) this.pinStop();
    this.checkStop();
    const release = resumes(command) ? this.claimResume() : undefined;
    let body: unknown;
    try {
      body = await this.session.request(command, { ...args, [ORIGIN]: this.clientId });
    } catch (error) {
      // When the program has moved on, that explains the failure better than the adapter does.
      if (!mayLeaveStop(command, args)) this.checkStop();
      throw adapterFailed(error);
    } finally {
      release?.();
    }
    if (!mayLeaveStop(command, args)) this.checkStop();
    return withPlainPaths(body ?? {}) as Body;
  }

  currentFrame(): Focus {
    this.pinStop();
    this.checkStop();
    const frame = this.session.currentFrame;
    if (!frame) throw running();
    return frame;
  }

  async currentFrameId(): Promise<number> {
    const { threadId, frame } = this.currentFrame();
    const { stackFrames } = await this.send<DebugProtocol.StackTraceResponse['body']>('stackTrace', {
      threadId,
      startFrame: frame,
      levels: 1,
    });
    if (!stackFrames[0]) throw noSuchFrame(threadId, frame);
    return stackFrames[0].id;
  }

  private pinStop(): void {
    this.stop ??= this.session.currentStop;
    if (this.stop === undefined) throw running();
  }

  private checkStop(): void {
    if (!this.session.isLive) throw sessionEnded(this.session.handle.name);
    if (this.stop !== undefined && this.stop !== this.session.currentStop) throw stale(this.stop);
  }

  private claimResume(): (() => void) | undefined {
    const { session, stop } = this;
    if (stop === undefined) return undefined;
    if (resumingFrom.get(session) === stop) throw stale(stop);
    resumingFrom.set(session, stop);
    return () => {
      if (resumingFrom.get(session) === stop) resumingFrom.delete(session);
    };
  }
}
