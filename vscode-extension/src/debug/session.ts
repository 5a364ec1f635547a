import type { DebugProtocol } from '@vscode/debugprotocol';
import type { DebuggerContinuedEvent, Focus, Session, State, Stopped } from '../protocol.gen';
import { Signal } from '../signal';
import type { WireEvent } from '../windowState';
import { type DapArguments, ORIGIN, resumes } from './dap';
import { FocusFilter } from './focus';

/** The editor's handle on a debug session. */
export interface SessionHandle {
  id: string;
  name: string;
  debugType: string;
  configuration: Record<string, unknown>;
  /** Resolves to the response's body, and rejects with its message. */
  request(command: string, args: DapArguments): PromiseLike<unknown>;
}

interface Stop {
  details: Stopped;
  focusFilter: FocusFilter;
  focus?: Focus;
}

/** A resume request that the adapter has neither confirmed nor refused. */
interface PendingResume {
  seq: number;
  from: Stop;
  event: DebuggerContinuedEvent;
}

/** One debug session's state, worked out from the DAP messages between VS Code and the adapter. */
export class TrackedSession {
  readonly onEvent = new Signal<[WireEvent]>();
  private state: State = 'starting';
  private stop: Stop | undefined;
  private exitCode: number | undefined;
  private pendingResume: PendingResume | undefined;
  private pauseRequested = false;
  /** VS Code's own unanswered stackTrace requests of this stop, by sequence number. */
  private readonly stackRequests = new Map<number, DebugProtocol.StackTraceArguments>();

  constructor(
    readonly handle: SessionHandle,
    private stopCount = 0,
  ) {}

  get isLive(): boolean {
    return this.state !== 'exited';
  }

  /** The number of the stop that the program is at, if it is stopped. */
  get currentStop(): number | undefined {
    return this.stop && this.stopCount;
  }

  /** What the person chose at this stop, or else the top of the thread that stopped. */
  get currentFrame(): Focus | undefined {
    return this.stop && (this.stop.focus ?? { threadId: this.stop.details.threadId, frame: 0 });
  }

  get snapshot(): Session {
    const { id, name, debugType, configuration } = this.handle;
    return {
      id,
      name,
      debugType,
      state: this.state,
      stop: this.stopCount,
      stopped: this.stop?.details,
      focus: this.stop?.focus,
      exitCode: this.exitCode,
      configuration,
    };
  }

  sentToAdapter(message: DebugProtocol.ProtocolMessage): void {
    if (message.type !== 'request') return;
    const { command, seq } = message as DebugProtocol.Request;
    const args = ((message as DebugProtocol.Request).arguments ?? {}) as DapArguments;
    if (resumes(command)) {
      this.resumeRequested(seq, args);
    } else if (command === 'pause') {
      this.pauseRequested = !this.stop;
    } else if (command === 'stackTrace' && this.stop && !(ORIGIN in args)) {
      this.stackRequests.set(seq, args as unknown as DebugProtocol.StackTraceArguments);
    }
  }

  receivedFromAdapter(message: DebugProtocol.ProtocolMessage): void {
    if (message.type === 'response') this.responded(message as DebugProtocol.Response);
    if (message.type === 'event') this.happened(message as DebugProtocol.Event);
  }

  focusMoved(threadId: number, frameId: number | undefined): void {
    const focus = this.stop?.focusFilter.moved(threadId, frameId);
    if (!this.stop || !focus) return;
    this.stop.focus = focus;
    this.publish();
  }

  end(): void {
    this.pendingResume = undefined;
    if (this.isLive) this.enter('exited');
  }

  // Adapters need not send `continued`, and ids go bad at once, so the stop ends with the request.
  private resumeRequested(seq: number, args: DapArguments): void {
    if (!this.stop) return;
    const threadId = typeof args.threadId === 'number' ? args.threadId : this.stop.details.threadId;
    this.pendingResume = { seq, from: this.stop, event: { threadId, allThreadsContinued: args.singleThread !== true } };
    this.enter('running');
  }

  private responded(response: DebugProtocol.Response): void {
    const { command, success, request_seq: seq } = response;
    if (this.pendingResume?.seq === seq) {
      if (success) this.confirmResume(response.body as Partial<DebuggerContinuedEvent> | undefined);
      else this.undoResume(this.pendingResume);
    } else if (command === 'pause' && !success) {
      this.pauseRequested = false;
    } else if (command === 'stackTrace') {
      this.learnFrames(response);
    } else if ((command === 'launch' || command === 'attach') && success && this.state === 'starting') {
      this.enter('running');
    }
  }

  private happened(event: DebugProtocol.Event): void {
    switch (event.event) {
      case 'stopped':
        this.stopped((event as DebugProtocol.StoppedEvent).body);
        break;
      case 'continued':
        this.continued((event as DebugProtocol.ContinuedEvent).body);
        break;
      case 'exited':
        this.confirmResume();
        this.exitCode = (event as DebugProtocol.ExitedEvent).body.exitCode;
        this.enter('exited');
        break;
      case 'terminated':
        this.end();
        break;
    }
  }

  private stopped(body: DebugProtocol.StoppedEvent['body']): void {
    // CodeLLDB sends a stop without a reason only to make the editor redraw.
    if (body.reason === '') {
      this.stop?.focusFilter.expectAutomaticMove();
      return;
    }
    this.confirmResume();
    const description = body.description ?? body.text ?? '';
    const event = {
      reason: this.pauseRequested && description.includes('SIGSTOP') ? 'pause' : body.reason,
      threadId: body.threadId ?? 0,
      description,
      allThreadsStopped: body.allThreadsStopped ?? false,
    };
    this.pauseRequested = false;
    this.stopCount++;
    this.stackRequests.clear();
    const details = { ...event, hitBreakpointIds: body.hitBreakpointIds };
    this.enter('stopped', { details, focusFilter: new FocusFilter(event.threadId) });
    this.onEvent.fire({ event: 'debuggerStopped', ...event });
  }

  // It repeats for each logpoint hit and false condition; only a change is published.
  private continued({ threadId, allThreadsContinued = true }: DebugProtocol.ContinuedEvent['body']): void {
    const wasStopped = this.stop !== undefined;
    if (this.state !== 'running') this.enter('running');
    if (wasStopped) this.onEvent.fire({ event: 'debuggerContinued', threadId, allThreadsContinued });
    else this.confirmResume({ allThreadsContinued });
  }

  // debuggerContinued waits for the adapter's word, because the base protocol cannot take it back.
  private confirmResume(reported?: Partial<DebuggerContinuedEvent>): void {
    if (!this.pendingResume) return;
    const { threadId, allThreadsContinued } = this.pendingResume.event;
    this.pendingResume = undefined;
    this.onEvent.fire({
      event: 'debuggerContinued',
      threadId,
      allThreadsContinued: reported?.allThreadsContinued ?? allThreadsContinued,
    });
  }

  private undoResume({ from }: PendingResume): void {
    this.pendingResume = undefined;
    from.focusFilter.expectAutomaticMove();
    this.enter('stopped', from);
  }

  private learnFrames(response: DebugProtocol.Response): void {
    const request = this.stackRequests.get(response.request_seq);
    this.stackRequests.delete(response.request_seq);
    if (!request || !response.success) return;
    const body = response.body as Partial<DebugProtocol.StackTraceResponse['body']> | undefined;
    this.stop?.focusFilter.learn(request.threadId, request.startFrame ?? 0, body?.stackFrames ?? []);
  }

  private enter(state: State, stop?: Stop): void {
    this.state = state;
    this.stop = stop;
    // A restart in place reports an exit and then carries on.
    if (state !== 'exited') this.exitCode = undefined;
    this.publish();
  }

  private publish(): void {
    this.onEvent.fire({ event: 'sessionChanged', session: this.snapshot });
  }
}
