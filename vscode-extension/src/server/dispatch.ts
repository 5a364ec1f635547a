// Turns one incoming message into the text of its response.
import { type CommandName, type Context, handlers } from '../commands';
import * as errors from '../errors';
import { type Log, quote } from '../log';
import { MAX_MESSAGE_BYTES } from '../protocol.gen';
import { describeRequest } from './describe';
import { validParams } from './validate';

export const REQUEST_TIMEOUT_MS = 45_000;

/** A longer id or command name is not echoed, so that an error response always fits in a message. */
const MAX_ECHOED_LENGTH = 1024;

interface Envelope {
  type: 'response';
  command: string;
  id: string | number | null;
}

/** Never rejects: whatever goes wrong becomes an error response. */
export async function answer(data: Buffer, isBinary: boolean, context: Context, log: Log): Promise<string> {
  const envelope: Envelope = { type: 'response', command: '', id: null };
  try {
    const { type, command, id, ...fields } = parse(data, isBinary);
    if (isShortText(command)) envelope.command = command;
    if (isShortText(id) || (typeof id === 'number' && Number.isFinite(id))) envelope.id = id;
    if (type !== 'request') throw errors.malformed('The field "type" must be "request"');
    if (envelope.command === '') throw errors.malformed('The field "command" must name a command');
    if (envelope.id === null) throw errors.malformed('The field "id" must be a number or a short string');
    if (!isCommand(envelope.command)) throw errors.unknownCommand(envelope.command, Object.keys(handlers));

    // An agent that reports its calls is logged by those, in words.
    const isDetail = envelope.command === 'reportAgent' || context.window.roster.find(context.caller.id)?.agentId !== undefined;
    log[isDetail ? 'debug' : 'info'](`${context.caller.id} asked ${describeRequest(envelope.command, fields)}`);
    const result = await withinTimeout(run(envelope.command, fields, context));
    const text = JSON.stringify({ ...envelope, success: true, ...result });
    if (Buffer.byteLength(text) > MAX_MESSAGE_BYTES) throw errors.responseTooLarge();
    return text;
  } catch (thrown) {
    if (!(thrown instanceof errors.RequestError) && thrown instanceof Error) log.error(thrown.stack ?? thrown.message);
    const { code, message } = thrown instanceof errors.RequestError ? thrown : errors.internal(thrown);
    log.warn(`${context.caller.id} was refused ${quote(envelope.command)} (${code}): ${quote(message)}`);
    return JSON.stringify({ ...envelope, success: false, error: message, code });
  }
}

function parse(data: Buffer, isBinary: boolean): Record<string, unknown> {
  if (isBinary) throw errors.malformed('The message is binary');
  let message: unknown;
  try {
    message = JSON.parse(data.toString());
  } catch {
    throw errors.malformed('The message is not JSON');
  }
  if (typeof message !== 'object' || message === null || Array.isArray(message)) {
    throw errors.malformed('The message is not a JSON object');
  }
  return message as Record<string, unknown>;
}

function isShortText(value: unknown): value is string {
  return typeof value === 'string' && value.length <= MAX_ECHOED_LENGTH;
}

function isCommand(name: string): name is CommandName {
  return Object.hasOwn(handlers, name);
}

// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- Name ties the handler to its parameters.
async function run<Name extends CommandName>(command: Name, fields: Record<string, unknown>, context: Context): Promise<object> {
  return handlers[command](validParams(command, fields), context);
}

async function withinTimeout<T>(work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(errors.timedOut(REQUEST_TIMEOUT_MS)), REQUEST_TIMEOUT_MS);
  });
  try {
    return await Promise.race([work, timeout]);
  } finally {
    clearTimeout(timer);
  }
}
