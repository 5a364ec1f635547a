// What each DAP request does to the program, as far as the bridge must know.
import type { DebugProtocol } from '@vscode/debugprotocol';
import { NO_REASON } from '../errors';

export type DapArguments = Record<string, unknown>;

/** The argument that tags a request with the client that sent it. The person's requests have none. */
export const ORIGIN = '_origin';
/** The argument that marks a raw command as one that pauses the program. */
export const PAUSES = '_pauses';
/** The argument that marks a raw command of the extension's own, which moves nothing. */
export const STAYS = '_stays';
export const PERSON = 'person';

const STEPS = ['continue', 'next', 'stepIn', 'stepOut', 'stepBack', 'reverseContinue', 'goto', 'restartFrame'];
const RESUMES = new Set([...STEPS, 'restart']);
const ENDS = new Set(['disconnect', 'terminate', 'terminateThreads']);
const READS_OF_A_STOP = ['stackTrace', 'scopes', 'variables', 'readMemory', 'disassemble', 'exceptionInfo', 'locations'];
const READS = new Set([...READS_OF_A_STOP, 'threads', 'modules', 'source', 'loadedSources']);
const NEEDS_A_STOP = new Set([...STEPS, ...READS_OF_A_STOP, 'setVariable', 'setExpression', 'writeMemory']);
const REPLACES_BREAKPOINTS = new Set([
  'setBreakpoints',
  'setFunctionBreakpoints',
  'setDataBreakpoints',
  'setInstructionBreakpoints',
  'setExceptionBreakpoints',
]);

/** A sidecar assigns through its script, and then has CodeLLDB redraw with the last of these. */
const WRITES = new Set(['setVariable', 'setExpression', 'writeMemory', '_adapterSettings']);

const SCRIPT_COMMAND_PREFIX = 'debugger_mcp_';

/** Who sent a request: a client's id, or the person. */
export function senderOf(args: DapArguments): string {
  const origin = args[ORIGIN];
  return typeof origin === 'string' ? origin : PERSON;
}

/** Who sent a request that changes the program's memory, if the message is one. */
export function writerOf(message: DebugProtocol.ProtocolMessage): string | undefined {
  const request = message as DebugProtocol.Request;
  return message.type === 'request' && WRITES.has(request.command) ? senderOf(argumentsOf(request)) : undefined;
}

export function isRawCommand(command: string, args: DapArguments): boolean {
  return command === 'evaluate' && (args.context === 'repl' || args.context === '_command');
}

/** Whether a raw command is a call of the sidecar's LLDB script, which resumes the program only to evaluate a call. */
export function isScriptCall({ expression }: DapArguments): boolean {
  return typeof expression === 'string' && expression.startsWith(SCRIPT_COMMAND_PREFIX);
}

export function argumentsOf(request: DebugProtocol.Request): DapArguments {
  return (request.arguments ?? {}) as DapArguments;
}

/** The adapter's error message in a failed response. */
export function failureOf(response: DebugProtocol.Response): string {
  const error = (response.body as DebugProtocol.ErrorResponse['body'] | undefined)?.error;
  const detailed = error?.format.replace(/\{(\w+)\}/g, (whole, name: string) => error.variables?.[name] ?? whole);
  return detailed || response.message || NO_REASON;
}

export function resumes(command: string): boolean {
  return RESUMES.has(command);
}

/** Whether this request itself can make the program leave the current stop. */
export function mayLeaveStop(command: string, args: DapArguments): boolean {
  return RESUMES.has(command) || ENDS.has(command) || isRawCommand(command, args);
}

export function needsStop(command: string, args: DapArguments): boolean {
  return NEEDS_A_STOP.has(command) || (command === 'evaluate' && args.frameId !== undefined);
}

/** The allowlist of `inspect` access. It leaves out `evaluate`, because an expression can run code. */
export function isRead(command: string): boolean {
  return READS.has(command);
}

export function replacesBreakpoints(command: string): boolean {
  return REPLACES_BREAKPOINTS.has(command);
}
