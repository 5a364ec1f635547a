// Seeded slips in valid requests. FUZZ_SEEDS plays more of them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import schema from '../../protocol/schema.json';
import type { CommandName, Context } from '../src/commands';
import { answer } from '../src/server/dispatch';
import { FakeHost, openWindow } from './fakeHost';
import { FakeAdapter, FakeLog, type Message } from './fakes';

const SEEDS = Number(process.env.FUZZ_SEEDS ?? 1500);

const breakpoints = [{ path: '/project/a.c', line: 3, condition: 'i > 1' }, { function: 'main' }];
const VALID: Record<CommandName, Message> = {
  executeLldbCommand: { lldb_command: 'bt', frameId: 1, atDisconnect: 'x', stop: 1 },
  getStackTrace: { sessionId: 's1', threadId: 7, startFrame: 0, levels: 2 },
  getVariables: { variablesReference: 1, start: 0, count: 2 },
  getScopes: { frameId: 1 },
  getState: { sessionId: 's1' },
  dapRequest: { dapCommand: 'readMemory', arguments: { expression: 'x', threadId: 7 } },
  hello: { protocolVersion: 1, clientName: 'fuzz' },
  startSession: { startId: 'a', folder: '/project', configuration: { type: 'lldb', request: 'launch', name: 'demo' }, breakpoints },
  stopSession: { sessionId: 's1' },
  addBreakpoints: { breakpoints, temporaryFor: 's1' },
  removeBreakpoints: { ids: ['1'] },
  getOutput: { sessionId: 's1' },
  flushOutput: { sessionId: 's1' },
  reportAgent: { agentId: 'a', name: 'fuzz', sessions: [{ id: 's1', text: 'x', state: 'running' }], points: [{ id: '1', kind: 'trace', text: 'x', enabled: true }] },
  reportCall: { call: 1, agent: 'fuzz', state: 'done', text: 'x', reply: 'y', findings: [{ path: '/project/a.c', line: 3, text: 'z' }] },
};
const ODD: unknown[] = [null, true, 0, -1, 1.5, 1e308, '', ' ', 'a\nb', '\ud800', '__proto__', 'constructor', 'toString', 'next', 'evaluate', [], [null], {}, { toString: 1 }];
const READS = ['stackTrace', 'scopes', 'variables', 'readMemory'];

type Random = (below: number) => number;

function seeded(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Replaces or drops one field, at any depth. */
function slip(message: Message, random: Random): void {
  const keys = Object.keys(message);
  const key = keys[random(keys.length)] ?? 'extra';
  const value = message[key];
  if (typeof value === 'object' && value !== null && random(4) > 0) slip(value as Message, random);
  else message[key] = structuredClone(ODD[random(ODD.length + 2)]);
}

function requestFor(random: Random): string {
  const [command, fields] = Object.entries(VALID)[random(Object.keys(VALID).length)] ?? [];
  const message: Message = { type: 'request', command, id: 1, ...structuredClone(fields) };
  for (let slips = random(3); slips > 0; slips--) slip(message, random);
  const text = JSON.stringify(message);
  const at = random(text.length);
  return random(8) > 0 ? text : text.slice(0, at) + text.slice(at + 1 + random(5));
}

async function play(seed: number): Promise<boolean> {
  const random = seeded(seed);
  const host = new FakeHost();
  const window = openWindow(host);
  const access = random(3) === 0 ? 'inspect' : 'full';
  window.configure(['/project'], access);
  const adapter = new FakeAdapter(window);
  const body = { stackFrames: [{ id: 1, name: 'main' }], scopes: [], variables: [], result: '' };
  adapter.answers = Object.fromEntries([...READS, 'evaluate'].map((command) => [command, () => body]));
  adapter.stop();

  const request = requestFor(random);
  const context: Context = { window, caller: { id: 'c1', saidHello: true, recordHello: () => undefined } };
  const log = new FakeLog();
  const text = await answer(Buffer.from(request), false, context, log);
  const response = JSON.parse(text) as Message;
  const story = `seed ${seed}: ${request} got ${text}`;
  assert.equal(response.type, 'response', story);
  if (request.includes(',"id":1,') && response.code !== 'malformed') assert.equal(response.id, 1, story);
  if (response.success !== true) {
    assert(schema.$defs.Code.enum.includes(String(response.code)) && response.code !== 'internal' && response.error, story);
  }
  if (response.code === 'malformed' || access === 'inspect') {
    assert.deepEqual(window.breakpoints.list, [], story);
    assert(adapter.session.isLive && adapter.requests.every(({ command }) => READS.includes(command)), story);
  }
  return response.success === true;
}

test('any request gets one well-formed answer, and one that is refused changes nothing', async () => {
  let accepted = 0;
  for (let seed = 0; seed < SEEDS; seed++) accepted += Number(await play(seed));
  assert(accepted > SEEDS / 5 && accepted < (SEEDS * 4) / 5, `${accepted} of ${SEEDS} were accepted, so the slips miss one side`);
});
