// One handler for each command of the wire protocol.
import type { DebugProtocol } from '@vscode/debugprotocol';
import { checkBreakpoints } from './breakpoints/check';
import * as dap from './debug/dap';
import { Relay } from './debug/relay';
import * as errors from './errors';
import { type Commands, MAX_COMMAND_BYTES, PROTOCOL_VERSION, type StackFrame, type Variable } from './protocol.gen';
import { sessionScope } from './scope';
import type { WindowState } from './windowState';

/** The client that a request came from. */
export interface Caller {
  readonly id: string;
  /** Whether it sent hello, and so gets more than the base protocol. */
  readonly saidHello: boolean;
  recordHello(name: string | undefined): void;
}

export interface Context {
  window: WindowState;
  caller: Caller;
}

export type CommandName = keyof Commands;
export type Params<Name extends CommandName> = Commands[Name]['params'];
type Result<Name extends CommandName> = Commands[Name]['result'];
type Handler<Name extends CommandName> = (params: Params<Name>, context: Context) => Result<Name> | Promise<Result<Name>>;

const DEFAULT_LEVELS = 1000;

export const handlers: { [Name in CommandName]: Handler<Name> } = {
  async executeLldbCommand(params, context) {
    requireFullAccess(context, 'executeLldbCommand');
    checkLength(params.lldb_command);
    checkLength(params.atDisconnect ?? '');
    const relay = relayFor(params, context);
    const { handle, currentStop } = relay.session;
    if (handle.debugType !== 'lldb') throw errors.notLldb(handle.debugType);
    if (params.atDisconnect) context.window.disconnectCommands.set(relay.session, context.caller.id, params.atDisconnect);
    // Without a frame, `register read` claims that there is no process.
    const frameId = params.frameId ?? (currentStop === undefined ? undefined : await relay.currentFrameId());
    // Only the context `_command` returns the output. It also shows it in the person's Debug Console.
    const { result } = await relay.send<{ result?: string }>('evaluate', {
      expression: params.lldb_command,
      context: '_command',
      frameId,
      ...(params.pauses && { [dap.PAUSES]: true }),
    });
    return { result: result ?? '' };
  },

  async getStackTrace(params, context) {
    const relay = relayFor(params, context);
    const { stackFrames } = await relay.send<DebugProtocol.StackTraceResponse['body']>('stackTrace', {
      threadId: params.threadId ?? relay.currentFrame().threadId,
      startFrame: params.startFrame ?? 0,
      levels: params.levels || DEFAULT_LEVELS + 1, // The extra frame shows whether there are more.
    });
    const shown = stackFrames.slice(0, params.levels || DEFAULT_LEVELS);
    return {
      stackFrames: shown.map((frame) => toStackFrame(frame, context.caller)),
      ...(!params.levels && shown.length < stackFrames.length && { truncated: true }),
    };
  },

  async getVariables(params, context) {
    const { variablesReference, filter, start, count } = params;
    const { variables } = await relayFor(params, context).send<DebugProtocol.VariablesResponse['body']>('variables', {
      variablesReference,
      filter,
      start,
      count,
    });
    return { variables: variables.map((variable) => toVariable(variable, context.caller)) };
  },

  async getScopes(params, context) {
    const relay = relayFor(params, context);
    const frameId = params.frameId ?? (await relay.currentFrameId());
    const { scopes } = await relay.send<DebugProtocol.ScopesResponse['body']>('scopes', { frameId });
    return {
      scopes: scopes.map(({ name, variablesReference, expensive }) => ({
        name,
        variablesReference,
        expensive: (expensive as boolean | undefined) ?? false, // Some adapters leave it out.
      })),
    };
  },

  getState({ sessionId }, { window }) {
    const tracked = sessionId ? window.sessions.find(sessionId) : window.sessions.active;
    if (!tracked) {
      if (sessionId) throw errors.unknownSession(sessionId);
      return { state: 'none', isStopped: false };
    }
    const session = tracked.snapshot;
    return {
      state: session.state,
      isStopped: session.state === 'stopped',
      currentThreadId: tracked.currentFrame?.threadId,
      stopReason: session.stopped?.reason,
      session,
    };
  },

  async dapRequest(params, context) {
    const { dapCommand, arguments: args = {} } = params;
    if (dap.replacesBreakpoints(dapCommand)) throw errors.replacesBreakpoints(dapCommand);
    if (!dap.isRead(dapCommand)) requireFullAccess(context, dapCommand);
    if (typeof args.expression === 'string') checkLength(args.expression);
    return { body: await relayFor(params, context).send(dapCommand, args) };
  },

  hello({ protocolVersion, clientName, agentId }, { window, caller }) {
    if (protocolVersion < 1) throw errors.unsupportedVersion(protocolVersion);
    caller.recordHello(clientName);
    window.roster.describe(caller.id, { agentId, name: clientName });
    return {
      protocolVersion: Math.min(protocolVersion, PROTOCOL_VERSION),
      clientId: caller.id,
      window: window.snapshot,
      sessions: window.sessions.all.map((session) => session.snapshot),
      breakpoints: window.breakpoints.list,
    };
  },

  startSession(params, context) {
    requireFullAccess(context, 'startSession');
    const { window, caller } = context;
    if (params.folder && !window.snapshot.folders.includes(params.folder)) {
      throw errors.badField('startSession', `folder must be one of this window's, ${JSON.stringify(window.snapshot.folders)}`);
    }
    window.lifecycle.start({ ...params, breakpoints: checkBreakpoints('startSession', params.breakpoints ?? []) }, caller.id);
    return {};
  },

  async stopSession({ sessionId, startId }, context) {
    requireFullAccess(context, 'stopSession');
    const { window, caller } = context;
    if (startId) await window.lifecycle.cancel(startId, caller.id);
    else await window.lifecycle.stop(window.sessions.requireKnown(sessionId), caller.id);
    return {};
  },

  async addBreakpoints({ breakpoints, temporaryFor }, context) {
    requireFullAccess(context, 'addBreakpoints');
    const { window, caller } = context;
    const wanted = checkBreakpoints('addBreakpoints', breakpoints);
    const scope = temporaryFor ? sessionScope(window.sessions.require(temporaryFor).handle.id) : undefined;
    await window.breakpoints.add(wanted, caller.id, scope);
    return { breakpoints: window.breakpoints.list };
  },

  async removeBreakpoints({ ids }, context) {
    requireFullAccess(context, 'removeBreakpoints');
    const { window, caller } = context;
    await window.breakpoints.remove(ids, caller.id);
    return { breakpoints: window.breakpoints.list };
  },

  getOutput({ sessionId, sinceRestart }, { window }) {
    const { output, outputSinceRestart } = window.sessions.requireKnown(sessionId);
    return { output: (sinceRestart && outputSinceRestart ? outputSinceRestart : output).pieces };
  },

  async flushOutput({ sessionId }, { window }) {
    await window.sessions.requireKnown(sessionId).terminalCopy?.flush();
    return {};
  },

  reportAgent(params, { window, caller }) {
    window.roster.describe(caller.id, params);
    return {};
  },

  reportCall(params, { window, caller }) {
    window.history.record({ clientId: caller.id, agentId: window.roster.find(caller.id)?.agentId }, params);
    return {};
  },
};

function relayFor(target: { sessionId?: string; stop?: number }, { window, caller }: Context): Relay {
  // Stops count from 1, so 0 names none.
  return new Relay(window.sessions.require(target.sessionId), caller.id, target.stop || undefined);
}

function requireFullAccess({ window }: Context, what: string): void {
  if (window.snapshot.access !== 'full') throw errors.inspectOnly(what);
}

function checkLength(text: string): void {
  if (Buffer.byteLength(text) > MAX_COMMAND_BYTES) throw errors.commandTooLarge();
}

function toStackFrame(frame: DebugProtocol.StackFrame, caller: Caller): StackFrame {
  const { id, name, instructionPointerReference } = frame;
  const path = frame.source?.path ?? '';
  // Without a file, CodeLLDB's line counts in a disassembly that the client cannot see.
  const base = { id, name, source: { path }, line: path ? frame.line : 0, column: path ? frame.column : 0 };
  return caller.saidHello ? { ...base, instructionPointerReference } : base;
}

function toVariable(variable: DebugProtocol.Variable, caller: Caller): Variable {
  const { name, value, type = '', variablesReference, evaluateName, memoryReference, indexedVariables } = variable;
  const base = { name, value, type, variablesReference };
  return caller.saidHello ? { ...base, evaluateName, memoryReference, indexedVariables } : base;
}
