import type { DebugProtocol } from '@vscode/debugprotocol';
import { adapterDied } from '../errors';
import type { DebuggerContinuedEvent, Focus, Session, State, Stopped } from '../protocol.gen';
import { Signal } from '../signal';
import type { WireEvent } from '../wireEvent';
import { argumentsOf, type DapArguments, failureOf, isRawCommand, ORIGIN, PAUSES, resumes, senderOf, STAYS } from './dap';
import { FocusFilter } from './focus';
import { MoveLog } from './moves';
import { OutputLog, piecesOf } from './output';
import { isDebuggersConsole, type TerminalCopy, type TerminalRequest } from './terminalCopy';

/** The editor's handle on a debug session. */
export interface SessionHandle {
  id: string;
  name: string;
  debugType: string;
  configuration: Record<string, unknown>;
  /** Present when a client started the session. */
  startId?: string;
  /** Presses the Stop button. */
  stop(): PromiseLike<void>;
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

const STARTS = new Set(['initialize', 'launch', 'attach']);

/** One debug session's state, worked out from the DAP messages between VS Code and the adapter. */
export class TrackedSession {
  readonly onEvent = new Signal<[WireEvent]>();
  /** Each DAP message, before it changes the state. */
  readonly onMessage = new Signal<[DebugProtocol.ProtocolMessage]>();
  readonly onEnded = new Signal();
  /** The adapter asks for a terminal for the program. A listener may set `terminalCopy`. */
  readonly onTerminal = new Signal<[TerminalRequest]>();
  terminalCopy: TerminalCopy | undefined;
  readonly output = new OutputLog();
  /** Set once the session has been restarted in place. */
  outputSinceRestart: OutputLog | undefined;
  readonly moves: MoveLog;
  private stopCount: number;
  private state: State = 'starting';
  private stop: Stop | undefined;
  private exitCode: number | undefined;
  private error: string | undefined;
  private dataBreakpointChanges: number | undefined;
  private outputInTerminal: true | undefined;
  private showsDisassembly: true | undefined;
  /** Fails each request of ours that waits for an answer. */
  private readonly waiting = new Set<(error: Error) => void>();
  /** The client whose stopSession is on its way. VS Code's own request cannot carry the tag. */
  private stopRequestedBy: string | undefined;
  /** Someone asked for the end, so it is neither the program's own exit nor the adapter's death. */
  private endRequested = false;
  /** An unanswered restart request, during which the old process's exit is not the session's. */
  private restart: { oldProcessExited: boolean } | undefined;
  private pendingResume: PendingResume | undefined;
  private pauseRequested = false;
  /** The command of each unanswered request. CodeLLDB leaves it empty in a refusal. */
  private readonly commands = new Map<number, string>();
  /** VS Code's own unanswered stackTrace requests of this stop, by sequence number. */
  private readonly stackRequests = new Map<number, DebugProtocol.StackTraceArguments>();

  /** Restart can bring a new adapter under the id of `earlier`, and stop and move numbers must not repeat. */
  constructor(
    readonly handle: SessionHandle,
    earlier?: Session,
  ) {
    this.stopCount = earlier?.stop ?? 0;
    this.moves = new MoveLog(earlier?.lastMove);
  }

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
    const { id, name, debugType, configuration, startId } = this.handle;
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
      startId,
      lastMove: this.moves.last,
      error: this.error,
      dataBreakpointChanges: this.dataBreakpointChanges,
      outputInTerminal: this.outputInTerminal,
      outputCopied: this.terminalCopy && true,
      showsDisassembly: this.showsDisassembly,
    };
  }

  /** Fails as soon as the adapter dies. VS Code would wait for an adapter whose death it cannot see. */
  request(command: string, args: DapArguments): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      void Promise.resolve(this.handle.request(command, args))
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  sentToAdapter(message: DebugProtocol.ProtocolMessage): void {
    if (message.type !== 'request') return;
    const { command, seq } = message as DebugProtocol.Request;
    const args = argumentsOf(message as DebugProtocol.Request);
    this.commands.set(seq, command);
    this.onMessage.fire(message);
    this.readDisplaySettings(command === '_adapterSettings' ? args : args._adapterSettings);
    if (resumes(command)) {
      this.handleResumeRequest(seq, command, args);
    } else if (command === 'pause' || args[PAUSES] === true) {
      this.pauseRequested = !this.stop;
      if (this.isLive && !this.stop) this.moves.requested(seq, 'pause', senderOf(args));
    } else if (command === 'disconnect' || command === 'terminate') {
      this.handleEndRequest(seq, command, args);
    } else if (isRawCommand(command, args) && args[STAYS] !== true) {
      this.moves.rawCommandSent(args, this.stopCount);
    } else if (command === 'stackTrace' && this.stop && !(ORIGIN in args)) {
      this.stackRequests.set(seq, args as unknown as DebugProtocol.StackTraceArguments);
    }
  }

  receivedFromAdapter(message: DebugProtocol.ProtocolMessage): void {
    if (message.type === 'request') {
      this.handleReverseRequest(message as DebugProtocol.Request);
      return;
    }
    this.onMessage.fire(message);
    if (message.type === 'response') this.handleResponse(message as DebugProtocol.Response);
    if (message.type === 'event') this.handleEvent(message as DebugProtocol.Event);
  }

  focusMoved(threadId: number, frameId: number | undefined): void {
    const focus = this.stop?.focusFilter.moved(threadId, frameId);
    if (!this.stop || !focus) return;
    this.stop.focus = focus;
    this.publish();
  }

  /** Attributes VS Code's next disconnect or terminate request to this client. */
  expectStopBy(clientId: string): void {
    this.stopRequestedBy = clientId;
  }

  /** The adapter's process ended, or its connection broke. */
  adapterEnded(cause: string): void {
    this.fail(adapterDied(cause));
    if (this.error === undefined) return; // After an orderly end, answers may still be on their way.
    for (const reject of this.waiting) reject(new Error(this.error));
  }

  end(): void {
    this.pendingResume = undefined;
    if (!this.isLive) return;
    this.enter('exited');
    this.onEnded.fire();
  }

  private fail(error: string): void {
    if (this.isLive && !this.endRequested) this.error = error;
    this.end();
  }

  // CodeLLDB's extension sends these with the launch, and again when the person changes one.
  private readDisplaySettings(settings: unknown): void {
    const mode = (settings as { showDisassembly?: unknown } | null | undefined)?.showDisassembly;
    const shows = mode === 'always' || undefined;
    if (typeof mode !== 'string' || shows === this.showsDisassembly) return;
    this.showsDisassembly = shows;
    this.publish();
  }

  // VS Code also disconnects after the program's own exit, and after its own terminate.
  private handleEndRequest(seq: number, command: string, args: DapArguments): void {
    if (!this.isLive || this.endRequested) return;
    this.endRequested = true;
    const by = ORIGIN in args ? senderOf(args) : (this.stopRequestedBy ?? senderOf(args));
    this.stopRequestedBy = undefined;
    this.moves.requested(seq, args.restart === true ? 'restart' : command, by);
  }

  private handleReverseRequest(request: DebugProtocol.Request): void {
    const terminal = argumentsOf(request) as unknown as TerminalRequest;
    if (request.command !== 'runInTerminal' || isDebuggersConsole(terminal, this.handle.name)) return;
    this.terminalCopy = undefined;
    this.onTerminal.fire(terminal);
    this.followTerminalCopy();
  }

  private followTerminalCopy(): void {
    const copy = this.terminalCopy;
    this.outputInTerminal = copy ? undefined : true;
    this.publish();
    copy?.onLost.listen(() => {
      if (copy !== this.terminalCopy || !this.isLive || this.endRequested) return;
      this.terminalCopy = undefined;
      this.followTerminalCopy();
    });
  }

  // Adapters need not send `continued`, and frame ids become invalid at once, so the stop ends with the request.
  private handleResumeRequest(seq: number, command: string, args: DapArguments): void {
    if (command === 'restart') {
      this.restart = { oldProcessExited: false };
      this.outputSinceRestart = new OutputLog();
    } else if (!this.stop) return;
    if (this.stop) {
      const threadId = typeof args.threadId === 'number' ? args.threadId : this.stop.details.threadId;
      this.pendingResume = { seq, from: this.stop, event: { threadId, allThreadsContinued: args.singleThread !== true } };
    }
    this.endRequested = false; // The program survived a terminate request.
    this.moves.requested(seq, command, senderOf(args));
    this.enter('running');
  }

  private handleResponse(response: DebugProtocol.Response): void {
    const { success, request_seq: seq } = response;
    const command = this.commands.get(seq) ?? response.command;
    this.commands.delete(seq);
    const restartLostProcess = command === 'restart' && this.restart?.oldProcessExited;
    if (command === 'restart') this.restart = undefined;
    if (!success && (STARTS.has(command) || restartLostProcess)) {
      // VS Code would end the session only once the person has dismissed its dialog.
      this.fail(failureOf(response));
      return;
    }
    // VS Code ends the session whatever the adapter says to a disconnect.
    if (!success && command !== 'disconnect') this.moves.refused(seq);
    if (this.pendingResume?.seq === seq) {
      if (success) this.confirmResume(response.body as Partial<DebuggerContinuedEvent> | undefined);
      else this.undoResume(this.pendingResume);
    } else if (command === 'pause' && !success) {
      this.pauseRequested = false;
    } else if (command === 'terminate' && !success) {
      this.endRequested = false;
    } else if (command === 'setDataBreakpoints') {
      this.dataBreakpointChanges = (this.dataBreakpointChanges ?? 0) + 1;
      this.publish();
    } else if (command === 'stackTrace') {
      this.recordFrames(response);
    } else if ((command === 'launch' || command === 'attach') && success && this.state === 'starting') {
      this.enter('running');
    }
  }

  private handleEvent(event: DebugProtocol.Event): void {
    switch (event.event) {
      case 'stopped':
        this.handleStopped((event as DebugProtocol.StoppedEvent).body);
        break;
      case 'continued':
        this.handleContinued((event as DebugProtocol.ContinuedEvent).body);
        break;
      case 'exited':
        this.handleExit((event as DebugProtocol.ExitedEvent).body.exitCode);
        break;
      case 'terminated':
        this.handleExit(undefined);
        break;
      case 'output':
        this.handleOutput((event as DebugProtocol.OutputEvent).body);
        break;
    }
  }

  private handleExit(code: number | undefined): void {
    if (this.restart) {
      this.restart.oldProcessExited = true;
      return;
    }
    // For a program that it was told to kill, CodeLLDB reports the signal's number as the code.
    const isNewExitCode = code !== undefined && code !== this.exitCode && !this.endRequested && this.error === undefined;
    if (code !== undefined) this.confirmResume();
    if (isNewExitCode) this.exitCode = code;
    if (this.isLive) this.end();
    else if (isNewExitCode) this.publish();
  }

  handleOutput(body: DebugProtocol.OutputEvent['body']): void {
    for (const piece of piecesOf(body, this.stop !== undefined)) {
      this.output.append(piece);
      this.outputSinceRestart?.append(piece);
      this.onEvent.fire({ event: 'output', sessionId: this.handle.id, ...piece });
    }
  }

  private handleStopped(body: DebugProtocol.StoppedEvent['body']): void {
    if (!this.isLive) return;
    // CodeLLDB sends a stop without a reason only to make the editor redraw.
    if (body.reason === '') {
      this.stop?.focusFilter.expectAutomaticMove();
      return;
    }
    // lldb-dap sends one more for each other thread that has a reason, at the same stop.
    if (this.stop?.details.allThreadsStopped && body.preserveFocusHint) return;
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

  // `continued` repeats for each logpoint hit and false condition, so only a change is published.
  private handleContinued({ threadId, allThreadsContinued = true }: DebugProtocol.ContinuedEvent['body']): void {
    if (!this.isLive) return;
    const wasStopped = this.stop !== undefined;
    if (wasStopped) this.moves.resumedWithoutRequest();
    if (this.state !== 'running') this.enter('running');
    if (wasStopped) this.onEvent.fire({ event: 'debuggerContinued', threadId, allThreadsContinued });
    else this.confirmResume({ allThreadsContinued });
  }

  // debuggerContinued waits for the adapter's confirmation, because the base protocol cannot retract it.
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

  private recordFrames(response: DebugProtocol.Response): void {
    const request = this.stackRequests.get(response.request_seq);
    this.stackRequests.delete(response.request_seq);
    if (!request || !response.success) return;
    const body = response.body as Partial<DebugProtocol.StackTraceResponse['body']> | undefined;
    this.stop?.focusFilter.recordFrames(request.threadId, request.startFrame ?? 0, body?.stackFrames ?? []);
  }

  private enter(state: State, stop?: Stop): void {
    this.state = state;
    this.stop = stop;
    // Some adapters can restart a program that has exited.
    if (state !== 'exited') this.exitCode = undefined;
    this.publish();
  }

  private publish(): void {
    this.onEvent.fire({ event: 'sessionChanged', session: this.snapshot });
  }
}
