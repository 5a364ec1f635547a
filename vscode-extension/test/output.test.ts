import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { KEPT_BYTES, OutputLog, piecesOf } from '../src/debug/output';
import { MAX_MESSAGE_BYTES, type Output } from '../src/protocol.gen';
import { FakeAdapter, startBridge } from './fakes';

function accountedBytes(pieces: Output[]): number {
  return pieces.reduce((sum, { text, droppedBytes = 0 }) => sum + Buffer.byteLength(text) + droppedBytes, 0);
}

test('output is forwarded in order with the state, and outlives the session', async (t) => {
  const { window, client } = await startBridge(t);
  const adapter = new FakeAdapter(window);
  await client.ask('hello', { protocolVersion: 1 });
  adapter.emit('output', { category: 'telemetry', output: 'hidden' });
  adapter.emit('output', { category: 'stdout', output: 'a' });
  adapter.emit('output', { category: 'stdout', output: 'b' });
  adapter.stop();
  adapter.emit('output', { output: 'one' });
  adapter.emit('output', { output: 'two' });
  adapter.session.end();

  const seen = [];
  for (let i = 0; i < 6; i++) seen.push(await client.next());
  assert.deepEqual(seen.map(({ text, event }) => text ?? event), ['a', 'b', 'sessionChanged', 'debuggerStopped', 'one', 'two']);
  window.configure([], 'inspect');
  assert.deepEqual((await client.ask('getOutput', { sessionId: 's1' })).output, [
    { category: 'stdout', text: 'ab' },
    { category: 'console', text: 'one', whileStopped: true },
    { category: 'console', text: 'two', whileStopped: true },
  ]);
});

test('runInTerminal marks the output as unreadable', async (t) => {
  const { session } = new FakeAdapter((await startBridge(t)).window);
  const request: DebugProtocol.Request = { type: 'request', seq: 1, command: 'runInTerminal' };
  session.receivedFromAdapter(request);
  assert.equal(session.snapshot.outputInTerminal, true);
});

test('the first and the last MiB are kept, in whole characters, and the rest is counted', () => {
  const log = new OutputLog();
  const printed = `first${'€'.repeat(2 * KEPT_BYTES)}last!`;
  for (const piece of piecesOf({ category: 'stdout', output: printed }, false)) log.append(piece);
  const { pieces } = log;
  assert.equal(pieces.length, 2);
  assert.match(pieces[0]?.text ?? '', /^first€+$/);
  assert.match(pieces[1]?.text ?? '', /^€+last!$/);
  for (const { text } of pieces) assert(Buffer.byteLength(text) <= KEPT_BYTES && Buffer.byteLength(text) > KEPT_BYTES - 3);
  assert.equal(accountedBytes(pieces), Buffer.byteLength(printed));
});

test('with nothing dropped, the two halves come as one piece', () => {
  const log = new OutputLog();
  const text = 'x'.repeat(KEPT_BYTES - 1);
  log.append({ category: 'stdout', text });
  log.append({ category: 'stdout', text });
  assert.deepEqual(log.pieces, [{ category: 'stdout', text: text + text }]);
});

test('the costliest output still fits in one message', () => {
  for (const size of [1, 42]) {
    const log = new OutputLog();
    const count = 200_000;
    for (let i = 0; i < count; i++) log.append({ category: String(i % 2).repeat(20), text: '\0'.repeat(size), whileStopped: true });
    assert(JSON.stringify(log.pieces).length < MAX_MESSAGE_BYTES - 10_000);
    assert.equal(accountedBytes(log.pieces), count * size);
  }
});
