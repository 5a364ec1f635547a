import { isAbsolute, normalize } from 'node:path';
import * as errors from '../errors';
import { MAX_BREAKPOINTS, MAX_COMMAND_BYTES, type NewBreakpoint } from '../protocol.gen';

/** VS Code's editors count lines in 31 bits. */
const MAX_LINE = 2 ** 31 - 1;

/** Returns a client's breakpoints with plain paths, and without unknown or empty fields. */
export function checkBreakpoints(command: string, breakpoints: NewBreakpoint[]): NewBreakpoint[] {
  if (breakpoints.length > MAX_BREAKPOINTS) throw errors.tooManyBreakpoints();
  return breakpoints.map((breakpoint, index) => {
    const problem = problemWith(breakpoint);
    if (problem) throw errors.badField(command, `breakpoints/${index} ${problem}`);
    const { path, line, function: name, condition, hitCondition, logMessage, note } = breakpoint;
    for (const text of [path, name, condition, hitCondition, logMessage, note]) {
      if (Buffer.byteLength(text ?? '') > MAX_COMMAND_BYTES) throw errors.commandTooLarge();
    }
    return {
      ...(path ? { path: normalize(path), line } : { function: name }),
      condition: condition || undefined,
      hitCondition: hitCondition || undefined,
      logMessage: logMessage || undefined,
      note: note || undefined,
    };
  });
}

function problemWith({ path, line = 0, function: name, logMessage }: NewBreakpoint): string | undefined {
  if (Boolean(path) === Boolean(name)) return 'must have either path and line, or function';
  if (!path) return logMessage ? 'needs path and line, because DAP has no logMessage for a function' : undefined;
  if (!isAbsolute(path)) return 'must have an absolute path';
  return line >= 1 && line <= MAX_LINE ? undefined : 'must have a line, counted from 1';
}
