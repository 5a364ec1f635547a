// Every way a request can fail, each with its cause and the next step.
import { quote } from './log';
import { type Code, MAX_BREAKPOINTS, MAX_COMMAND_BYTES, MAX_MESSAGE_BYTES, PROTOCOL_VERSION } from './protocol.gen';

export class RequestError extends Error {
  constructor(
    readonly code: Code,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function malformed(cause: string): RequestError {
  const example = '{"type":"request","command":"getState","id":1}';
  return new RequestError('malformed', `${cause}. Send one JSON object per text message, such as ${example}.`);
}

export function badField(command: string, problem: string): RequestError {
  return new RequestError('malformed', `${command}: ${problem}. Correct the request and send it again.`);
}

export function unknownCommand(command: string, known: string[]): RequestError {
  return new RequestError('unknownCommand', `There is no command ${quote(command)}. Use one of: ${known.join(', ')}.`);
}

export function commandTooLarge(): RequestError {
  return new RequestError('tooLarge', `A command or expression is limited to ${MAX_COMMAND_BYTES >> 10} KiB. Send a shorter one.`);
}

export function responseTooLarge(): RequestError {
  return new RequestError('tooLarge', `The answer is over the limit of ${MAX_MESSAGE_BYTES >> 20} MiB for one message. Ask for less at a time.`);
}

export function unsupportedVersion(version: number): RequestError {
  return new RequestError('version', `There is no protocol version ${version}. Send hello with protocolVersion ${PROTOCOL_VERSION}.`);
}

export function noSession(): RequestError {
  return new RequestError('noSession', 'This window has no debug session. Start one in VS Code (F5).');
}

export function unknownSession(id: string): RequestError {
  return new RequestError('noSession', `This window has no debug session ${quote(id)}. Leave out sessionId to use the active one.`);
}

export function sessionEnded(name: string): RequestError {
  return new RequestError('noSession', `The debug session ${quote(name)} has ended. Start it again in VS Code (F5).`);
}

export function running(): RequestError {
  return new RequestError('running', 'The program is running. Pause it, or wait for it to stop.');
}

export function stale(stop: number): RequestError {
  return new RequestError('stale', `The program is not at stop ${stop}: it has moved on. Get its state and stack again.`);
}

export function notLldb(debugType: string): RequestError {
  return new RequestError('unsupported', `LLDB commands need a session of type "lldb", and this one is ${quote(debugType)}. Read its stack and variables instead, or debug with CodeLLDB.`);
}

export function inspectOnly(what: string): RequestError {
  return new RequestError('forbidden', `${quote(what)} is not allowed while mcpDebugger.access is "inspect". Ask the person to set it to "full".`);
}

export function replacesBreakpoints(dapCommand: string): RequestError {
  return new RequestError('forbidden', `${dapCommand} would replace the person's breakpoints. Use addBreakpoints or removeBreakpoints instead.`);
}

export const NO_REASON = 'The debug adapter refused the request and gave no reason. See the Debug Console.';

/** Passes on the adapter's message, since only the adapter knows the cause. */
export function adapterFailed(error: unknown): RequestError {
  return new RequestError('adapter', messageOf(error) || NO_REASON);
}

export function noSuchFrame(threadId: number, frame: number): RequestError {
  return new RequestError('adapter', `Thread ${threadId} has no frame ${frame}. Pass a frameId from getStackTrace.`);
}

export function timedOut(milliseconds: number): RequestError {
  return new RequestError('timeout', `The debugger did not answer within ${milliseconds / 1000} s, and may still carry out the request. Check the session in VS Code.`);
}

export function tooManyBreakpoints(): RequestError {
  return new RequestError('tooLarge', `A window is limited to ${MAX_BREAKPOINTS.toLocaleString('en')} breakpoints. Remove some first.`);
}

export function breakpointsTooLarge(): RequestError {
  return new RequestError('tooLarge', `The list of breakpoints must fit in a message of ${MAX_MESSAGE_BYTES >> 20} MiB. Shorten their conditions, messages and notes.`);
}

export function unknownStart(id: string): RequestError {
  return new RequestError('noSession', `This window has no start ${quote(id)}. Pass the startId of a recent startSession.`);
}

export function didNotStop(name: string): RequestError {
  return new RequestError('timeout', `The debug session ${quote(name)} was told to stop and has not ended. Check it in VS Code.`);
}

// The texts of Session.error and startFailed.

export function adapterDied(cause: string): string {
  return `The debug adapter ended unexpectedly (${cause}). See the Debug Console, then start the program again.`;
}

/** A cause for adapterDied. To a parse error VS Code appends the whole message, which can hold the program's output. */
export function brokenConnection({ message }: Error): string {
  return message.includes('\n') ? 'it sent garbage that is not DAP' : `its connection broke: ${message}`;
}

export function noDebugger(debugType: string): string {
  return debugType === 'lldb'
    ? 'No extension in this window provides the debug type "lldb". CodeLLDB (vadimcn.vscode-lldb) must be installed and enabled.'
    : `No extension in this window provides the debug type ${quote(debugType)}. Install one that does; for the type "lldb", CodeLLDB must be installed.`;
}

export const START_CANCELLED = 'The start was cancelled by stopSession. Send startSession to try again.';
export const START_DECLINED = 'VS Code did not start the session. Look in its window for the reason, then start again.';

export function adapterStartTimedOut(milliseconds: number): string {
  return `The debug adapter did not start within ${milliseconds / 1000} s. Look for an error dialog in VS Code, then start again.`;
}

export function internal(error: unknown): RequestError {
  return new RequestError('internal', `The extension failed: ${messageOf(error)}. Report this with the MCP Debugger Bridge log.`);
}
