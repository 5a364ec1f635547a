// How a request reads in the log.
import { quote } from '../log';

const SCRIPT_CALL = /^debugger_mcp_[0-9a-f]+ (\{.*\})$/;
const WORD = /^\w{1,40}$/;
const MAX_ARGUMENTS = 12;

/** One line. A call of the sidecar's LLDB script shows as its operation, not as JSON inside JSON. */
export function describeRequest(command: string, fields: Record<string, unknown>): string {
  const call = command === 'executeLldbCommand' ? describeScriptCall(fields.lldb_command) : undefined;
  return call ?? `${command} ${quote(fields)}`;
}

function describeScriptCall(text: unknown): string | undefined {
  const json = typeof text === 'string' ? SCRIPT_CALL.exec(text)?.[1] : undefined;
  if (json === undefined) return undefined;
  let request: Record<string, unknown>;
  try {
    request = JSON.parse(json) as Record<string, unknown>;
  } catch {
    return undefined;
  }
  const { op, ...rest } = request;
  const given = Object.entries(rest).filter(([, value]) => !isEmpty(value));
  // Names go unquoted, so only plain words will do: others could pass for a log entry.
  if (typeof op !== 'string' || given.length > MAX_ARGUMENTS || ![op, ...given.map(([name]) => name)].every((name) => WORD.test(name))) {
    return undefined;
  }
  return ['script', op, ...given.map(([name, value]) => `${name}=${quote(value)}`)].join(' ');
}

function isEmpty(value: unknown): boolean {
  return value === null || value === '' || value === false || (Array.isArray(value) && value.length === 0);
}
