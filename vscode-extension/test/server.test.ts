import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { test } from 'node:test';
import { checkHandshake } from '../src/server/handshake';
import { FakeAdapter, startBridge, TestClient } from './fakes';

test('a handshake needs a loopback Host, no Origin, and the token', () => {
  const statusOf = (headers: Record<string, string>, url = '/?token=secret'): number | undefined =>
    checkHandshake({ headers: { host: '127.0.0.1:1', ...headers }, url }, 'secret')?.status;

  for (const host of ['127.0.0.1:1', 'LOCALHOST:2', '[::1]:3', 'localhost']) assert.equal(statusOf({ host }), undefined, host);
  for (const host of ['', 'foreign.invalid', '127.0.0.1.foreign.invalid', 'localhost:1@foreign.invalid']) {
    assert.equal(statusOf({ host }), 403, host);
  }
  for (const origin of ['', 'null', 'http://127.0.0.1:1']) assert.equal(statusOf({ origin }), 403, origin);
  for (const url of ['/', '/?token=', '/?token=secre', '/?token=%']) assert.equal(statusOf({}, url), 401, url);
  assert.equal(statusOf({ authorization: 'Bearer secret' }, '/'), undefined);
  assert.equal(statusOf({ authorization: 'Basic secret' }, '/'), 401);
});

test('a client that sends Close and shuts its half of the connection still gets its answer', async (t) => {
  const { url, window } = await startBridge(t);
  const adapter = new FakeAdapter(window);
  const held = adapter.hold('threads');
  const transport = connect({ host: '127.0.0.1', port: Number(new URL(url).port), allowHalfOpen: true });
  const client = await TestClient.connect(url, { createConnection: () => transport });
  const closed = once(client.socket, 'close');

  client.send('dapRequest', { dapCommand: 'threads' });
  client.socket.close(1000);
  transport.end();
  const answer = await held;
  await TestClient.connect(url); // Several turns of the event loop, in which the server reads the end.
  answer({ threads: [] });

  assert.deepEqual((await client.response()).body, { threads: [] });
  assert.equal((await closed)[0], 1000);
});

test('a client that stops reading is dropped, and the others are served', async (t) => {
  const { url, window, server, log, client } = await startBridge(t);
  const idler = await TestClient.connect(url);
  t.after(() => idler.socket.terminate());
  await idler.ask('hello', { protocolVersion: 1 });
  idler.socket.pause();

  const dropped = new Promise<void>((resolve) => server.onClientsChanged.listen(resolve));
  const text = 'x'.repeat(1 << 20);
  for (let i = 0; i < 64; i++) window.onEvent.fire({ event: 'output', sessionId: 's1', category: 'stdout', text });
  await dropped;

  assert.match(log.text, /client-2 has stopped reading/);
  assert.equal((await client.ask('getState')).state, 'none');
});

test("a client's text cannot forge or flood the log", async (t) => {
  const { client, log } = await startBridge(t);
  await client.ask('hello', { protocolVersion: 1, clientName: `a\nforged${'x'.repeat(10_000)}` });
  assert.doesNotMatch(log.text, /^forged/m);
  assert(log.text.length < 1000);
});
