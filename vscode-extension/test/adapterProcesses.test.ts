import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { test, type TestContext } from 'node:test';
import { endIfStuck, EXIT_TIMEOUT_MS, superviseAdapter } from '../src/debug/adapterExit';
import { AdapterProcesses } from '../src/debug/adapterProcesses';
import { openWindow } from './fakeHost';
import { FakeAdapter } from './fakes';

/** Starts an idle process with an adapter's arguments. The test connects in its name. */
async function start(t: TestContext, name: string): Promise<{ child: ChildProcess; connect: () => Promise<void> }> {
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume()', name, '--connect', String(port)]);
  t.after(() => {
    child.kill();
    server.close();
  });
  await once(child, 'spawn');
  return {
    child,
    connect: async () => {
      connect(port, '127.0.0.1').resume();
      await once(server, 'connection');
    },
  };
}

test('a session gets the adapter that connected for it, whichever started first', async (t) => {
  const adapters = new AdapterProcesses();
  t.after(() => adapters.dispose());
  const slow = await start(t, '/extension/adapter/codelldb');
  const fast = await start(t, '/extension/adapter/codelldb');
  const other = await start(t, '/bin/other');
  await other.connect();
  assert.equal(adapters.claim(), undefined);
  for (const adapter of [fast, slow]) {
    await adapter.connect();
    assert.equal(adapters.claim(), adapter.child);
    assert.equal(adapters.claim(), undefined);
  }
});

test("an adapter's death ends its session, and presses Stop", async (t) => {
  const { child } = await start(t, 'codelldb');
  const { session } = new FakeAdapter(openWindow());
  const stop = t.mock.method(session.handle, 'stop', () => Promise.resolve());
  superviseAdapter(child, session);
  child.kill();
  await once(child, 'exit');
  assert.match(String(session.snapshot.error), /it was killed/);
  assert.equal(stop.mock.callCount(), 2);
});

test('an adapter that outlives its session is ended, unless only the person used it', async (t) => {
  for (const by of ['person', 'client-1']) {
    const { child } = await start(t, 'codelldb');
    const adapter = new FakeAdapter(openWindow());
    adapter.request('disconnect', { _origin: by });
    t.mock.timers.enable({ apis: ['setTimeout'] });
    endIfStuck(child, adapter.session);
    t.mock.timers.tick(EXIT_TIMEOUT_MS);
    t.mock.timers.reset();
    assert.equal(child.killed, by !== 'person');
  }
});
