// What each DAP request does to the program, as far as the bridge must know.

export type DapArguments = Record<string, unknown>;

/** The argument that tags a request with the client that sent it. The person's requests have none. */
export const ORIGIN = '_origin';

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

export function resumes(command: string): boolean {
  return RESUMES.has(command);
}

/** Whether leaving the current stop can be this request's own doing. */
export function mayLeaveStop(command: string, args: DapArguments): boolean {
  const isDebuggerCommand = command === 'evaluate' && (args.context === 'repl' || args.context === '_command');
  return RESUMES.has(command) || ENDS.has(command) || isDebuggerCommand;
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
