import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';
import { MAX_COMMAND_BYTES, MAX_MESSAGE_BYTES } from '../src/protocol.gen';
import { REQUEST_TIMEOUT_MS } from '../src/server/dispatch';
import { type Bridge, FakeAdapter, startBridge } from './fakes';

async function stoppedBridge(t: TestContext): Promise<Bridge & { adapter: FakeAdapter }> {
  const bridge = await startBridge(t);
  const adapter = new FakeAdapter(bridge.window);
  adapter.answers = {
    stackTrace: () => ({ stackFrames: [{ id: 100, name: 'main', line: 3, column: 1 }] }),
    variables: () => ({ variables: [] }),
    evaluate: () => ({ result: 'done' }),
  };
  adapter.stop();
  return { ...bridge, adapter };
}

test('frames get plain paths, and more than the base fields only after hello', async (t) => {
  const { client, adapter } = await stoppedBridge(t);
  const frame = { id: 1, name: 'f', line: 3, column: 5 };
  adapter.answers.stackTrace = () => ({
    stackFrames: [
      { ...frame, source: { name: 'a', path: 'vscode-remote://host:1/my%20dir/a.c' }, instructionPointerReference: '0x1' },
      { ...frame, source: { sourceReference: 9 } },
    ],
  });
  const first = { ...frame, source: { path: '/my dir/a.c' } };
  const second = { ...frame, source: { path: '' }, line: 0, column: 0 };
  assert.deepEqual((await client.ask('getStackTrace')).stackFrames, [first, second]);
  await client.ask('hello', { protocolVersion: 1 });
  assert.deepEqual((await client.ask('getStackTrace')).stackFrames, [{ ...first, instructionPointerReference: '0x1' }, second]);
});

test('a stack deeper than the default says that it was cut', async (t) => {
  const { client, adapter } = await stoppedBridge(t);
  adapter.answers.stackTrace = ({ levels }) => ({ stackFrames: Array.from({ length: Number(levels) }, (_, id) => ({ id })) });
  const cut = await client.ask('getStackTrace');
  assert.deepEqual([(cut.stackFrames as unknown[]).length, cut.truncated], [1000, true]);
  assert.equal((await client.ask('getStackTrace', { levels: 5 })).truncated, undefined);
});

test('an LLDB command is tagged, and has a frame only while stopped', async (t) => {
  const { client, adapter } = await stoppedBridge(t);
  const sent = { expression: 'version', context: '_command', _origin: 'client-1' };
  await client.ask('executeLldbCommand', { lldb_command: 'version' });
  assert.deepEqual(adapter.requests.at(-1)?.args, { ...sent, frameId: 100 });
  adapter.emit('continued', { threadId: 7 });
  await client.ask('executeLldbCommand', { lldb_command: 'version' });
  assert.deepEqual(adapter.requests.at(-1)?.args, { ...sent, frameId: undefined });
});

test("a client's last atDisconnect command runs once, when it loses full access or drops", async (t) => {
  const { client, adapter, window } = await stoppedBridge(t);
  for (const atDisconnect of ['old', 'new', undefined]) await client.ask('executeLldbCommand', { lldb_command: 'version', atDisconnect });
  adapter.requests.length = 0;
  window.clientDisconnected('client-2');
  assert.equal(adapter.requests.length, 0);
  window.configure([], 'inspect');
  assert.equal(adapter.requests.length, 1);
  window.clientDisconnected('client-1');
  assert.deepEqual(adapter.requests, [{ command: 'evaluate', args: { expression: 'new', context: '_command', _origin: 'client-1' } }]);
});

test('an answer is refused if the program moved on while it was on its way', async (t) => {
  const { client, adapter } = await stoppedBridge(t);
  const held = adapter.hold('variables');
  client.send('getVariables', { variablesReference: 1 });
  const answer = await held;
  adapter.stop();
  answer({ variables: [] });
  assert.equal((await client.response()).code, 'stale');
});

test('a command that resumes the program is not stale for doing so', async (t) => {
  const { client, adapter } = await stoppedBridge(t);
  adapter.answers.evaluate = () => adapter.emit('continued', { threadId: 7 });
  assert.equal((await client.ask('executeLldbCommand', { lldb_command: 'continue', stop: 1 })).success, true);
});

test('of two steps from one stop, only the first runs', async (t) => {
  const { client, adapter } = await stoppedBridge(t);
  const step = { dapCommand: 'next', arguments: { threadId: 7 }, stop: 1 };
  client.send('dapRequest', step);
  client.send('dapRequest', step);
  const codes = [(await client.response()).code, (await client.response()).code];
  assert.deepEqual(codes.sort(), ['stale', undefined]);
  assert.equal(adapter.requests.length, 1);
});

test('each refusal has its code, and does not reach the adapter', async (t) => {
  const { client, adapter, window } = await stoppedBridge(t);
  const codeOf = async (...request: Parameters<typeof client.ask>): Promise<unknown> => (await client.ask(...request)).code;
  const long = 'é'.repeat(MAX_COMMAND_BYTES / 2 + 1);

  assert.equal(await codeOf('getScopes', { stop: 2 }), 'stale');
  assert.equal(await codeOf('getScopes', { sessionId: 'other' }), 'noSession');
  assert.equal(await codeOf('getVariables', { variablesReference: '1' }), 'malformed');
  assert.equal(await codeOf('constructor'), 'unknownCommand');
  assert.equal(await codeOf('hello', { protocolVersion: 0 }), 'version');
  assert.equal(await codeOf('executeLldbCommand', { lldb_command: long }), 'tooLarge');
  assert.equal(await codeOf('dapRequest', { dapCommand: 'evaluate', arguments: { expression: long } }), 'tooLarge');
  assert.equal(await codeOf('dapRequest', { dapCommand: 'setBreakpoints' }), 'forbidden');

  adapter.emit('continued', { threadId: 7 });
  assert.equal(await codeOf('getStackTrace', { threadId: 7 }), 'running');
  assert.equal(await codeOf('getStackTrace', { stop: 1 }), 'stale');

  adapter.session.end();
  assert.equal(await codeOf('getScopes', { sessionId: 's1' }), 'noSession');
  assert.equal(await codeOf('getScopes'), 'noSession');
  assert.equal((await client.ask('getState', { sessionId: 's1' })).state, 'exited');
  assert.deepEqual(adapter.requests, []);

  new FakeAdapter(window, 's2', 'node').stop();
  assert.equal(await codeOf('executeLldbCommand', { lldb_command: 'bt' }), 'unsupported');
});

test('inspect access refuses whatever is not a known read', async (t) => {
  const { client, adapter, window } = await stoppedBridge(t);
  window.configure([], 'inspect');
  for (const dapCommand of ['evaluate', 'continue', 'writeMemory', 'completions', '_adapterSettings']) {
    assert.equal((await client.ask('dapRequest', { dapCommand })).code, 'forbidden', dapCommand);
  }
  assert.deepEqual(adapter.requests, []);
  assert.deepEqual((await client.ask('dapRequest', { dapCommand: 'readMemory' })).body, {});
});

test('an answer too large for one message becomes an error', async (t) => {
  const { client, adapter } = await stoppedBridge(t);
  adapter.answers.evaluate = () => ({ result: 'x'.repeat(MAX_MESSAGE_BYTES) });
  assert.equal((await client.ask('executeLldbCommand', { lldb_command: 'x' })).code, 'tooLarge');
});

test('a request that the adapter ignores times out, and holds up no other', async (t) => {
  const { client, adapter } = await stoppedBridge(t);
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const held = adapter.hold('variables');
  client.send('getVariables', { variablesReference: 1 });
  await held;
  assert.equal((await client.ask('getState', { sessionId: null, unknownField: 1 })).isStopped, true);
  t.mock.timers.tick(REQUEST_TIMEOUT_MS);
  assert.equal((await client.response()).code, 'timeout');
  t.mock.timers.reset();
});
